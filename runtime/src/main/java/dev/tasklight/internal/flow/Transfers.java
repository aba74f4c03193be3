package dev.tasklight.internal.flow;

import dev.tasklight.comm.internal.message.Caller;
import dev.tasklight.comm.internal.message.Credit;
import dev.tasklight.comm.internal.message.Handler;
import dev.tasklight.comm.internal.message.Message;
import dev.tasklight.comm.internal.wire.WireReader;
import dev.tasklight.internal.codec.ValueDecoder;
import dev.tasklight.internal.codec.ValueEncoder;
import dev.tasklight.internal.schedule.ThreadContext;
import dev.tasklight.internal.schedule.Worker;
import dev.tasklight.profile.internal.record.Source;
import dev.tasklight.trace.Activity;
import dev.tasklight.trace.MessageKind;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * Moves versions between ranks.
 *
 * <pre>
 * VALUE    the transfer's number, the hash of the sender's loop, the value
 * </pre>
 *
 * <p>Two ranks plan their transfers in the same order, so a running number for each direction names
 * the datum and its version. A message may arrive before this rank's loop has got that far.
 */
final class Transfers implements Handler {
  private record Name(int sender, long number) {}

  private final FlowRun run;

  /** The transfers that are either expected or here, but not yet both. */
  private final Map<Name, Receive> halfDone = new ConcurrentHashMap<>();

  // By peer. Only the loop's thread uses these.
  private final long[] planned;
  private final long[] expected;

  Transfers(FlowRun run) {
    this.run = run;
    planned = new long[run.ranks];
    expected = new long[run.ranks];
  }

  /** Sends a version as soon as it exists. Its next update waits until it has been encoded. */
  void send(
      DatumHandle<?> datum, Version version, int peer, int edge, long hash, ThreadContext context) {
    Send send = new Send(datum, version, peer, edge, planned[peer]++, hash);
    send.await(1);
    if (version.addReader(send)) {
      run.status.work.submit(send, context);
    }
  }

  /** Gives the version the value of the peer's next transfer to this rank. */
  void expect(DatumHandle<?> datum, Version version, int peer, long hash, ThreadContext context) {
    Name name = new Name(peer, expected[peer]++);
    Receive receive = halfDone.computeIfAbsent(name, Receive::new);
    receive.expectation = new Expectation(datum, version, hash);
    if (receive.countDown(1)) {
      run.backlog.early.decrementAndGet();
      run.status.work.submit(receive, context);
    }
  }

  /**
   * Gives the transport back the memory of the messages that were never decoded, as happens when
   * the flow fails. The flow must be closed, so that no more arrive.
   */
  void dropUndecoded() {
    halfDone.values().forEach(Receive::drop);
    halfDone.clear();
  }

  @Override
  public void onMessage(Caller caller, MessageKind kind, int peer, long source, WireReader in) {
    if (run.status.hasEnded()) {
      return;
    }
    ThreadContext context = (ThreadContext) caller;
    Object culprit = "a message of a flow";
    try {
      Receive receive = halfDone.computeIfAbsent(new Name(peer, in.readVarint()), Receive::new);
      culprit = receive;
      receive.arrive(source, in, context);
    } catch (RuntimeException | Error e) {
      run.status.fail(context, culprit, e);
    }
  }

  private final class Send extends Step {
    private final DatumHandle<?> datum;
    private final Version version;
    private final int peer;
    private final int edge;
    private final long number;
    private final long hash;

    Send(DatumHandle<?> datum, Version version, int peer, int edge, long number, long hash) {
      super(Transfers.this.run);
      this.datum = datum;
      this.version = version;
      this.peer = peer;
      this.edge = edge;
      this.number = number;
      this.hash = hash;
      priority = DELIVERY;
    }

    @Override
    void perform(Worker worker) {
      ValueEncoder out = worker.encoder();
      worker.recorder.begin(Activity.ROUTE);
      try {
        out.writeVarint(number);
        out.writeLong(hash);
        if (!worker.recorder.isRecording()) {
          out.prepareToStream(datum.family.mutability);
        }
        datum.family.codec.encode(version.value(), out);
        Message message = worker.work(MessageKind.VALUE, run.status.channel, edge, version.source);
        run.services.messenger().sendMsg(worker, peer, message.body(out));
      } finally {
        out.reset();
        worker.recorder.end(Activity.ROUTE);
      }
      // The worker's next job may be a long task, and the peer must not wait for that.
      run.services.messenger().flushUnlessBursting(worker);
      version.discharge(run.backlog);
      version.endRead(Source.NONE, this, worker);
    }

    @Override
    public String toString() {
      return "sending " + datum + " to rank " + peer;
    }
  }

  private record Expectation(DatumHandle<?> datum, Version version, long hash) {}

  /** Decodes a version, once its message has come and the loop has said what it is. */
  private final class Receive extends Step {
    private final Name name;
    volatile @Nullable Expectation expectation;
    private long source;
    private long messageBytes;

    /** Whoever takes it out must release it: a worker, or the thread that closes the flow. */
    private final AtomicReference<@Nullable WireReader> payload = new AtomicReference<>();

    Receive(Name name) {
      super(Transfers.this.run);
      this.name = name;
      priority = DELIVERY;
      await(2);
    }

    void arrive(long message, WireReader in, ThreadContext context) {
      source = message;
      messageBytes = in.remaining() + Credit.MESSAGE_OVERHEAD_BYTES;
      run.backlog.charge(messageBytes);
      Expectation known = expectation;
      // The program's own codec may be slow, and a handler holds up all of the rank's messages.
      if (known != null && known.datum.family.mutability.isReadyMade() && in.isWhole()) {
        decode(known, in, context);
        return;
      }
      payload.set(in.keep());
      if (countDown(1)) {
        run.status.work.submit(this, context);
      } else {
        run.backlog.early.incrementAndGet();
      }
    }

    void drop() {
      WireReader in = payload.getAndSet(null);
      if (in != null) {
        in.release();
      }
    }

    @Override
    void perform(Worker worker) {
      WireReader in = payload.getAndSet(null);
      if (in == null) {
        return; // The flow has just been closed.
      }
      worker.recorder.begin(Activity.ROUTE);
      try {
        worker.awaitPiecesOf(in, run.status::hasEnded);
        decode(Objects.requireNonNull(expectation), in, worker);
      } finally {
        in.release();
        worker.recorder.end(Activity.ROUTE);
      }
    }

    private void decode(Expectation known, WireReader in, ThreadContext context) {
      halfDone.remove(name);
      if (in.readLong() != known.hash) {
        run.failForDifferentLoops(
            context,
            ("rank " + run.rank + " expects " + known.datum + " from rank " + name.sender)
                + ", whose tasks up to that point are not the same");
        return;
      }
      Object value = ValueDecoder.decode(known.datum.family.codec, in, context.spareArray());
      if (!known.version.charge(messageBytes)) {
        run.backlog.discharge(messageBytes);
      }
      known.version.publish(value, source, this, context);
    }

    @Override
    public String toString() {
      Expectation known = expectation;
      return "receiving " + (known != null ? known.datum : "a datum") + " from rank " + name.sender;
    }
  }
}
