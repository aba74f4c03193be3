package dev.tasklight.comm.internal.collective;

import dev.tasklight.comm.internal.failure.Failure;
import dev.tasklight.comm.internal.failure.Failures;
import dev.tasklight.comm.internal.message.Caller;
import dev.tasklight.comm.internal.message.Handler;
import dev.tasklight.comm.internal.message.Message;
import dev.tasklight.comm.internal.message.Messenger;
import dev.tasklight.comm.internal.wire.WireReader;
import dev.tasklight.comm.internal.wire.WireWriter;
import dev.tasklight.trace.MessageKind;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Holds the steps of collectives from when they arrive until a thread asks for them. */
final class Mailbox implements Handler {
  /** Up or down the tree of ranks, or straight to the root of a gather. */
  enum Direction {
    UP,
    DOWN,
    DIRECT
  }

  /** One step of a call. */
  record Step(int peer, Direction direction, Call call, WireReader payload) {}

  private final Messenger messenger;
  private final Failures failures;
  private final Map<Integer, List<Step>> byPeer = new HashMap<>();
  private final Set<Thread> waiters = ConcurrentHashMap.newKeySet();

  Mailbox(Messenger messenger, Failures failures) {
    this.failures = failures;
    this.messenger = messenger;
  }

  void post(Caller caller, int peer, Direction direction, Call call, WireWriter payload) {
    boolean ofRun = call.channel() != Failure.JOB && direction != Direction.DIRECT;
    Message message = caller.control(ofRun ? MessageKind.WAVE : MessageKind.COLLECTIVE);
    message.head().writeString(direction.name());
    call.write(message.head());
    messenger.sendMsg(caller, peer, message.body(payload));
  }

  @Override
  public void onMessage(Caller caller, MessageKind kind, int peer, long source, WireReader in) {
    Step step = new Step(peer, Direction.valueOf(in.readString()), Call.read(in), in.keep());
    int channel = step.call().channel();
    if (!isFailedRun(channel)) {
      synchronized (this) {
        byPeer.computeIfAbsent(peer, p -> new ArrayList<>()).add(step);
      }
      review(channel); // Another thread may have failed the run meanwhile.
    }
  }

  /** Drops a failed run's upward steps, which nobody would ever take, and wakes the waiters. */
  void review(int channel) {
    if (isFailedRun(channel)) {
      synchronized (this) {
        for (List<Step> steps : byPeer.values()) {
          steps.removeIf(
              step -> step.direction() == Direction.UP && step.call().channel() == channel);
        }
      }
    }
    for (Thread waiter : waiters) {
      if (!waiter.equals(Thread.currentThread())) {
        LockSupport.unpark(waiter);
      }
    }
  }

  /** Removes and returns the peer's oldest step on the topic, if there is one. */
  synchronized @Nullable Step take(int peer, Direction direction, String topic) {
    Step step = find(List.of(peer), direction, next -> next.call().topic().equals(topic));
    if (step != null) {
      Objects.requireNonNull(byPeer.get(peer)).remove(step);
    }
    return step;
  }

  /** Returns, and keeps, the oldest step from one of the peers that passes the test. */
  synchronized @Nullable Step find(List<Integer> peers, Direction direction, Predicate<Step> test) {
    for (int peer : peers) {
      for (Step step : byPeer.getOrDefault(peer, List.of())) {
        if (step.direction() == direction && test.test(step)) {
          return step;
        }
      }
    }
    return null;
  }

  /** Runs a wait during which each new step unparks this thread. */
  void whileWaiting(Runnable wait) {
    waiters.add(Thread.currentThread());
    try {
      wait.run();
    } finally {
      waiters.remove(Thread.currentThread());
    }
  }

  private boolean isFailedRun(int channel) {
    return channel != Failure.JOB && failures.hasFailed(channel);
  }
}
