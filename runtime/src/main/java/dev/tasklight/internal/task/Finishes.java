package dev.tasklight.internal.task;

import dev.tasklight.internal.key.KeyType;
import dev.tasklight.internal.key.KeyedMap;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Turns {@code finish} into {@code expect}, by counting what a task has sent to each open fold. */
final class Finishes {
  private final Map<Inlet, Map<Object, Long>> sent = new HashMap<>();

  /** Counts a list of sends, and gives each finish in it its count. */
  static void resolve(Instance task, @Nullable Instance first) {
    // While the body runs, this is a flush, and a finish may yet come.
    if (task.worker == null && !anyFinish(first)) {
      return;
    }
    for (Instance send = first; send != null; send = send.next) {
      if (send.inlet.open && send.slot == Slot.VALUE) {
        counts(task, send).merge(boxedKey(send), 1L, Long::sum);
      }
    }
    for (Instance send = first; send != null; send = send.next) {
      if (send.slot == Slot.FINISH) {
        send.slot = Slot.EXPECT;
        send.value0 = Objects.requireNonNullElse(counts(task, send).remove(boxedKey(send)), 0L);
      }
    }
  }

  private static boolean anyFinish(@Nullable Instance first) {
    Instance send = first;
    while (send != null && send.slot != Slot.FINISH) {
      send = send.next;
    }
    return send != null;
  }

  private static Map<Object, Long> counts(Instance task, Instance send) {
    Instance.Rest rest = task.rest();
    if (rest.finishes == null) {
      rest.finishes = new Finishes();
    }
    return rest.finishes.sent.computeIfAbsent(send.inlet, in -> new KeyedMap<>(in.node.keyType));
  }

  private static Object boxedKey(Instance send) {
    return send.key == KeyType.UNBOXED ? send.bits : send.key;
  }
}
