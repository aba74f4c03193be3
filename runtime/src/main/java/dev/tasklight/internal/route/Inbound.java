package dev.tasklight.internal.route;

import dev.tasklight.comm.internal.message.Caller;
import dev.tasklight.comm.internal.message.Credit;
import dev.tasklight.comm.internal.message.Handler;
import dev.tasklight.comm.internal.wire.WireReader;
import dev.tasklight.comm.internal.wire.WireWriter;
import dev.tasklight.internal.codec.ValueDecoder;
import dev.tasklight.internal.key.KeyType;
import dev.tasklight.internal.match.Matcher;
import dev.tasklight.internal.model.TemplateSpec;
import dev.tasklight.internal.schedule.Job;
import dev.tasklight.internal.schedule.ThreadContext;
import dev.tasklight.internal.schedule.Worker;
import dev.tasklight.internal.task.Activation;
import dev.tasklight.internal.task.DetailTimer;
import dev.tasklight.internal.task.Fault;
import dev.tasklight.internal.task.Inlet;
import dev.tasklight.internal.task.Ownership;
import dev.tasklight.internal.task.RunStatus;
import dev.tasklight.internal.task.Topology;
import dev.tasklight.profile.internal.measure.StepTimer;
import dev.tasklight.trace.Activity;
import dev.tasklight.trace.Detail;
import dev.tasklight.trace.MessageKind;
import dev.tasklight.trace.Step;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Turns a graph's messages back into sends, and delivers them. {@link Outbound} has the layout.
 *
 * <p>The handler runs under the progress lock, where it holds up all of the rank's traffic. So it
 * delivers only small values that need none of the program's callbacks. Every other message becomes
 * a {@link Delivery} for the workers.
 */
public final class Inbound implements Handler {
  private static final int MOST_INLINE_BYTES = 16 * 1024;

  private final Topology topology;
  private final RunStatus status;
  private final Matcher matcher;
  private final Outbound outbound;
  private final Puller puller;
  private final Throttle throttle;

  /** By template: whether matching and admitting its tasks calls a function of the program's. */
  private final boolean[] callsProgram;

  public Inbound(
      Topology topology,
      RunStatus status,
      Matcher matcher,
      Outbound outbound,
      Puller puller,
      Throttle throttle) {
    this.topology = topology;
    this.status = status;
    this.matcher = matcher;
    this.outbound = outbound;
    this.puller = puller;
    this.throttle = throttle;
    callsProgram = new boolean[topology.templates.size()];
    topology.templates.forEach(
        template -> callsProgram[template.index] = hasCallbacks(template.spec));
  }

  @Override
  public void onMessage(Caller caller, MessageKind kind, int peer, long source, WireReader in) {
    if (status.hasEnded()) {
      return;
    }
    ThreadContext context = (ThreadContext) caller;
    try {
      boolean single = kind != MessageKind.BROADCAST && kind != MessageKind.PULL_REQUEST;
      Inlet inlet = single ? readInlet(in) : null;
      if (inlet != null && isInline(inlet, in.remaining())) {
        matcher.deliver(readSend(inlet, source, in, context), context);
      } else {
        Delivery delivery = new Delivery(kind, inlet, peer, source, in.keep());
        status.work.open(context);
        status.work.charge(delivery, context);
        context.submitDelivery(delivery);
      }
    } catch (RuntimeException | Error e) {
      status.relieveHeapAfter(e);
      status.fail(context, "a message from rank " + peer, e);
    }
  }

  private boolean isInline(Inlet inlet, long bytes) {
    return bytes <= MOST_INLINE_BYTES
        && inlet.mutability.isReadyMade()
        && !callsProgram[inlet.template.index];
  }

  private static boolean hasCallbacks(TemplateSpec template) {
    return template.priority != null
        || !template.constraints.isEmpty()
        || template.inputs.stream()
            .anyMatch(in -> in.count != null || in.fold != null || in.owner != null);
  }

  private Activation readSend(Inlet inlet, long source, WireReader in, ThreadContext context) {
    long bytes = in.remaining();
    Activation send = readTarget(inlet, source, in);
    send.addBytes(bytes + Credit.MESSAGE_OVERHEAD_BYTES);
    send.value0 = decode(send, context, in);
    send.owned = true;
    return send;
  }

  private void receiveBroadcast(ThreadContext context, long source, WireReader in) {
    List<Outbound.Stop> stops = new ArrayList<>();
    for (int left = in.readCount(1); left > 0; left--) {
      Outbound.Stop stop =
          new Outbound.Stop((int) in.readVarint(), (int) in.readVarint(), new WireWriter());
      in.transfer(in.readVarint(), stop.targets());
      stops.add(stop);
    }
    if (stops.size() > 1) {
      WireWriter encoded = context.encoder();
      new WireReader(in).transfer(in.remaining(), encoded);
      outbound.spread(context, stops.subList(1, stops.size()), encoded, source);
    }
    List<Activation> sends = new ArrayList<>();
    for (WireReader own = new WireReader(stops.get(0).targets().segments());
        own.remaining() > 0; ) {
      sends.add(readTarget(readInlet(own), source, own));
    }
    long bytes = in.remaining();
    Object value = decode(sends.get(0), context, in);
    sends.forEach(send -> send.value0 = value);
    Ownership.settle(sends, true, context);
    for (Activation send : sends) {
      long share = send.inlet.isReadOnly() ? bytes / sends.size() : bytes;
      send.addBytes(share + Credit.MESSAGE_OVERHEAD_BYTES);
      matcher.deliver(send, context);
    }
  }

  private Inlet readInlet(WireReader in) {
    return topology.inlet((int) in.readVarint());
  }

  private static Activation readTarget(Inlet inlet, long source, WireReader in) {
    int slot = (int) in.readSignedVarint();
    KeyType keyType = inlet.template.keyType;
    Object key = keyType.isUnboxed() ? KeyType.UNBOXED : keyType.read(in);
    long bits = keyType.isUnboxed() ? in.readSignedVarint() : keyType.bits(key);
    Activation send = new Activation(inlet, key, bits, slot, null);
    send.source0 = source;
    return send;
  }

  private static Object decode(Activation send, ThreadContext context, WireReader in) {
    long beginNs = DetailTimer.begin(context);
    StepTimer timer = send.inlet.begin(Step.DECODE, context);
    Object value;
    try {
      value = ValueDecoder.decode(send.inlet.codecFor(send.slot), in, context.spareArray());
    } catch (RuntimeException | Error e) {
      throw Fault.inCallback("codec decoding '" + send.inlet.name + "'", send, e);
    }
    timer.end(in.remaining());
    DetailTimer.end(context, Detail.DECODE, send.template, beginNs, in.remaining());
    return value;
  }

  /** A message that waits for a worker: to decode and match it, relay it, or answer its pull. */
  private final class Delivery extends Job {
    private final MessageKind kind;

    /** Already read from the payload, if the message is one send. */
    private final @Nullable Inlet inlet;

    private final int peer;
    private final long source;

    /** Null once it has been read, since a queue may hold on to a finished job. */
    private @Nullable WireReader payload;

    Delivery(MessageKind kind, @Nullable Inlet inlet, int peer, long source, WireReader payload) {
      this.kind = kind;
      this.inlet = inlet;
      this.peer = peer;
      this.source = source;
      this.payload = payload;
      priority = DELIVERY;
      addBytes(payload.remaining() + Credit.MESSAGE_OVERHEAD_BYTES);
    }

    @Override
    protected @Nullable Job run(Worker worker) {
      if (kind == MessageKind.PULL_REQUEST
          && throttle.holds(this, status.channel.credit(peer), worker)) {
        return null;
      }
      WireReader in = Objects.requireNonNull(payload);
      payload = null;
      Activation ready = null;
      worker.enter(status.work);
      if (status.hasEnded()) {
        worker.leave();
      } else {
        worker.recorder.begin(Activity.RECEIVE);
        if (!in.isWhole()) {
          worker.awaitPiecesOf(in, status::hasEnded);
        }
        try {
          ready = deliver(in, worker);
        } catch (RuntimeException | Error e) {
          status.fail(worker, this, e);
        }
        worker.recorder.end(Activity.RECEIVE);
      }
      in.release();
      // These sends were no task's, so they must throttle none.
      worker.takeLowCredit(status.channel);
      status.work.discharge(this, worker);
      if (ready == null) {
        status.work.close(worker);
      }
      return ready;
    }

    private @Nullable Activation deliver(WireReader in, Worker worker) {
      if (inlet != null) {
        return matcher.arrive(readSend(inlet, source, in, worker), worker);
      } else if (kind == MessageKind.BROADCAST) {
        receiveBroadcast(worker, source, in);
      } else {
        puller.reply(readTarget(readInlet(in), source, in), peer, worker);
      }
      return null;
    }

    @Override
    public String toString() {
      return "a message from rank " + peer;
    }
  }
}
