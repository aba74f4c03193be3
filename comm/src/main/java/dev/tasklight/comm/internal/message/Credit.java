package dev.tasklight.comm.internal.message;

import dev.tasklight.trace.MessageKind;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * How much more work this rank may send to one peer on one channel, and how much it owes that peer.
 *
 * <pre>
 * repaid          soft limit                 hard limit
 *   |------------------|--------------------------|------&gt; bytes spent
 *    anything is sent   seeds wait, and no more    every sender waits
 *                       producing tasks start
 * </pre>
 *
 * The two limits are half a window and a whole window beyond what the peer has repaid. Thanks to
 * the soft one, workers seldom have to wait in a send, and run the rank's other tasks instead.
 */
public final class Credit {
  /** Jobs that are set aside until there is credit again. */
  public interface Waiter {
    /** Called once, like a handler, when the credit is no longer low. */
    void onCredit(Caller caller);

    /** Whether some of the jobs are part of this rank's {@link Backlog}. */
    boolean holdsBacklog();
  }

  /** What a message costs beyond its bytes: its header, its job and the task that it becomes. */
  public static final int MESSAGE_OVERHEAD_BYTES = 256;

  final Channel channel;
  final int peer;

  /** The channel's credit that was made before this one. */
  final @Nullable Credit earlier;

  private final long halfWindow;

  // Written by the holder of the peer's outbox.
  private final AtomicLong messages = new AtomicLong();
  private final AtomicLong spent = new AtomicLong();

  // Written by the holder of the progress lock. Seeds and tasks have a soft limit each, because an
  // overdraft is only for tasks.
  private volatile long seedLimit;
  private volatile long taskLimit;
  private volatile long hardLimit;
  private long repaid;

  /** The cost of the peer's messages that have been handled here and not yet repaid. */
  long owed;

  // Who waits. These are guarded by this object's monitor.
  int waitingSeeds;
  int waitingSends;
  @Nullable Waiter waiter;
  boolean listed;
  long probeDueNs;
  long probeGapNs;

  Credit(Channel channel, int peer, long windowBytes, @Nullable Credit earlier) {
    this.channel = channel;
    this.peer = peer;
    this.earlier = earlier;
    halfWindow = Math.max(1, windowBytes / 2);
    raiseLimits(halfWindow, 0);
  }

  /** Whether tasks that send to this peer should not be started. */
  public boolean isLow() {
    return spent.get() >= taskLimit && !channel.isClosed();
  }

  boolean allows(MessageKind kind) {
    return spent.get() < (kind == MessageKind.SEED ? seedLimit : hardLimit) || channel.isClosed();
  }

  /** Counts a message that is about to be queued. The caller holds the peer's outbox. */
  void spend(long bytes) {
    messages.setRelease(messages.getPlain() + 1);
    spent.setRelease(spent.getPlain() + bytes + MESSAGE_OVERHEAD_BYTES);
  }

  long messages() {
    return messages.get();
  }

  long spent() {
    return spent.get();
  }

  /** Notes a handled message of the peer's. Returns true if that makes a repayment due. */
  boolean owe(long bytes) {
    boolean wasDue = 2 * owed >= halfWindow;
    owed += bytes + MESSAGE_OVERHEAD_BYTES;
    return !wasDue && 2 * owed >= halfWindow;
  }

  void onRepayment(long bytes) {
    repaid += bytes;
    raiseLimits(repaid + halfWindow, 0);
  }

  /** Lets all senders go on for half a window, though nothing was repaid. */
  void onAdvance() {
    raiseLimits(spent.get() + halfWindow, 0);
  }

  /**
   * Lets as little go on as will end a deadlock: the sends that are waiting, or else the tasks that
   * were set aside. Seeds stay where they are, since no backlog needs them in order to shrink.
   */
  synchronized void onOverdraft() {
    if (waitingSends > 0) {
      hardLimit = Math.max(hardLimit, spent.get() + halfWindow);
    } else {
      raiseLimits(0, spent.get() + halfWindow);
    }
  }

  private void raiseLimits(long forSeeds, long forTasks) {
    seedLimit = Math.max(seedLimit, forSeeds);
    taskLimit = Math.max(taskLimit, Math.max(seedLimit, forTasks));
    hardLimit = Math.max(hardLimit, taskLimit + halfWindow);
  }
}
