package dev.tasklight.comm.internal.message;

import dev.tasklight.comm.internal.wire.WireReader;
import dev.tasklight.comm.internal.wire.WireWriter;
import dev.tasklight.trace.MessageKind;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Slows senders to the speed of the rank that consumes their work, by {@link Credit}.
 *
 * <p>A rank has one budget. Half of it is divided among its peers, as the windows that they may
 * fill unasked. The other half is for its {@link Backlog}: while that is larger, the rank repays
 * nothing.
 *
 * <p>Ranks could then wait for each other in a ring. So a sender that has waited a while sends a
 * probe. A rank whose backlog is shrinking drops it. One whose backlog itself waits for credit adds
 * its name, and passes the probe on to a rank that it waits for. A rank that finds its own name has
 * found a ring. It grants an overdraft to the member whose waiting tasks are furthest downstream,
 * so that the backlog moves on and does not grow. A mere chain of ranks behind a slow one gets
 * none.
 *
 * <pre>
 * REPAYMENT   channel, bytes
 * PROBE       channel, bytes spent, the sender's finished calls of the job and of the channel,
 *             the number of ranks passed, and a Stall for each
 * OVERDRAFT   channel, bytes spent as in the probe, the peer that they were spent at
 * ADVANCE     channel, bytes spent as in the probe
 * </pre>
 */
public final class FlowControl {
  private static final int REPAYMENT = 0;
  private static final int PROBE = 1;
  private static final int OVERDRAFT = 2;
  private static final int ADVANCE = 3;

  private static final long FIRST_PROBE_NS = 250_000;
  private static final long LONGEST_PROBE_GAP_NS = 64_000_000;

  /**
   * A rank that a probe has passed, and the channel whose backlog was stalled there. The last two
   * parts describe the credit that it waits for, with the next rank on the probe's path.
   */
  private record Stall(int rank, int channel, long spent, int stage) {}

  private final Messenger messenger;
  private final Dispatcher dispatcher;

  /** The credits that a thread or a job waits for. */
  private final List<Credit> awaited = new CopyOnWriteArrayList<>();

  /** The collective calls that this rank has finished, apart from those of its channels. */
  private final AtomicLong finishedCalls = new AtomicLong();

  private volatile long budgetBytes = Long.MAX_VALUE;

  FlowControl(Messenger messenger, Dispatcher dispatcher) {
    this.messenger = messenger;
    this.dispatcher = dispatcher;
  }

  public void setBudget(long bytes) {
    budgetBytes = bytes;
  }

  public long budgetBytes() {
    return budgetBytes;
  }

  /** The window between any two ranks, given the least budget that a rank of the job has. */
  public long windowBytes(long leastBudgetBytes) {
    return leastBudgetBytes / 2 / Math.max(1, messenger.ranks() - 1);
  }

  /** Whether a channel's backlog may grow. */
  public boolean hasRoom(Channel channel) {
    return channel.backlog().isShort() || dispatcher.heldBytes() < budgetBytes / 2;
  }

  /** Has the waiter called when the credit is no longer low for it. */
  public void callOnCredit(Credit credit, Credit.Waiter waiter) {
    synchronized (credit) {
      credit.addWaiter(waiter);
      list(credit);
    }
  }

  /** Counts a collective call of the whole job that has ended on this rank. */
  public void countFinishedCall() {
    finishedCalls.incrementAndGet();
  }

  /** Counts a collective call that belongs to a channel, such as a wave of its fence. */
  public void countFinishedCall(int channel) {
    dispatcher.findOpen(channel).ifPresent(open -> open.finishedCalls.incrementAndGet());
  }

  /** Waits until the credit allows a message of this kind. */
  void await(Caller caller, Credit credit, MessageKind kind) {
    Backlog backlog = credit.channel.backlog();
    countWaiting(credit, kind, 1);
    backlog.noteWaiting(caller, true);
    try {
      messenger.awaitRoom(caller, () -> credit.allows(kind));
    } finally {
      backlog.noteWaiting(caller, false);
      countWaiting(credit, kind, -1);
    }
  }

  /** Whether {@link #poll} has something to do even if no message comes. */
  boolean needsPolling() {
    return !awaited.isEmpty();
  }

  /** Repays what is due, resumes waiters and sends probes. The caller holds the progress lock. */
  void poll(Caller caller) {
    if (!dispatcher.due.isEmpty()) {
      dispatcher.due.removeIf(credit -> credit.channel.isClosed() || repay(caller, credit));
    }
    if (!awaited.isEmpty()) {
      awaited.forEach(credit -> attend(caller, credit));
    }
  }

  void onMessage(Caller caller, int peer, WireReader in) {
    int what = in.readByte();
    int channelId = (int) in.readVarint();
    long bytes = in.readVarint();
    Channel channel = dispatcher.channel(channelId);
    if (what == PROBE) {
      boolean leavingCall = isLeavingCall(channelId, in);
      if (!dispatcher.hasParked(channelId)) {
        followProbe(caller, channel, in);
      } else if (!leavingCall && messenger.waitingThreads() > 0) {
        // Only the program can let parked work in. If it is waiting, it may be for this sender.
        messenger.sendMsg(caller, peer, start(caller, ADVANCE, channelId, bytes));
      }
    } else if (channel != null && !channel.isClosed()) {
      Credit credit = channel.credit(what == OVERDRAFT ? readRank(in) : peer);
      if (what == REPAYMENT) {
        credit.onRepayment(bytes);
      } else if (bytes == credit.spent()) { // Otherwise an earlier answer has ended that wait.
        if (what == ADVANCE) {
          credit.onAdvance();
        } else {
          credit.onOverdraft();
        }
      }
    }
  }

  /**
   * Whether this rank is still in a collective call that a probe's sender has left, such as the
   * start of the channel's graph. That wait will end with no help from the sender.
   */
  private boolean isLeavingCall(int channelId, WireReader probe) {
    long ofJob = probe.readVarint();
    long ofChannel = probe.readVarint();
    Channel channel = dispatcher.channel(channelId);
    return channel == null
        ? !dispatcher.mayHaveForgotten(channelId)
        : ofJob > finishedCalls.get() || ofChannel > channel.finishedCalls.get();
  }

  private boolean repay(Caller caller, Credit credit) {
    if (!hasRoom(credit.channel)) {
      return false;
    }
    messenger.sendMsg(
        caller, credit.peer, start(caller, REPAYMENT, credit.channel.id, credit.owed));
    credit.owed = 0;
    return true;
  }

  private void countWaiting(Credit credit, MessageKind kind, int change) {
    synchronized (credit) {
      if (change > 0) {
        list(credit);
      }
      if (kind == MessageKind.SEED) {
        credit.waitingSeeds += change;
      } else {
        credit.waitingSends += change;
      }
    }
  }

  /** Notes that a wait begins. The caller holds the credit's monitor. */
  private void list(Credit credit) {
    credit.probeGapNs = FIRST_PROBE_NS;
    credit.probeDueNs = System.nanoTime() + FIRST_PROBE_NS;
    if (!credit.listed) {
      awaited.add(credit);
      credit.listed = true;
      messenger.doorbell().ring();
    }
  }

  private void attend(Caller caller, Credit credit) {
    List<Credit.Waiter> resumed;
    boolean probe = false;
    synchronized (credit) {
      resumed = credit.takeResumed();
      long nowNs = System.nanoTime();
      if (credit.waiters.isEmpty() && credit.waitingSeeds + credit.waitingSends == 0) {
        credit.listed = false;
        awaited.remove(credit);
      } else if (nowNs - credit.probeDueNs >= 0) {
        credit.probeGapNs = Math.min(LONGEST_PROBE_GAP_NS, 2 * credit.probeGapNs);
        credit.probeDueNs = nowNs + credit.probeGapNs;
        probe = !credit.channel.isClosed();
      }
    }
    resumed.forEach(waiter -> waiter.onCredit(caller));
    if (probe) {
      sendProbe(caller, credit, List.of());
    }
  }

  private void followProbe(Caller caller, @Nullable Channel channel, WireReader in) {
    if (channel == null || channel.isClosed() || hasRoom(channel)) {
      return;
    }
    Credit cause = causeOfStall(channel);
    if (cause == null) {
      return;
    }
    List<Stall> path = new ArrayList<>();
    for (int left = in.readCount(4); left > 0; left--) {
      path.add(
          new Stall(readRank(in), (int) in.readVarint(), in.readVarint(), (int) in.readVarint()));
    }
    for (int i = 0; i < path.size(); i++) {
      if (path.get(i).rank() == messenger.rank() && path.get(i).channel() == channel.id) {
        grantOverdraft(caller, path.subList(i, path.size()));
        return;
      }
    }
    int stage = Math.max(0, cause.latestStage());
    path.add(new Stall(messenger.rank(), channel.id, cause.spent(), stage));
    sendProbe(caller, cause, path);
  }

  /** Each member of the ring waits for the next, and the last for the first, which is this rank. */
  private void grantOverdraft(Caller caller, List<Stall> ring) {
    int latest = 0;
    for (int i = 1; i < ring.size(); i++) {
      latest = ring.get(i).stage() >= ring.get(latest).stage() ? i : latest;
    }
    Stall debtor = ring.get(latest);
    Stall creditor = ring.get((latest + 1) % ring.size());
    if (debtor.rank() != messenger.rank()) {
      Message grant = start(caller, OVERDRAFT, creditor.channel(), debtor.spent());
      grant.head().writeVarint(creditor.rank());
      messenger.sendMsg(caller, debtor.rank(), grant);
    } else {
      dispatcher
          .findOpen(creditor.channel())
          .map(channel -> channel.credit(creditor.rank()))
          .filter(credit -> credit.spent() == debtor.spent())
          .ifPresent(Credit::onOverdraft);
    }
  }

  /**
   * Returns a credit that a channel's backlog needs in order to shrink, if it needs any. One is
   * enough: in a deadlock every path ends in a ring, and probes are repeated.
   */
  private @Nullable Credit causeOfStall(Channel channel) {
    return switch (channel.backlog().state()) {
      case DRAINING -> null;
      case BLOCKED -> pickAwaited(credit -> credit.latestStage() == Credit.LAST_STAGE);
      case HELD -> {
        Predicate<Credit> own = credit -> credit.channel.equals(channel);
        Credit direct = pickAwaited(own.and(Credit::holdsBacklog));
        yield direct != null ? direct : pickAwaited(own);
      }
    };
  }

  /** Of the credits that pass the test, picks at random among those that the latest stage needs. */
  private @Nullable Credit pickAwaited(Predicate<Credit> test) {
    List<Credit> best = new ArrayList<>();
    int latest = 0;
    for (Credit credit : awaited) {
      int stage = test.test(credit) ? credit.latestStage() : Credit.NO_STAGE;
      if (stage > latest) {
        best.clear();
        latest = stage;
      }
      if (stage == latest) {
        best.add(credit);
      }
    }
    return best.isEmpty() ? null : best.get(ThreadLocalRandom.current().nextInt(best.size()));
  }

  private void sendProbe(Caller caller, Credit credit, List<Stall> path) {
    Message probe = start(caller, PROBE, credit.channel.id, credit.spent());
    WireWriter out = probe.head();
    out.writeVarint(finishedCalls.get());
    out.writeVarint(credit.channel.finishedCalls.get());
    out.writeVarint(path.size());
    for (Stall stall : path) {
      out.writeVarint(stall.rank());
      out.writeVarint(stall.channel());
      out.writeVarint(stall.spent());
      out.writeVarint(stall.stage());
    }
    messenger.sendMsg(caller, credit.peer, probe);
  }

  private int readRank(WireReader in) {
    long rank = in.readVarint();
    if (rank < 0 || rank >= messenger.ranks()) {
      throw new IllegalStateException("a message about credit names rank " + rank);
    }
    return (int) rank;
  }

  private static Message start(Caller caller, int what, int channel, long bytes) {
    Message message = caller.control(MessageKind.CREDIT);
    message.head().writeByte((byte) what);
    message.head().writeVarint(channel);
    message.head().writeVarint(bytes);
    return message;
  }
}
