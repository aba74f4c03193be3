package dev.tasklight.internal.task;

import dev.tasklight.internal.codec.Footprint;
import dev.tasklight.internal.schedule.Agent;
import dev.tasklight.trace.Detail;
import dev.tasklight.trace.InputKind;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Decides who on this rank gets an object itself. Readers share it. Takers get copies, except that
 * the last one gets the object if it is free to move and nobody else will read it.
 */
final class Ownership {
  private Ownership() {}

  /** Gives copies to those of the sends of one object that need them. */
  static void settle(List<Instance> sends, boolean owned, Agent agent) {
    Instance heir = heir(sends, owned);
    for (int i = 0; i < sends.size(); i++) {
      Instance send = sends.get(i);
      send.owned = send == heir;
      if (!send.owned && takes(send)) {
        send.value0 = copy(send, send.carried(), agent);
      }
    }
  }

  /** Whether the object itself, if it is free to move, would go to someone who may change it. */
  static boolean wouldMove(List<Instance> sends) {
    Instance heir = heir(sends, true);
    return heir != null && !heir.inlet.isReadOnly() && heir.inlet.isMutable();
  }

  static boolean needsCopies(List<Instance> sends, boolean owned) {
    Instance heir = heir(sends, owned);
    for (int i = 0; i < sends.size(); i++) {
      if (sends.get(i) != heir && takes(sends.get(i))) {
        return true;
      }
    }
    return false;
  }

  static Object copy(Instance send, Object value, Agent agent) {
    if (!send.inlet.isMutable()) {
      return value;
    }
    long beginNs = Details.begin(agent);
    Object copy;
    try {
      copy = Objects.requireNonNull(send.inlet.codec.copy(value), "copy returned null");
    } catch (RuntimeException | Error e) {
      throw Fault.inCallback("codec copying '" + send.inlet.name + "'", send, e);
    }
    if (beginNs != Details.UNWANTED) {
      Details.end(agent, Detail.COPY, send.node, beginNs, Footprint.of(send.inlet.codec, copy));
    }
    return copy;
  }

  private static @Nullable Instance heir(List<Instance> sends, boolean owned) {
    if (!owned || sends.isEmpty()) {
      return null;
    }
    for (int i = 0; i < sends.size() - 1; i++) {
      if (!takes(sends.get(i))) {
        return null;
      }
    }
    return sends.get(sends.size() - 1);
  }

  private static boolean takes(Instance send) {
    return send.inlet.kind == InputKind.TAKES && send.inlet.isMutable();
  }
}
