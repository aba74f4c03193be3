package dev.tasklight.profile.internal.record;

import dev.tasklight.profile.internal.storage.Drainer;
import dev.tasklight.trace.ThreadRole;
import dev.tasklight.trace.internal.format.EventWriter;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A stream that belongs to no thread. Any may write to it, and it opens at first use. */
final class SharedStream {
  private final Drainer drainer;
  private final ThreadRole role;
  private final String name;
  private final long startNs;
  private Drainer.@Nullable Opened opened;

  SharedStream(Drainer drainer, ThreadRole role, String name, long startNs) {
    this.drainer = drainer;
    this.role = role;
    this.name = name;
    this.startNs = startNs;
  }

  synchronized void write(Consumer<EventWriter> events) {
    if (opened == null) {
      opened = drainer.turnstile.pass(() -> drainer.open(role, name, null, startNs));
    }
    if (opened != null) {
      events.accept(opened.writer());
    }
  }

  synchronized long lastNs() {
    return opened == null ? startNs : opened.writer().lastNs();
  }

  void span(int tag, int id, long beginNs, long endNs, boolean landmark) {
    write(
        writer -> {
          writer.begin(beginNs, tag, id, 0, landmark);
          writer.end(endNs, false);
        });
  }
}
