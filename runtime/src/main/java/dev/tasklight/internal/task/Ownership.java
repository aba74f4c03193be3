package dev.tasklight.internal.task;

import dev.tasklight.internal.schedule.ThreadContext;
import dev.tasklight.profile.internal.measure.StepTimer;
import dev.tasklight.trace.Detail;
import dev.tasklight.trace.InputKind;
import dev.tasklight.trace.Step;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Decides who on this rank gets an object itself. Readers share it. Takers get copies, except that
 * the last one gets the object if it is free to move and nobody else will read it.
 */
public final class Ownership {
  private Ownership() {}

  /** Gives copies to those of the sends of one object that need them. */
  public static void settle(List<Activation> sends, boolean owned, ThreadContext context) {
    Activation recipient = recipient(sends, owned);
    for (int i = 0; i < sends.size(); i++) {
      Activation send = sends.get(i);
      send.owned = send == recipient;
      if (!send.owned && takes(send)) {
        send.value0 = copy(send, send.carried(), context);
      }
    }
  }

  /** Whether the object itself, if it is free to move, would go to someone who may change it. */
  public static boolean wouldMove(List<Activation> sends) {
    Activation recipient = recipient(sends, true);
    return recipient != null && !recipient.inlet.isReadOnly() && recipient.inlet.isMutable();
  }

  public static boolean needsCopies(List<Activation> sends, boolean owned) {
    Activation recipient = recipient(sends, owned);
    for (int i = 0; i < sends.size(); i++) {
      if (sends.get(i) != recipient && takes(sends.get(i))) {
        return true;
      }
    }
    return false;
  }

  /** Lets a task that is about to run change the collections in the inputs that it takes. */
  public static void makeInputsChangeable(Activation task) {
    for (Inlet inlet : task.template.inlets) {
      if (inlet.takesCollections()) {
        Object value = Objects.requireNonNull(task.value(inlet.index));
        task.set(inlet.index, inlet.changeable(value), task.source(inlet.index));
      }
    }
  }

  public static Object copy(Activation send, Object value, ThreadContext context) {
    if (!send.inlet.isMutable()) {
      return value;
    }
    long beginNs = DetailTimer.begin(context);
    StepTimer timer = send.inlet.begin(Step.COPY, context);
    Object copy = copy(send, value);
    timer.end(timer.isOn() ? send.inlet.weigh(copy) : 0);
    if (beginNs != DetailTimer.UNWANTED) {
      DetailTimer.end(context, Detail.COPY, send.template, beginNs, send.inlet.weigh(copy));
    }
    return copy;
  }

  /** Copies a value on a thread that records nothing. */
  public static Object copy(Activation send, Object value) {
    try {
      return send.inlet.isMutable()
          ? Objects.requireNonNull(send.inlet.codec.copy(value), "copy returned null")
          : value;
    } catch (RuntimeException | Error e) {
      throw Fault.inCallback("codec copying '" + send.inlet.name + "'", send, e);
    }
  }

  /** Returns the send that gets the object itself as its own, or null if none can. */
  private static @Nullable Activation recipient(List<Activation> sends, boolean owned) {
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

  private static boolean takes(Activation send) {
    return send.inlet.kind == InputKind.TAKES && send.inlet.isMutable();
  }
}
