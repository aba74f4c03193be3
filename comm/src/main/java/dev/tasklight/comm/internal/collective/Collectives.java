package dev.tasklight.comm.internal.collective;

import dev.tasklight.comm.internal.collective.Mailbox.Direction;
import dev.tasklight.comm.internal.collective.Mailbox.Step;
import dev.tasklight.comm.internal.failure.Failure;
import dev.tasklight.comm.internal.failure.Failures;
import dev.tasklight.comm.internal.message.Caller;
import dev.tasklight.comm.internal.message.Messenger;
import dev.tasklight.comm.internal.message.RankTree;
import dev.tasklight.comm.internal.wire.WireReader;
import dev.tasklight.comm.internal.wire.WireWriter;
import dev.tasklight.trace.MessageKind;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BinaryOperator;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Blocking calls of all ranks. Each goes up the same tree and down again, so if two ranks are in
 * different calls some parent sees both, and fails the job with their names instead of hanging.
 */
public final class Collectives {
  /**
   * Thrown from {@link Call#CLOSE} once a rank is lost. After any other failure, ranks still close
   * together.
   */
  public static final class AbandonedException extends RuntimeException {
    private static final long serialVersionUID = 1;
  }

  private final Messenger messenger;
  private final Failures failures;
  private final RankTree tree;
  private final Mailbox mailbox;
  private final StragglerProbe stragglers;
  private final Thread firstThread = Thread.currentThread();
  private volatile boolean soleThread = true;

  public Collectives(Messenger messenger, Failures failures) {
    this.messenger = messenger;
    this.failures = failures;
    tree = RankTree.of(messenger.rank(), messenger.ranks());
    mailbox = new Mailbox(messenger, failures);
    stragglers = new StragglerProbe(messenger, firstThread);
    messenger.register(MessageKind.COLLECTIVE, mailbox);
    messenger.register(MessageKind.WAVE, mailbox);
    messenger.register(MessageKind.WATCHDOG, stragglers);
    failures.observe(failure -> mailbox.review(failure.channel()));
  }

  public StragglerProbe stragglers() {
    return stragglers;
  }

  public void barrier(Caller caller, Call call) {
    sum(caller, call);
  }

  /** Adds up each of the numbers over all ranks. */
  public long[] sum(Caller caller, Call call, long... numbers) {
    return allReduce(
        caller,
        call,
        numbers,
        Format.LONGS,
        (a, b) -> IntStream.range(0, a.length).mapToLong(i -> a[i] + b[i]).toArray());
  }

  /** Combines all ranks' values in rank order. */
  public <V> V allReduce(
      Caller caller, Call call, V value, Format<V> format, BinaryOperator<V> combine) {
    return allReduce(caller, call, value, format, combine, UnaryOperator.identity());
  }

  /** Combines all ranks' values in rank order, and lets rank 0 decide what all get back. */
  public <V> V allReduce(
      Caller caller,
      Call call,
      V value,
      Format<V> format,
      BinaryOperator<V> combine,
      UnaryOperator<V> decide) {
    return inCall(caller, call, () -> reduce(caller, call, value, format, combine, decide));
  }

  /** Returns all ranks' values in rank order on the root, and none elsewhere. */
  public <V> List<V> gather(Caller caller, Call call, V value, Format<V> format, int root) {
    return inCall(caller, call, () -> collect(caller, call, value, format, root));
  }

  private <V> V inCall(Caller caller, Call call, Supplier<V> steps) {
    if (!Thread.currentThread().equals(firstThread)) {
      soleThread = false;
    }
    checkFailure(call);
    try {
      return stragglers.within(call, steps);
    } catch (RuntimeException | Error e) {
      // Unless a known failure is what ended the call, the other ranks still wait in it.
      if (!call.isClose() && !failures.hasFailed(call.channel())) {
        failures.raiseError(caller, call.label(), e);
      }
      throw e;
    }
  }

  private <V> V reduce(
      Caller caller,
      Call call,
      V value,
      Format<V> format,
      BinaryOperator<V> combine,
      UnaryOperator<V> decide) {
    // The caller keeps its value, so neither `combine` nor the result may be given it.
    boolean onlySent = tree.children().isEmpty() && tree.parent() != RankTree.NO_PARENT;
    V result = onlySent ? value : format.copy(value);
    for (int child : tree.children()) {
      result = combine.apply(result, format.decode(receive(caller, child, Direction.UP, call)));
    }
    if (tree.parent() == RankTree.NO_PARENT) {
      result = decide.apply(result);
    } else {
      mailbox.post(caller, tree.parent(), Direction.UP, call, soleThread, format.encode(result));
      result = format.decode(receive(caller, tree.parent(), Direction.DOWN, call));
    }
    if (!tree.children().isEmpty()) {
      WireWriter payload = format.encode(result);
      for (int child : tree.children()) {
        mailbox.post(caller, child, Direction.DOWN, call, soleThread, payload);
      }
      messenger.flush(caller);
    }
    return result;
  }

  private <V> List<V> collect(Caller caller, Call call, V value, Format<V> format, int root) {
    barrier(caller, call);
    List<V> values = new ArrayList<>();
    if (messenger.rank() != root) {
      mailbox.post(caller, root, Direction.DIRECT, call, soleThread, format.encode(value));
      messenger.flush(caller);
      return values;
    }
    for (int peer = 0; peer < messenger.ranks(); peer++) {
      values.add(
          peer == root
              ? format.copy(value)
              : format.decode(receive(caller, peer, Direction.DIRECT, call)));
    }
    return values;
  }

  private WireReader receive(Caller caller, int peer, Direction direction, Call call) {
    AtomicReference<@Nullable Step> found = new AtomicReference<>();
    StragglerProbe.Wait wait = stragglers.new Wait(peer, call);
    BooleanSupplier arrived =
        () -> {
          found.set(mailbox.take(peer, direction, call.topic()));
          if (found.get() == null) {
            // At any other step, a child may rightly be in its next call.
            if (direction == Direction.UP) {
              checkOtherCalls(caller, call);
            }
            checkFailure(call);
            wait.check(caller);
          }
          return found.get() != null;
        };
    mailbox.whileWaiting(
        call.channel() == Failure.JOB
            ? () -> messenger.await(caller, arrived)
            : () -> messenger.awaitPatiently(caller, arrived));
    Step step = Objects.requireNonNull(found.get());
    if (!step.call().equals(call)) {
      raiseMismatch(caller, call, step);
      checkFailure(call);
    }
    return step.payload();
  }

  /** Looks for a child that waits in a call which this rank cannot reach before ending this one. */
  private void checkOtherCalls(Caller caller, Call call) {
    Step other =
        mailbox.find(
            tree.children(),
            Direction.UP,
            step ->
                !step.call().topic().equals(call.topic())
                    && (call.isClose()
                        || step.call().isClose()
                        || (soleThread && step.soleThread())));
    // A child that left this call because the run failed has told us so first.
    if (other != null
        && !failures.hasFailed(other.call().channel())
        && !failures.hasFailed(call.channel())) {
      raiseMismatch(caller, call, other);
    }
  }

  private void raiseMismatch(Caller caller, Call own, Step other) {
    int rank = messenger.rank();
    String message;
    if (own.isClose()) {
      message = leftEarly(rank, other.peer(), other.call());
    } else if (other.call().isClose()) {
      message = leftEarly(other.peer(), rank, own);
    } else {
      message =
          ("rank " + rank + " is in " + own.label())
              + (" while rank " + other.peer() + " is in " + other.call().label())
              + "; every rank must make the same collective calls in the same order";
    }
    failures.raise(caller, Failure.JOB, message, null);
  }

  private static String leftEarly(int leaver, int waiter, Call call) {
    return ("rank " + leaver + " closed its World without entering " + call.label())
        + (", where rank " + waiter + " waits; if it left by an exception, it prints that cause");
  }

  private void checkFailure(Call call) {
    if (!call.isClose()) {
      failures.check(call.channel());
    } else if (failures.isRankLost()) {
      throw new AbandonedException();
    }
  }
}
