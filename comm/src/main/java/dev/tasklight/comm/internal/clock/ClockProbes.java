package dev.tasklight.comm.internal.clock;

import dev.tasklight.comm.internal.message.Caller;
import dev.tasklight.comm.internal.message.Handler;
import dev.tasklight.comm.internal.message.Message;
import dev.tasklight.comm.internal.message.Messenger;
import dev.tasklight.comm.internal.wire.WireReader;
import dev.tasklight.profile.internal.record.Recorder;
import dev.tasklight.trace.MessageKind;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;

/**
 * Ping-pongs with rank 0, from which the trace's reader fits this rank's clock to that one. They
 * come in bursts, since only the quickest of a burst says much.
 */
public final class ClockProbes implements Handler {
  private static final int LONG_BURST = 64;
  private static final int SHORT_BURST = 8;
  private static final long INTERVAL_NS = 5_000_000_000L;

  private final Messenger messenger;
  private final Recorder recorder;
  private final boolean ownClock;
  private final AtomicInteger roundsLeft = new AtomicInteger();
  private volatile long lastBurstNs = System.nanoTime();

  /** Answers probes, and sends them too if this rank's clock is not rank 0's. */
  public ClockProbes(Messenger messenger, Recorder recorder, boolean ownClock) {
    this.messenger = messenger;
    this.recorder = recorder;
    this.ownClock = ownClock;
  }

  /** Probes thoroughly and waits for the answers, as at the start and the end of a job. */
  public void measure(Caller caller, BooleanSupplier giveUp) {
    if (ownClock) {
      burst(caller, LONG_BURST);
      messenger.await(caller, () -> roundsLeft.get() == 0 || giveUp.getAsBoolean());
    }
  }

  /** Starts a short burst if one is due, without waiting for it. */
  public void refresh(Caller caller) {
    if (ownClock && System.nanoTime() - lastBurstNs > INTERVAL_NS) {
      burst(caller, SHORT_BURST);
    }
  }

  @Override
  public void onMessage(Caller caller, MessageKind kind, int peer, long source, WireReader in) {
    long nowNs = System.nanoTime();
    long sentNs = in.readLong();
    if (messenger.rank() == 0) {
      Message pong = caller.control(MessageKind.CLOCK);
      pong.head().writeLong(sentNs);
      pong.head().writeLong(nowNs);
      messenger.sendMsg(caller, peer, pong);
    } else {
      recorder.clockProbe(sentNs, in.readLong(), nowNs);
      if (roundsLeft.decrementAndGet() > 0) {
        ping(caller);
      }
    }
  }

  private void burst(Caller caller, int rounds) {
    lastBurstNs = System.nanoTime();
    if (roundsLeft.getAndAdd(rounds) == 0) {
      ping(caller);
      messenger.flush(caller);
    }
  }

  private void ping(Caller caller) {
    Message ping = caller.control(MessageKind.CLOCK);
    ping.head().writeLong(System.nanoTime());
    messenger.sendMsg(caller, 0, ping);
  }
}
