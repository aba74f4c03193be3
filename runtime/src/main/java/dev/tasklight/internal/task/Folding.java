package dev.tasklight.internal.task;

import dev.tasklight.internal.schedule.Agent;
import dev.tasklight.trace.InputKind;
import java.util.Objects;
import java.util.function.BinaryOperator;

/** An input that folds values, or counts signals, until it has as many as it expects. */
final class Folding {
  /** The result of folding nothing. */
  static final Object EMPTY = new Object();

  static final long UNKNOWN = -1;

  /** Its identity in the trace. */
  final long id;

  private long expected;
  private long received;
  private Object result = EMPTY;

  Folding(long expected, long id) {
    this.expected = expected;
    this.id = id;
  }

  /** Takes a value, a signal or the count. Returns true once, when that has made it whole. */
  synchronized boolean accept(Instance send, Object value, long source, Agent agent) {
    if (send.slot == Slot.EXPECT) {
      expect(send, (Long) value);
      agent.recorder.expectation(id, source, expected);
    } else if (received == expected) {
      throw surplus(send);
    } else {
      result = fold(send, value, agent);
      received++;
      agent.recorder.contribution(id, source);
    }
    return received == expected;
  }

  synchronized Object result() {
    return result;
  }

  /** Says how far it got. */
  synchronized String shortfall(Inlet inlet) {
    String things =
        (inlet.kind == InputKind.AWAITS ? " signal" : " value")
            + ((expected == UNKNOWN ? received : expected) == 1 ? "" : "s");
    return expected == UNKNOWN
        ? "has " + received + things + ", but no count from expect or finish,"
        : "has " + received + " of " + expected + things;
  }

  static Fault surplus(Instance send) {
    String surplus = send.slot == Slot.EXPECT ? "a second count" : "more than its count";
    return Fault.of(send, "got " + surplus + " for '" + send.inlet.name + "'");
  }

  private void expect(Instance send, long count) {
    if (expected != UNKNOWN) {
      throw surplus(send);
    } else if (received > count) {
      throw Fault.of(
          send,
          "was told to expect " + count + " for '" + send.inlet.name + "', but has " + received);
    }
    expected = count;
  }

  private Object fold(Instance send, Object value, Agent agent) {
    BinaryOperator<Object> fold = send.inlet.spec().fold;
    // The result may keep any part of the value, and whoever gets the result may change it.
    Object own = send.owned ? value : Ownership.copy(send, value, agent);
    if (fold == null || received == 0) {
      return own;
    }
    try {
      return Objects.requireNonNull(fold.apply(result, own), "the fold returned null");
    } catch (RuntimeException | Error e) {
      throw Fault.inCallback("fold of '" + send.inlet.name + "'", send, e);
    }
  }
}
