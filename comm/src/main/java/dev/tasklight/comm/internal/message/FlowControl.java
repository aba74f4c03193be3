package dev.tasklight.comm.internal.message;

import dev.tasklight.comm.internal.wire.WireReader;
import dev.tasklight.trace.MessageKind;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Predicate;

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
 * found a ring, and grants an overdraft. A mere chain of ranks behind a slow one gets none.
 *
 * <pre>
 * REPAYMENT            channel, bytes
 * PROBE                channel, bytes spent, number of ranks passed, then each one and its channel
 * OVERDRAFT, ADVANCE   channel, bytes spent as in the probe
 * </pre>
 */
public final class FlowControl {
  private static final int REPAYMENT = 0;
  private static final int PROBE = 1;
  private static final int OVERDRAFT = 2;
  private static final int ADVANCE = 3;

  private static final long FIRST_PROBE_NS = 250_000;
  private static final long LONGEST_PROBE_GAP_NS = 64_000_000;

  /** A rank that a probe has passed, and the channel whose backlog was stalled there. */
  private record Stall(long rank, long channel) {}

  private final Messenger messenger;
  private final Dispatcher dispatcher;

  /** The credits that a thread or a job waits for. */
  private final List<Credit> awaited = new CopyOnWriteArrayList<>();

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

  /** Has the waiter called when the credit is no longer low. A credit has one waiter at a time. */
  public void callOnCredit(Credit credit, Credit.Waiter waiter) {
    synchronized (credit) {
      credit.waiter = waiter;
      list(credit);
    }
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
    if (what == PROBE && dispatcher.hasParked(channelId)) {
      // Only the program can let parked work in. If it is waiting, it may be for this sender.
      if (messenger.waitingThreads() > 0) {
        messenger.sendMsg(caller, peer, start(caller, ADVANCE, channelId, bytes));
      }
    } else if (channel != null && !channel.isClosed()) {
      Credit credit = channel.credit(peer);
      if (what == REPAYMENT) {
        credit.onRepayment(bytes);
      } else if (what == PROBE) {
        onProbe(caller, credit, bytes, in);
      } else if (bytes == credit.spent()) { // Otherwise an earlier answer has ended that wait.
        if (what == ADVANCE) {
          credit.onAdvance();
        } else {
          credit.onOverdraft();
        }
      }
    }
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
    Credit.Waiter resumed = null;
    boolean probe = false;
    synchronized (credit) {
      if (!credit.isLow()) {
        resumed = credit.waiter;
        credit.waiter = null;
      }
      long nowNs = System.nanoTime();
      if (credit.waiter == null && credit.waitingSeeds + credit.waitingSends == 0) {
        credit.listed = false;
        awaited.remove(credit);
      } else if (nowNs - credit.probeDueNs >= 0) {
        credit.probeGapNs = Math.min(LONGEST_PROBE_GAP_NS, 2 * credit.probeGapNs);
        credit.probeDueNs = nowNs + credit.probeGapNs;
        probe = !credit.channel.isClosed();
      }
    }
    if (resumed != null) {
      resumed.onCredit(caller);
    }
    if (probe) {
      sendProbe(caller, credit, List.of());
    }
  }

  private void onProbe(Caller caller, Credit asker, long spent, WireReader in) {
    Channel channel = asker.channel;
    List<Credit> causes = hasRoom(channel) ? List.of() : causesOfStall(channel);
    if (causes.isEmpty()) {
      return;
    }
    List<Stall> path = new ArrayList<>();
    for (int left = in.readCount(2); left > 0; left--) {
      path.add(new Stall(in.readVarint(), in.readVarint()));
    }
    Stall own = new Stall(messenger.rank(), channel.id);
    if (path.contains(own)) {
      messenger.sendMsg(caller, asker.peer, start(caller, OVERDRAFT, channel.id, spent));
    } else {
      // One cause is enough. In a deadlock every path ends in a ring, and probes are repeated.
      path.add(own);
      sendProbe(caller, causes.get(ThreadLocalRandom.current().nextInt(causes.size())), path);
    }
  }

  /** Returns the credits that a channel's backlog needs in order to shrink. */
  private List<Credit> causesOfStall(Channel channel) {
    return switch (channel.backlog().state()) {
      case DRAINING -> List.of();
      case BLOCKED -> findAwaited(credit -> credit.waitingSends > 0);
      case HELD -> {
        Predicate<Credit> own = credit -> credit.channel.equals(channel);
        List<Credit> direct =
            findAwaited(own.and(credit -> credit.waiter != null && credit.waiter.holdsBacklog()));
        yield direct.isEmpty()
            ? findAwaited(own.and(credit -> credit.waiter != null || credit.waitingSends > 0))
            : direct;
      }
    };
  }

  private List<Credit> findAwaited(Predicate<Credit> test) {
    List<Credit> found = new ArrayList<>();
    for (Credit credit : awaited) {
      synchronized (credit) {
        if (credit.isLow() && test.test(credit)) {
          found.add(credit);
        }
      }
    }
    return found;
  }

  private void sendProbe(Caller caller, Credit credit, List<Stall> path) {
    Message probe = start(caller, PROBE, credit.channel.id, credit.spent());
    probe.head().writeVarint(path.size());
    for (Stall stall : path) {
      probe.head().writeVarint(stall.rank());
      probe.head().writeVarint(stall.channel());
    }
    messenger.sendMsg(caller, credit.peer, probe);
  }

  private static Message start(Caller caller, int what, int channel, long bytes) {
    Message message = caller.control(MessageKind.CREDIT);
    message.head().writeByte((byte) what);
    message.head().writeVarint(channel);
    message.head().writeVarint(bytes);
    return message;
  }
}
