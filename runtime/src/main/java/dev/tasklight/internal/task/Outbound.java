package dev.tasklight.internal.task;

import dev.tasklight.comm.internal.message.Message;
import dev.tasklight.comm.internal.message.Messenger;
import dev.tasklight.comm.internal.wire.WireWriter;
import dev.tasklight.internal.codec.ValueEncoder;
import dev.tasklight.internal.schedule.Agent;
import dev.tasklight.trace.Detail;
import dev.tasklight.trace.MessageKind;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * Puts sends into messages. {@link Inbound} reads them.
 *
 * <pre>
 * target     inlet, slot, key
 * VALUE, SEED, EXPECT, PULL_REPLY    target, value
 * PULL_REQUEST                       target
 * BROADCAST  number of stops, then for each: rank, edge, length, its targets; then the value.
 *            The first stop is the receiver, which passes the others on.
 * </pre>
 */
final class Outbound {
  /** The most copies of one broadcast that a rank sends. */
  private static final int FAN_OUT = 4;

  /** A rank that a broadcast visits, and what it delivers there. */
  record Stop(int rank, int edge, WireWriter targets) {}

  private final LiveGraph graph;
  private final Messenger messenger;

  Outbound(LiveGraph graph) {
    this.graph = graph;
    messenger = graph.services.messenger();
  }

  void send(Agent agent, int rank, Instance send) {
    send(agent, send.slot == Slot.EXPECT ? MessageKind.EXPECT : MessageKind.VALUE, rank, send);
  }

  void send(Agent agent, MessageKind kind, int rank, Instance send) {
    Message message = agent.work(kind, graph.channel, graph.traceIdOfEdge(send.edge), send.source0);
    ValueEncoder out = agent.encoder();
    writeTarget(send, out);
    if (kind != MessageKind.PULL_REQUEST) {
      encode(agent, send, out);
    }
    messenger.sendMsg(agent, rank, message.body(out));
    out.reset(); // Or a large value's bytes would stay until this thread sends again.
  }

  /** Sends one object to the given ranks: encoded once for each codec, and once to each rank. */
  void sendAll(Agent agent, List<Instance> sends, List<Integer> ranks) {
    if (sends.size() == 1) {
      send(agent, ranks.get(0), sends.get(0));
      return;
    }
    BitSet done = new BitSet();
    for (int first = 0; first < sends.size(); first = done.nextClearBit(first)) {
      long beginNs = Details.begin(agent);
      Instance sample = sends.get(first);
      // In order from this rank on, so that not all senders burden the same ranks with relaying.
      Map<Integer, Stop> stops = new TreeMap<>();
      for (int i = first; i < sends.size(); i++) {
        Instance send = sends.get(i);
        int rank = ranks.get(i);
        if (send.inlet.codec.equals(sample.inlet.codec)) {
          done.set(i);
          Stop stop =
              stops.computeIfAbsent(
                  Math.floorMod(rank - graph.rank, graph.ranks),
                  distance -> new Stop(rank, send.edge, new WireWriter()));
          writeTarget(send, stop.targets());
        }
      }
      ValueEncoder value = agent.encoder();
      encode(agent, sample, value);
      spread(agent, List.copyOf(stops.values()), value, sample.source0);
      Details.end(agent, Detail.BROADCAST, sample.node, beginNs, stops.size());
    }
  }

  /** Splits the stops among a few of themselves, which each serve a share. Empties the value. */
  void spread(Agent agent, List<Stop> stops, WireWriter value, long cause) {
    int shares = Math.min(FAN_OUT, stops.size());
    for (int share = 0; share < shares; share++) {
      List<Stop> route =
          stops.subList(share * stops.size() / shares, (share + 1) * stops.size() / shares);
      int edge = graph.traceIdOfEdge(route.get(0).edge());
      Message message = agent.work(MessageKind.BROADCAST, graph.channel, edge, cause);
      WireWriter head = message.head();
      head.writeVarint(route.size());
      for (Stop stop : route) {
        head.writeVarint(stop.rank());
        head.writeVarint(stop.edge());
        head.writeVarint(stop.targets().size());
        head.append(stop.targets());
      }
      messenger.sendMsg(agent, route.get(0).rank(), message.body(value));
    }
    value.reset();
  }

  private static void writeTarget(Instance send, WireWriter out) {
    out.writeVarint(send.inlet.id);
    out.writeSignedVarint(send.slot);
    send.node.keyType.write(send.key, send.bits, out);
  }

  private static void encode(Agent agent, Instance send, ValueEncoder out) {
    long beginNs = Details.begin(agent);
    long before = out.size();
    try {
      send.inlet.codecFor(send.slot).encode(send.carried(), out);
    } catch (RuntimeException | Error e) {
      out.reset();
      throw Fault.inCallback("codec encoding '" + send.inlet.name + "'", send, e);
    }
    Details.end(agent, Detail.ENCODE, send.node, beginNs, out.size() - before);
  }
}
