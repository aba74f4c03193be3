package dev.tasklight.internal.match;

import dev.tasklight.internal.codec.Seal;
import dev.tasklight.internal.schedule.ThreadContext;
import dev.tasklight.internal.task.Activation;
import dev.tasklight.internal.task.Fault;
import dev.tasklight.internal.task.Inlet;
import dev.tasklight.internal.task.Ownership;
import dev.tasklight.internal.task.Slot;
import dev.tasklight.profile.internal.measure.StepTimer;
import dev.tasklight.trace.InputKind;
import dev.tasklight.trace.Step;
import java.util.Objects;
import java.util.function.BinaryOperator;
import org.jspecify.annotations.Nullable;

/** An input that folds values, or counts signals, until it has as many as it expects. */
public final class FoldState {
  /** The result of folding nothing. */
  public static final Object EMPTY = new Object();

  static final long UNKNOWN = -1;

  /** A result may grow with each value, so only the first few are worth a checksum. */
  private static final int MOST_SEALED = 8;

  /** Its identity in the trace. */
  final long id;

  private long expected;
  private long received;
  private Object result = EMPTY;

  /**
   * Set after a checked value, since the result may be or hold a buffer that its sender refills.
   */
  private @Nullable SealedValue sealedResult;

  FoldState(long expected, long id) {
    this.expected = expected;
    this.id = id;
  }

  /** Takes a value, a signal or the count. Returns true once, when that has made it whole. */
  synchronized boolean accept(Activation send, Object value, long source, ThreadContext context) {
    if (send.slot == Slot.EXPECT) {
      expect(send, (Long) value);
      context.recorder.expectation(id, source, expected);
    } else if (received == expected) {
      throw surplus(send);
    } else {
      if (sealedResult != null) {
        sealedResult.open(send);
      }
      result =
          fold(send, value instanceof SealedValue sealed ? sealed.seal().value() : value, context);
      sealedResult =
          value instanceof SealedValue && received < MOST_SEALED
              ? new SealedValue(sealOf(send.inlet, result), null, send.inlet)
              : null;
      received++;
      if (send.inlet.mode != Inlet.Mode.SINK) { // No task waits for the fold of a sink.
        context.recorder.contribution(id, source);
      }
    }
    return received == expected;
  }

  /** The result so far, for a thread that must not wait for a slow fold. It may be out of date. */
  Object peek() {
    return result;
  }

  synchronized Object result() {
    return sealedResult == null ? result : sealedResult;
  }

  /** Says how many values it has and how many it needs, for the report on a stuck graph. */
  public synchronized String shortfall(Inlet inlet) {
    String things =
        (inlet.kind == InputKind.AWAITS ? " signal" : " value")
            + ((expected == UNKNOWN ? received : expected) == 1 ? "" : "s");
    return expected == UNKNOWN
        ? "has " + received + things + ", but no count from expect or finish,"
        : "has " + received + " of " + expected + things;
  }

  static Fault surplus(Activation send) {
    String surplus = send.slot == Slot.EXPECT ? "a second count" : "more than its count";
    return Fault.of(send, "got " + surplus + " for '" + send.inlet.name + "'");
  }

  static Fault changedAfterSending(Activation task, Inlet inlet) {
    return Fault.of(
        task,
        ("got a value for '" + inlet.name + "' that was changed after it was sent")
            + "; use share for a buffer that is reused");
  }

  private static Seal sealOf(Inlet inlet, Object value) {
    return Seal.of(inlet.codec, inlet.mutability, value);
  }

  private void expect(Activation send, long count) {
    if (expected != UNKNOWN) {
      throw surplus(send);
    } else if (received > count) {
      throw Fault.of(
          send,
          "was told to expect " + count + " for '" + send.inlet.name + "', but has " + received);
    }
    expected = count;
  }

  private Object fold(Activation send, Object value, ThreadContext context) {
    // The result may keep any part of the value, and whoever gets the result may change it.
    Object own = send.owned ? send.inlet.changeable(value) : Ownership.copy(send, value, context);
    if (send.inlet.spec.fold == null || received == 0) {
      return own;
    }
    StepTimer timer = send.inlet.begin(Step.FOLD, context);
    Object folded = combine(send, result, own);
    timer.end(0);
    return folded;
  }

  /** Applies the fold of the send's input to two values that the caller owns. */
  static Object combine(Activation send, Object result, Object own) {
    BinaryOperator<Object> fold = Objects.requireNonNull(send.inlet.spec.fold);
    // One object that two tasks have sent is harmless only if the fold leaves it as it is.
    Seal sentTwice = own == result && send.inlet.isMutable() ? sealOf(send.inlet, own) : null;
    Object folded;
    try {
      folded = Objects.requireNonNull(fold.apply(result, own), "the fold returned null");
    } catch (RuntimeException | Error e) {
      throw Fault.inCallback("fold of '" + send.inlet.name + "'", send, e);
    }
    if (sentTwice != null && sentTwice.isBroken()) {
      throw changedAfterSending(send, send.inlet);
    }
    return folded;
  }
}
