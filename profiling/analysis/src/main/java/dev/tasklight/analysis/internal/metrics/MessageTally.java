package dev.tasklight.analysis.internal.metrics;

import dev.tasklight.analysis.internal.graph.ExecutedGraph;
import dev.tasklight.analysis.internal.graph.NodeKind;
import dev.tasklight.analysis.internal.model.Distribution;
import dev.tasklight.analysis.internal.model.Messages;
import dev.tasklight.analysis.internal.model.Messages.ControlTraffic;
import dev.tasklight.analysis.internal.model.Messages.EdgeTraffic;
import dev.tasklight.trace.MessageKind;
import dev.tasklight.trace.Trace;
import dev.tasklight.trace.TraceVisitor;
import dev.tasklight.trace.TracedEdge;
import dev.tasklight.trace.TracedThread;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Adds up messages: control traffic as it streams by, and work messages from the graph. */
public final class MessageTally implements TraceVisitor {
  private final Map<MessageKind, ControlTraffic> control = new EnumMap<>(MessageKind.class);

  /** By the edge's index or, for messages without one, the complement of their kind's code. */
  private final Map<Integer, Edge> edges = new LinkedHashMap<>();

  private final Distribution.Builder latency = new Distribution.Builder();
  private final long[] sizes = new long[Long.SIZE];
  private final long[][] counts;
  private final long[][] bytes;

  // For each rank, the latest stretch in which some message was always on its way to it.
  private final long[] inFlightFromNs;
  private final long[] inFlightUntilNs;

  private long received;
  private long inFlightNs;
  private long exposedNs;

  private record Edge(
      String label,
      @Nullable String consumer,
      LongSummaryStatistics bytes,
      Distribution.Builder latency) {
    EdgeTraffic result() {
      return new EdgeTraffic(label, consumer, bytes.getCount(), bytes.getSum(), latency.build());
    }
  }

  public MessageTally(Trace trace) {
    int ranks = trace.ranks().size();
    counts = new long[ranks][ranks];
    bytes = new long[ranks][ranks];
    inFlightFromNs = new long[ranks];
    inFlightUntilNs = new long[ranks];
  }

  @Override
  public void messageSent(
      TracedThread thread,
      long timeNs,
      MessageKind kind,
      int peer,
      long sequence,
      long size,
      @Nullable TracedEdge edge,
      long cause) {
    if (!kind.isWork()) {
      ControlTraffic sum = control.getOrDefault(kind, new ControlTraffic(kind, 0, 0));
      control.put(kind, new ControlTraffic(kind, sum.count() + 1, sum.bytes() + size));
    }
  }

  /** Call once, after the read. */
  public Messages result(ExecutedGraph graph, Occupancy waiting) {
    graph.forEach(
        NodeKind.MESSAGE,
        message -> {
          received += graph.hasEnd(message) ? 1 : 0;
          if (graph.hasBegin(message)) {
            add(graph, message);
          }
          if (graph.isWhole(message)) {
            addFlight(graph, message, waiting);
          }
        });
    for (int rank = 0; rank < inFlightFromNs.length; rank++) {
      endFlights(graph, rank, waiting);
    }
    List<EdgeTraffic> traffic =
        edges.values().stream()
            .map(Edge::result)
            .sorted(Comparator.comparingLong(EdgeTraffic::bytes).reversed())
            .toList();
    return new Messages(
        traffic.stream().mapToLong(EdgeTraffic::count).sum(),
        received,
        traffic.stream().mapToLong(EdgeTraffic::bytes).sum(),
        counts,
        bytes,
        traffic,
        IntStream.range(0, sizes.length)
            .filter(power -> sizes[power] > 0)
            .mapToObj(power -> new Messages.SizeClass(1L << power, sizes[power]))
            .toList(),
        latency.build(),
        inFlightNs == 0 ? 1 : 1 - (double) exposedNs / inFlightNs,
        List.copyOf(control.values()));
  }

  private void add(ExecutedGraph graph, long message) {
    long size = graph.bytes(message);
    int from = graph.fromRank(message);
    int to = graph.toRank(message);
    counts[from][to]++;
    bytes[from][to] += size;
    sizes[Long.SIZE - Long.numberOfLeadingZeros(Math.max(1, size) - 1)]++;
    Edge edge = edgeOf(graph, message);
    edge.bytes().accept(size);
    if (graph.hasEnd(message)) {
      long durationNs = graph.durationNs(message);
      edge.latency().add(durationNs);
      latency.add(durationNs);
    }
  }

  private Edge edgeOf(ExecutedGraph graph, long message) {
    TracedEdge named = graph.edge(message);
    int key = named == null ? ~graph.messageKind(message).code() : named.index();
    Edge edge = edges.get(key);
    if (edge == null) {
      edge =
          new Edge(
              graph.labels().of(named, graph.messageKind(message)),
              named == null ? null : graph.labels().of(named.to()),
              new LongSummaryStatistics(),
              new Distribution.Builder());
      edges.put(key, edge);
    }
    return edge;
  }

  /** Time in which several messages are on their way to a rank counts once. */
  private void addFlight(ExecutedGraph graph, long message, Occupancy waiting) {
    int rank = graph.toRank(message);
    long sentNs = graph.beginNs(message);
    if (sentNs > inFlightUntilNs[rank]) {
      endFlights(graph, rank, waiting);
      inFlightFromNs[rank] = sentNs;
    }
    inFlightUntilNs[rank] = Math.max(inFlightUntilNs[rank], graph.endNs(message));
  }

  private void endFlights(ExecutedGraph graph, int rank, Occupancy waiting) {
    long fromNs = inFlightFromNs[rank];
    long toNs = inFlightUntilNs[rank];
    if (toNs > fromNs) {
      inFlightNs += (toNs - fromNs) * graph.trace().ranks().get(rank).workers();
      exposedNs += waiting.between(rank, fromNs, toNs);
    }
  }
}
