package dev.tasklight.internal.task;

import dev.tasklight.comm.internal.failure.Failures;
import dev.tasklight.comm.internal.message.Caller;
import dev.tasklight.comm.internal.message.Handler;
import dev.tasklight.comm.internal.wire.WireReader;
import dev.tasklight.comm.internal.wire.WireWriter;
import dev.tasklight.internal.codec.ValueDecoder;
import dev.tasklight.internal.key.KeyType;
import dev.tasklight.internal.schedule.Agent;
import dev.tasklight.trace.Detail;
import dev.tasklight.trace.MessageKind;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Turns a graph's messages back into sends, and delivers them. {@link Outbound} has the layout. */
final class Inbound implements Handler {
  private final Failures failures;
  private final int channel;
  private final String farewell;

  /** Let go of on closing, since the messenger keeps the handler for a while. */
  private volatile @Nullable LiveGraph graph;

  Inbound(LiveGraph graph, int channel) {
    this.graph = graph;
    this.channel = channel;
    failures = graph.services.failures();
    farewell = "rank " + graph.rank + " closed its run of graph '" + graph.spec.name + "'";
  }

  void close() {
    graph = null;
  }

  @Override
  public void onMessage(Caller caller, MessageKind kind, int peer, long source, WireReader in) {
    LiveGraph open = graph;
    if (open == null) {
      String message = farewell + " before the fence that covers work from rank " + peer;
      failures.raise(caller, channel, message, null);
    } else if (!open.hasEnded()) {
      Agent agent = (Agent) caller;
      try {
        switch (kind) {
          case BROADCAST -> receiveBroadcast(open, agent, source, in);
          case PULL_REQUEST -> Puller.reply(readTarget(open, source, in), peer, agent);
          default -> receiveValue(open, agent, source, in);
        }
      } catch (RuntimeException | Error e) {
        open.fail(agent, "a message from rank " + peer, e);
      }
    }
  }

  private static void receiveValue(LiveGraph graph, Agent agent, long source, WireReader in) {
    Instance send = readTarget(graph, source, in);
    send.value0 = decode(send, agent, in);
    send.owned = true;
    graph.deliver(send, agent);
  }

  private static void receiveBroadcast(LiveGraph graph, Agent agent, long source, WireReader in) {
    List<Outbound.Stop> stops = new ArrayList<>();
    for (int left = in.readCount(1); left > 0; left--) {
      Outbound.Stop stop =
          new Outbound.Stop((int) in.readVarint(), (int) in.readVarint(), new WireWriter());
      in.transfer(in.readVarint(), stop.targets());
      stops.add(stop);
    }
    if (stops.size() > 1) {
      WireWriter encoded = agent.encoder();
      new WireReader(in).transfer(in.remaining(), encoded);
      graph.outbound.spread(agent, stops.subList(1, stops.size()), encoded, source);
    }
    List<Instance> sends = new ArrayList<>();
    for (WireReader own = new WireReader(stops.get(0).targets().segments());
        own.remaining() > 0; ) {
      sends.add(readTarget(graph, source, own));
    }
    Object value = decode(sends.get(0), agent, in);
    sends.forEach(send -> send.value0 = value);
    Ownership.settle(sends, true, agent);
    sends.forEach(send -> graph.deliver(send, agent));
  }

  private static Instance readTarget(LiveGraph graph, long source, WireReader in) {
    Inlet inlet = graph.inlet((int) in.readVarint());
    int slot = (int) in.readSignedVarint();
    KeyType keyType = inlet.node.keyType;
    Object key = keyType.isUnboxed() ? KeyType.UNBOXED : keyType.read(in);
    long bits = keyType.isUnboxed() ? in.readSignedVarint() : keyType.bits(key);
    Instance send = new Instance(inlet, key, bits, slot, null);
    send.source0 = source;
    return send;
  }

  private static Object decode(Instance send, Agent agent, WireReader in) {
    long beginNs = Details.begin(agent);
    Object value;
    try {
      value = ValueDecoder.decode(send.inlet.codecFor(send.slot), in);
    } catch (RuntimeException | Error e) {
      throw Fault.inCallback("codec decoding '" + send.inlet.name + "'", send, e);
    }
    Details.end(agent, Detail.DECODE, send.node, beginNs, in.remaining());
    return value;
  }
}
