package dev.tasklight.comm.internal.collective;

import dev.tasklight.comm.internal.message.Caller;
import dev.tasklight.comm.internal.message.Message;
import dev.tasklight.comm.internal.message.Messenger;
import dev.tasklight.comm.internal.wire.WireReader;
import dev.tasklight.trace.MessageKind;
import java.time.Duration;
import java.util.Arrays;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Finds the rank that a collective has waited too long for. A waiting rank asks the neighbour that
 * it waits for. If the neighbour is in the same call, it says so, and will ask its own neighbour in
 * turn. If it is not, it is the straggler, and answers with the stack of its main thread.
 */
public final class StragglerProbe {
  private final Messenger messenger;
  private final Thread mainThread;
  private final Set<String> enteredTopics = ConcurrentHashMap.newKeySet();
  private final Set<Integer> unanswered = ConcurrentHashMap.newKeySet();
  private volatile @Nullable String reportedTopic;
  private volatile long patienceNs = Long.MAX_VALUE;
  private volatile BiConsumer<Caller, String> alarm = (caller, text) -> {};

  StragglerProbe(Messenger messenger, Thread mainThread) {
    this.messenger = messenger;
    this.mainThread = mainThread;
  }

  public void watch(Duration patience, BiConsumer<Caller, String> newAlarm) {
    alarm = newAlarm;
    patienceNs = patience.toNanos();
  }

  /** Runs something that counts as being in the call throughout, such as a fence's many waves. */
  public <V> V within(Call call, Supplier<V> steps) {
    boolean outermost = enteredTopics.add(call.topic());
    reportedTopic = null;
    try {
      return steps.get();
    } finally {
      if (outermost) {
        enteredTopics.remove(call.topic());
      }
    }
  }

  /** Whether a thread of this rank is in a call on the topic. */
  boolean isEntered(String topic) {
    return enteredTopics.contains(topic);
  }

  /** Formats a thread's stack as an exception's is. */
  public static String stackOf(Thread thread) {
    return Arrays.stream(thread.getStackTrace())
        .limit(40)
        .map(frame -> "\n\tat " + frame)
        .collect(Collectors.joining());
  }

  /** One thread's wait for one neighbour. */
  final class Wait {
    private final int peer;
    private final Call call;
    private final long sinceNs = System.nanoTime();
    private boolean asked;
    private boolean concluded;

    Wait(int peer, Call call) {
      this.peer = peer;
      this.call = call;
    }

    void check(Caller caller) {
      long timeOuts = (System.nanoTime() - sinceNs) / patienceNs;
      if (timeOuts >= 1 && !asked) {
        asked = true;
        unanswered.add(peer);
        send(caller, peer, true, call, "");
      } else if (timeOuts >= 2 && !concluded) {
        concluded = true;
        if (unanswered.remove(peer)) {
          alarm.accept(caller, lateness(peer, call) + ", and does not answer");
        }
      }
    }
  }

  void onMessage(Caller caller, int peer, WireReader in) {
    boolean question = in.readBoolean();
    Call call = Call.read(in);
    String stack = in.readString();
    if (question) {
      send(caller, peer, false, call, stackIfLate(call.topic()));
    } else {
      unanswered.remove(peer);
      if (!stack.isEmpty()) {
        alarm.accept(caller, lateness(peer, call) + "; its main thread is" + stack);
      }
    }
  }

  /** Returns the main thread's stack if this rank is late, to the first neighbour that asks. */
  private String stackIfLate(String topic) {
    if (enteredTopics.contains(topic) || topic.equals(reportedTopic)) {
      return "";
    }
    reportedTopic = topic;
    return mainThread.isAlive() ? stackOf(mainThread) : " no longer alive";
  }

  private String lateness(int peer, Call call) {
    return ("rank " + peer + " has not reached " + call.label() + ", where rank ")
        + (messenger.rank() + " has waited for over " + patienceNs / 1_000_000 + " ms");
  }

  private void send(Caller caller, int peer, boolean question, Call call, String stack) {
    Message message = caller.control(MessageKind.WATCHDOG);
    message.head().writeBoolean(false); // Not for the mismatch probe, which shares this kind.
    message.head().writeBoolean(question);
    call.write(message.head());
    message.head().writeString(stack);
    messenger.sendMsg(caller, peer, message);
  }
}
