package dev.tasklight.comm.internal.clock;

import dev.tasklight.comm.internal.message.Caller;
import dev.tasklight.comm.internal.message.Handler;
import dev.tasklight.comm.internal.message.Message;
import dev.tasklight.comm.internal.message.Messenger;
import dev.tasklight.comm.internal.message.RankTree;
import dev.tasklight.comm.internal.wire.WireReader;
import dev.tasklight.trace.MessageKind;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.LongSupplier;

/**
 * Ping-pongs from which the trace's reader fits this rank's clock to rank 0's. They come in bursts,
 * since only the quickest of a burst says much.
 *
 * <p>Rank 0 starts each round, which runs down the tree of ranks, so that no rank answers more than
 * its children. A rank probes its parent only if they read different clocks, and then lets its own
 * children go. A parent answers with its {@link Estimate} of rank 0's time.
 *
 * <pre>
 * ROUND   the last occasion begun, the sender's clock id, its estimate
 * PING    the time sent
 * PONG    the time sent, rank 0's time, the most that this may be off
 * </pre>
 */
public final class ClockProbes implements Handler {
  /** When all ranks wait for a thorough round. */
  public enum Occasion {
    START,
    END
  }

  /** Takes the news that rank 0's clock showed a time between two readings of this rank's. */
  public interface Sink {
    void probe(long sentNs, long rankZeroNs, long receivedNs);
  }

  /**
   * A clock, with an id that is the same for the ranks that read the same one.
   *
   * @param isRankZeros whether rank 0 reads it too
   */
  public record Clock(String id, boolean isRankZeros, LongSupplier nowNs) {}

  private static final byte ROUND = 0;
  private static final byte PING = 1;
  private static final byte PONG = 2;

  private static final int LONG_BURST = 64;
  private static final int SHORT_BURST = 8;
  private static final long INTERVAL_NS = 5_000_000_000L;
  private static final int NO_OCCASION = -1;

  private final Messenger messenger;
  private final Sink sink;
  private final Clock clock;
  private final RankTree tree;

  // Apart from rank 0, only the holder of the progress lock writes these.
  private Estimate estimate = Estimate.NONE;
  private int pingsLeft;
  private volatile int begun = NO_OCCASION;
  private volatile int finished = NO_OCCASION;
  private volatile Thread waiter = Thread.currentThread();
  private volatile long lastRoundNs;

  public ClockProbes(Messenger messenger, Sink sink, Clock clock) {
    this.messenger = messenger;
    this.sink = sink;
    this.clock = clock;
    tree = RankTree.of(messenger.rank(), messenger.ranks());
  }

  /** Waits until this rank has had its part of a thorough round. All ranks call this. */
  @SuppressWarnings("EnumOrdinal") // All ranks run the same code.
  public void measure(Caller caller, Occasion occasion, BooleanSupplier giveUp) {
    if (messenger.rank() == 0) {
      lastRoundNs = clock.nowNs.getAsLong();
      begun = occasion.ordinal();
      passRoundOn(caller);
    }
    waiter = Thread.currentThread();
    messenger.await(caller, () -> finished >= occasion.ordinal() || giveUp.getAsBoolean());
  }

  /** Starts a short round if one is due, without waiting for it. It needs one thorough round. */
  public void refresh(Caller caller) {
    if (messenger.rank() == 0
        && begun != NO_OCCASION
        && clock.nowNs.getAsLong() - lastRoundNs > INTERVAL_NS) {
      lastRoundNs = clock.nowNs.getAsLong();
      passRoundOn(caller);
      messenger.flush(caller);
    }
  }

  @Override
  public void onMessage(Caller caller, MessageKind kind, int peer, long source, WireReader in) {
    long nowNs = clock.nowNs.getAsLong();
    int what = in.readByte();
    switch (what) {
      case ROUND -> onRound(caller, in);
      case PING -> answer(caller, peer, in.readLong(), nowNs);
      case PONG -> onPong(caller, in, nowNs);
      default -> throw new IllegalStateException("a clock message has the unknown type " + what);
    }
  }

  private void onRound(Caller caller, WireReader in) {
    int occasion = (int) in.readSignedVarint();
    int pings = occasion > begun ? LONG_BURST : SHORT_BURST;
    begun = Math.max(begun, occasion);
    if (clock.id.equals(in.readString())) {
      estimate = new Estimate(in.readLong(), in.readLong(), in.readLong());
      passRoundOn(caller);
    } else if (clock.isRankZeros) {
      passRoundOn(caller);
    } else {
      if (pingsLeft == 0) {
        ping(caller);
      }
      pingsLeft = Math.max(pingsLeft, pings);
    }
  }

  private void ping(Caller caller) {
    Message ping = start(caller, PING);
    ping.head().writeLong(clock.nowNs.getAsLong());
    messenger.sendMsg(caller, tree.parent(), ping);
  }

  private void answer(Caller caller, int child, long sentNs, long nowNs) {
    Estimate now = clock.isRankZeros ? new Estimate(nowNs, nowNs, 0) : estimate.at(nowNs);
    Message pong = start(caller, PONG);
    pong.head().writeLong(sentNs);
    pong.head().writeLong(now.rankZeroNs());
    pong.head().writeLong(now.errorNs());
    messenger.sendMsg(caller, child, pong);
  }

  private void onPong(Caller caller, WireReader in, long nowNs) {
    long sentNs = in.readLong();
    long rankZeroNs = in.readLong();
    long errorNs = in.readLong();
    // The parent's doubt counts as a longer round trip, so the probe's bounds stay true.
    sink.probe(sentNs - errorNs, rankZeroNs, nowNs + errorNs);
    estimate = estimate.orBetter(Estimate.ofProbe(sentNs - errorNs, rankZeroNs, nowNs + errorNs));
    if (--pingsLeft > 0) {
      ping(caller);
    } else {
      passRoundOn(caller);
    }
  }

  private void passRoundOn(Caller caller) {
    int occasion = begun;
    for (int child : tree.children()) {
      Message round = start(caller, ROUND);
      round.head().writeSignedVarint(occasion);
      round.head().writeString(clock.id);
      round.head().writeLong(estimate.localNs());
      round.head().writeLong(estimate.rankZeroNs());
      round.head().writeLong(estimate.errorNs());
      messenger.sendMsg(caller, child, round);
    }
    if (occasion > finished) {
      finished = occasion;
      LockSupport.unpark(waiter);
    }
  }

  private static Message start(Caller caller, byte what) {
    Message message = caller.control(MessageKind.CLOCK);
    message.head().writeByte(what);
    return message;
  }
}
