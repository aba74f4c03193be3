package dev.tasklight.internal.route;

import dev.tasklight.internal.key.KeyType;
import dev.tasklight.internal.key.KeyedMap;
import dev.tasklight.internal.task.Activation;
import dev.tasklight.internal.task.Inlet;
import dev.tasklight.internal.task.Slot;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Turns {@code finish} into {@code expect}, by counting what a task has sent to each open fold. */
final class FinishCounts {
  private final Map<Inlet, Map<Object, Long>> sent = new HashMap<>();

  /** Counts a list of sends, and gives each finish in it its count. */
  static void resolve(TaskWorker worker, @Nullable Activation first, boolean flushing) {
    // A flush must always count, since the body may call finish later.
    if (!flushing && !anyFinish(first)) {
      return;
    }
    for (Activation send = first; send != null; send = send.next) {
      if (send.inlet.open && send.slot == Slot.VALUE) {
        counts(worker, send).merge(boxedKey(send), 1L, Long::sum);
      }
    }
    for (Activation send = first; send != null; send = send.next) {
      if (send.slot == Slot.FINISH) {
        send.slot = Slot.EXPECT;
        send.value0 = Objects.requireNonNullElse(counts(worker, send).remove(boxedKey(send)), 0L);
      }
    }
  }

  private static boolean anyFinish(@Nullable Activation first) {
    Activation send = first;
    while (send != null && send.slot != Slot.FINISH) {
      send = send.next;
    }
    return send != null;
  }

  private static Map<Object, Long> counts(TaskWorker worker, Activation send) {
    if (worker.finishes == null) {
      worker.finishes = new FinishCounts();
    }
    return worker.finishes.sent.computeIfAbsent(
        send.inlet, in -> new KeyedMap<>(in.template.keyType));
  }

  private static Object boxedKey(Activation send) {
    return send.key == KeyType.UNBOXED ? send.bits : send.key;
  }
}
