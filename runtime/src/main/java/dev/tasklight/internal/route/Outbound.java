package dev.tasklight.internal.route;

import dev.tasklight.comm.internal.message.Channel;
import dev.tasklight.comm.internal.message.Message;
import dev.tasklight.comm.internal.message.Messenger;
import dev.tasklight.comm.internal.wire.WireWriter;
import dev.tasklight.internal.codec.ValueEncoder;
import dev.tasklight.internal.key.KeyType;
import dev.tasklight.internal.schedule.ThreadContext;
import dev.tasklight.internal.task.Activation;
import dev.tasklight.internal.task.DetailTimer;
import dev.tasklight.internal.task.Fault;
import dev.tasklight.internal.task.Slot;
import dev.tasklight.internal.task.Topology;
import dev.tasklight.profile.internal.measure.StepTimer;
import dev.tasklight.trace.Detail;
import dev.tasklight.trace.MessageKind;
import dev.tasklight.trace.Step;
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
public final class Outbound {
  /** The most copies of one broadcast that a rank sends. */
  private static final int FAN_OUT = 4;

  /** A rank that a broadcast visits, and what it delivers there. */
  record Stop(int rank, int edge, WireWriter targets) {}

  private final Topology topology;
  private final Channel channel;
  private final Messenger messenger;

  public Outbound(Topology topology, Channel channel, Messenger messenger) {
    this.topology = topology;
    this.channel = channel;
    this.messenger = messenger;
  }

  void send(ThreadContext context, int rank, Activation send) {
    send(context, send.slot == Slot.EXPECT ? MessageKind.EXPECT : MessageKind.VALUE, rank, send);
  }

  public void send(ThreadContext context, MessageKind kind, int rank, Activation send) {
    Message message = context.work(kind, channel, topology.traceIdOfEdge(send.edge), send.source0);
    ValueEncoder out = context.encoder();
    writeTarget(send, out);
    if (kind != MessageKind.PULL_REQUEST) {
      encode(context, send, out);
    }
    messenger.sendMsg(context, rank, message.body(out));
    out.reset(); // Or a large value's bytes would stay until this thread sends again.
  }

  /** Sends one object to the given ranks: encoded once for each codec, and once to each rank. */
  void sendAll(ThreadContext context, List<Activation> sends, List<Integer> ranks) {
    if (sends.size() == 1) {
      send(context, ranks.get(0), sends.get(0));
      return;
    }
    BitSet done = new BitSet();
    for (int first = 0; first < sends.size(); first = done.nextClearBit(first)) {
      long beginNs = DetailTimer.begin(context);
      Activation sample = sends.get(first);
      // In order from this rank on, so that not all senders burden the same ranks with relaying.
      Map<Integer, Stop> stops = new TreeMap<>();
      for (int i = first; i < sends.size(); i++) {
        Activation send = sends.get(i);
        int rank = ranks.get(i);
        if (send.inlet.codec.equals(sample.inlet.codec)) {
          done.set(i);
          Stop stop =
              stops.computeIfAbsent(
                  Math.floorMod(rank - messenger.rank(), messenger.ranks()),
                  distance -> new Stop(rank, send.edge, new WireWriter()));
          writeTarget(send, stop.targets());
        }
      }
      ValueEncoder value = context.encoder();
      encode(context, sample, value);
      spread(context, List.copyOf(stops.values()), value, sample.source0);
      DetailTimer.end(context, Detail.BROADCAST, sample.template, beginNs, stops.size());
    }
  }

  /**
   * Divides the stops into a few shares, and sends the value to the first rank of each share, which
   * relays it to the rest. Afterwards the value's writer is empty.
   */
  void spread(ThreadContext context, List<Stop> stops, WireWriter value, long cause) {
    int shares = Math.min(FAN_OUT, stops.size());
    for (int share = 0; share < shares; share++) {
      List<Stop> route =
          stops.subList(share * stops.size() / shares, (share + 1) * stops.size() / shares);
      int edge = topology.traceIdOfEdge(route.get(0).edge());
      Message message = context.work(MessageKind.BROADCAST, channel, edge, cause);
      WireWriter head = message.head();
      head.writeVarint(route.size());
      for (Stop stop : route) {
        head.writeVarint(stop.rank());
        head.writeVarint(stop.edge());
        head.writeVarint(stop.targets().size());
        head.append(stop.targets());
      }
      messenger.sendMsg(context, route.get(0).rank(), message.body(value));
    }
    value.reset();
  }

  private static void writeTarget(Activation send, WireWriter out) {
    out.writeVarint(send.inlet.id);
    out.writeSignedVarint(send.slot);
    KeyType keyType = send.template.keyType;
    if (keyType.isUnboxed()) {
      out.writeSignedVarint(send.bits);
    } else {
      keyType.write(send.key, send.bits, out);
    }
  }

  private static void encode(ThreadContext context, Activation send, ValueEncoder out) {
    long beginNs = DetailTimer.begin(context);
    long before = out.size();
    StepTimer timer = send.inlet.begin(Step.ENCODE, context);
    // While tracing, arrays are copied here and now, so that the timer covers all of the encoding.
    if (send.inlet.isMutable() && !context.recorder.isRecording()) {
      out.prepareToStream(send.inlet.mutability);
    }
    try {
      send.inlet.codecFor(send.slot).encode(send.carried(), out);
    } catch (RuntimeException | Error e) {
      out.reset();
      throw Fault.inCallback("codec encoding '" + send.inlet.name + "'", send, e);
    }
    timer.end(out.size() - before);
    DetailTimer.end(context, Detail.ENCODE, send.template, beginNs, out.size() - before);
  }
}
