package dev.tasklight.internal.route;

import dev.tasklight.comm.internal.message.Caller;
import dev.tasklight.comm.internal.message.Handler;
import dev.tasklight.comm.internal.wire.WireReader;
import dev.tasklight.comm.internal.wire.WireWriter;
import dev.tasklight.internal.codec.ValueDecoder;
import dev.tasklight.internal.key.KeyType;
import dev.tasklight.internal.match.Matcher;
import dev.tasklight.internal.schedule.ThreadContext;
import dev.tasklight.internal.task.Activation;
import dev.tasklight.internal.task.DetailTimer;
import dev.tasklight.internal.task.Fault;
import dev.tasklight.internal.task.Inlet;
import dev.tasklight.internal.task.Ownership;
import dev.tasklight.internal.task.RunStatus;
import dev.tasklight.internal.task.Topology;
import dev.tasklight.trace.Detail;
import dev.tasklight.trace.MessageKind;
import java.util.ArrayList;
import java.util.List;

/** Turns a graph's messages back into sends, and delivers them. {@link Outbound} has the layout. */
public final class Inbound implements Handler {
  private final Topology topology;
  private final RunStatus status;
  private final Matcher matcher;
  private final Outbound outbound;
  private final Puller puller;

  public Inbound(
      Topology topology, RunStatus status, Matcher matcher, Outbound outbound, Puller puller) {
    this.topology = topology;
    this.status = status;
    this.matcher = matcher;
    this.outbound = outbound;
    this.puller = puller;
  }

  @Override
  public void onMessage(Caller caller, MessageKind kind, int peer, long source, WireReader in) {
    if (status.hasEnded()) {
      return;
    }
    ThreadContext context = (ThreadContext) caller;
    try {
      switch (kind) {
        case BROADCAST -> receiveBroadcast(context, source, in);
        case PULL_REQUEST -> puller.reply(readTarget(source, in), peer, context);
        default -> {
          Activation send = readTarget(source, in);
          send.value0 = decode(send, context, in);
          send.owned = true;
          matcher.deliver(send, context);
        }
      }
    } catch (RuntimeException | Error e) {
      status.fail(context, "a message from rank " + peer, e);
    }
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
      sends.add(readTarget(source, own));
    }
    Object value = decode(sends.get(0), context, in);
    sends.forEach(send -> send.value0 = value);
    Ownership.settle(sends, true, context);
    sends.forEach(send -> matcher.deliver(send, context));
  }

  private Activation readTarget(long source, WireReader in) {
    Inlet inlet = topology.inlet((int) in.readVarint());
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
    Object value;
    try {
      value = ValueDecoder.decode(send.inlet.codecFor(send.slot), in);
    } catch (RuntimeException | Error e) {
      throw Fault.inCallback("codec decoding '" + send.inlet.name + "'", send, e);
    }
    DetailTimer.end(context, Detail.DECODE, send.template, beginNs, in.remaining());
    return value;
  }
}
