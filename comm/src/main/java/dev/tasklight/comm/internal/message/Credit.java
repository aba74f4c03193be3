package dev.tasklight.comm.internal.message;

import dev.tasklight.trace.MessageKind;
import java.util.ArrayList;
import java.util.List;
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
    /** Called once, like a handler, when the credit is no longer low for its stage. */
    void onCredit(Caller caller);

    /** Whether some of the jobs are part of this rank's {@link Backlog}. */
    boolean holdsBacklog();

    /**
     * How far downstream in their graph the jobs are, by a number that is the same on all ranks. An
     * overdraft is only for the latest stage, since earlier ones would add to the backlog.
     */
    int stage();
  }

  /** What a message costs beyond its bytes: its header, its job and the task that it becomes. */
  public static final int MESSAGE_OVERHEAD_BYTES = 256;

  /** The stage of a thread that waits in a send. Nothing on its worker can go on before it. */
  static final int LAST_STAGE = Integer.MAX_VALUE;

  /** The stage of a credit for which only seeds are waiting. */
  static final int NO_STAGE = -1;

  final Channel channel;
  public final int peer;

  /** The channel's credit that was made before this one. */
  final @Nullable Credit earlier;

  private final long halfWindow;

  // Written by the holder of the peer's outbox.
  private final AtomicLong messages = new AtomicLong();
  private final AtomicLong spent = new AtomicLong();

  // Written by the holder of the progress lock. An overdraft is a second soft limit, which holds
  // for the tasks from some stage on.
  private volatile long softLimit;
  private volatile long overdraftLimit;
  private volatile int overdraftStage;
  private volatile long hardLimit;
  private long repaid;

  /** The cost of the peer's messages that have been handled here and not yet repaid. */
  long owed;

  // Who waits. These are guarded by this object's monitor.
  int waitingSeeds;
  int waitingSends;
  final List<Waiter> waiters = new ArrayList<>(0);

  /** Whether a limit has risen or a waiter has come since the waiters were last looked at. */
  private volatile boolean changed;

  boolean listed;
  long probeDueNs;
  long probeGapNs;

  Credit(Channel channel, int peer, long windowBytes, @Nullable Credit earlier) {
    this.channel = channel;
    this.peer = peer;
    this.earlier = earlier;
    halfWindow = Math.max(1, windowBytes / 2);
    raiseLimits(halfWindow);
  }

  /** Whether the soft limit has been reached. */
  public boolean isLow() {
    return spent.get() >= softLimit && !channel.isClosed();
  }

  /** Whether tasks of this stage that send to the peer should not be started. */
  public boolean isLowFor(int stage) {
    return isLow() && (stage < overdraftStage || spent.get() >= overdraftLimit);
  }

  boolean allows(MessageKind kind) {
    return spent.get() < (kind == MessageKind.SEED ? softLimit : hardLimit) || channel.isClosed();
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
    raiseLimits(repaid + halfWindow);
  }

  /** Lets all senders go on for half a window, though nothing was repaid. */
  void onAdvance() {
    raiseLimits(spent.get() + halfWindow);
  }

  /**
   * Lets as little go on as will end a deadlock: the sends that are waiting, or else the latest
   * stage of the tasks that were set aside. Seeds stay where they are, since no backlog needs them
   * in order to shrink.
   */
  synchronized void onOverdraft() {
    int stage = latestStage();
    long limit = spent.get() + halfWindow;
    if (stage == LAST_STAGE) {
      hardLimit = Math.max(hardLimit, limit);
    } else if (stage != NO_STAGE) {
      overdraftStage = stage;
      overdraftLimit = limit;
      hardLimit = Math.max(hardLimit, limit + halfWindow);
      changed = true;
    }
  }

  /** The latest stage among the sends and the jobs that cannot go on without more credit. */
  synchronized int latestStage() {
    if (waitingSends > 0 && !allows(MessageKind.VALUE)) {
      return LAST_STAGE;
    }
    return waiters.stream().mapToInt(Waiter::stage).filter(this::isLowFor).max().orElse(NO_STAGE);
  }

  synchronized boolean holdsBacklog() {
    return waiters.stream().anyMatch(Waiter::holdsBacklog);
  }

  synchronized void addWaiter(Waiter waiter) {
    waiters.add(waiter);
    changed = true;
  }

  /** Removes and returns the waiters that may go on. */
  synchronized List<Waiter> takeResumed() {
    if (!changed && !channel.isClosed()) {
      return List.of();
    }
    changed = false;
    List<Waiter> resumed = new ArrayList<>();
    waiters.removeIf(waiter -> !isLowFor(waiter.stage()) && resumed.add(waiter));
    return resumed;
  }

  private void raiseLimits(long newSoftLimit) {
    softLimit = Math.max(softLimit, newSoftLimit);
    hardLimit = Math.max(hardLimit, softLimit + halfWindow);
    changed = true;
  }
}
