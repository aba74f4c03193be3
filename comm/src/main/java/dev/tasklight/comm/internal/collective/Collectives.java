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
import java.util.function.BinaryOperator;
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
  private final ProgramThreads threads = new ProgramThreads();
  private final MismatchProbe mismatches;

  public Collectives(Messenger messenger, Failures failures) {
    this.messenger = messenger;
    this.failures = failures;
    tree = RankTree.of(messenger.rank(), messenger.ranks());
    mailbox = new Mailbox(messenger, failures);
    stragglers = new StragglerProbe(messenger, Thread.currentThread());
    mismatches = new MismatchProbe(messenger, threads);
    messenger.register(MessageKind.COLLECTIVE, mailbox);
    messenger.register(MessageKind.WAVE, mailbox);
    messenger.register(
        MessageKind.WATCHDOG,
        (caller, kind, peer, source, in) -> {
          if (in.readBoolean()) {
            mismatches.onMessage(caller, peer, in);
          } else {
            stragglers.onMessage(caller, peer, in);
          }
        });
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
    threads.noteCaller();
    checkFailure(call);
    try {
      V result = stragglers.within(call, steps);
      if (call.channel() == Failure.JOB) {
        messenger.flowControl().countFinishedCall();
      } else {
        messenger.flowControl().countFinishedCall(call.channel());
      }
      return result;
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
      mailbox.post(caller, tree.parent(), Direction.UP, call, format.encode(result));
      result = format.decode(receive(caller, tree.parent(), Direction.DOWN, call));
    }
    if (!tree.children().isEmpty()) {
      WireWriter payload = format.encode(result);
      for (int child : tree.children()) {
        mailbox.post(caller, child, Direction.DOWN, call, payload);
      }
      messenger.flush(caller);
    }
    return result;
  }

  private <V> List<V> collect(Caller caller, Call call, V value, Format<V> format, int root) {
    barrier(caller, call);
    List<V> values = new ArrayList<>();
    if (messenger.rank() != root) {
      mailbox.post(caller, root, Direction.DIRECT, call, format.encode(value));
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
    Reception reception = new Reception(caller, peer, direction, call);
    mailbox.whileWaiting(
        call.channel() == Failure.JOB
            ? () -> messenger.await(caller, reception::hasArrived)
            : () -> messenger.awaitPatiently(caller, reception::hasArrived));
    Step step = Objects.requireNonNull(reception.found);
    if (!step.call().equals(call)) {
      raiseMismatch(caller, call, step);
      checkFailure(call);
    }
    return step.payload();
  }

  /** One thread's wait for a step. */
  private final class Reception {
    private final Caller caller;
    private final int peer;
    private final Direction direction;
    private final Call call;
    private final StragglerProbe.Wait wait;
    private MismatchProbe.@Nullable Suspicion suspicion;
    private @Nullable Step found;

    Reception(Caller caller, int peer, Direction direction, Call call) {
      this.caller = caller;
      this.peer = peer;
      this.direction = direction;
      this.call = call;
      wait = stragglers.new Wait(peer, call);
    }

    boolean hasArrived() {
      // At any other step, a child may rightly be in its next call.
      Step other = direction == Direction.UP ? findMismatch() : null;
      found = mailbox.take(peer, direction, call.topic());
      if (found != null) {
        return true;
      }
      // A child that left this call because the run failed has told us so first.
      if (other != null
          && !failures.hasFailed(other.call().channel())
          && !failures.hasFailed(call.channel())) {
        raiseMismatch(caller, call, other);
      }
      checkFailure(call);
      wait.check(caller);
      return false;
    }

    /** Looks for a child that waits in a call which this rank cannot reach before ending this. */
    private @Nullable Step findMismatch() {
      Step closing =
          mailbox.find(
              tree.children(), Direction.UP, step -> step.call().isClose() != call.isClose());
      if (closing != null) {
        return closing;
      }
      Step other =
          mailbox.find(
              List.of(peer), Direction.UP, step -> !stragglers.isEntered(step.call().topic()));
      if (other == null) {
        suspicion = null;
        return null;
      } else if (suspicion == null) {
        suspicion = mismatches.new Suspicion();
      }
      return suspicion.isConfirmed(caller, peer, describe(call, other)) ? other : null;
    }
  }

  private String describe(Call own, Step other) {
    return ("rank " + messenger.rank() + " is in " + own.label())
        + (" while rank " + other.peer() + " is in " + other.call().label());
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
          describe(own, other)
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
