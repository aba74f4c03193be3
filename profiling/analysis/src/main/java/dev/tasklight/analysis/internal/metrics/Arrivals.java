package dev.tasklight.analysis.internal.metrics;

import dev.tasklight.analysis.internal.graph.ExecutedGraph;
import dev.tasklight.analysis.internal.graph.NodeBatch;
import dev.tasklight.analysis.internal.graph.NodeKind;
import dev.tasklight.analysis.internal.store.Longs;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * When tasks had their inputs, before any gate or limit held them back. Ask once for each task, in
 * the order of the nodes.
 *
 * <p>An invoked task that a gate held, or a limit in format version 1, names what released it and
 * no longer its seed. So it takes the oldest invocation of its template on its rank that no other
 * task names. That is exact for the sum of the delays, and for each of them if held tasks start in
 * the order of their invocation.
 */
final class Arrivals implements AutoCloseable {
  private static final long NAMED = -1;

  private final ExecutedGraph graph;

  /** For each place, the first of its invocations that is still free. */
  private final Map<Place, Long> oldest = new HashMap<>();

  /** For an invocation: {@link #NAMED}, or one more than the next free one of its place. */
  private @Nullable Longs next;

  Arrivals(ExecutedGraph graph) {
    this.graph = graph;
  }

  long ofTask(NodeBatch batch, int at) {
    long latestNs = Long.MIN_VALUE;
    int first = batch.firstInput(at);
    int end = batch.inputsEnd(at);
    for (int input = first; input < end; input++) {
      if (batch.inputPosition(input) != ExecutedGraph.ORDER_ONLY) {
        latestNs = Math.max(latestNs, graph.endNs(batch.inputNode(input)));
      }
    }
    if (latestNs == Long.MIN_VALUE) {
      latestNs = first == end ? batch.beginNs(at) : invokedNs(batch.node(at));
    }
    return Math.min(latestNs, batch.beginNs(at));
  }

  private long invokedNs(long task) {
    if (next == null) {
      next = linkFreeInvocations();
    }
    Place place = Place.of(graph, task);
    long invocation = oldest.getOrDefault(place, ExecutedGraph.NONE);
    if (invocation == ExecutedGraph.NONE) {
      return graph.readyNs(task);
    }
    oldest.put(place, next.get(invocation) - 1);
    return graph.endNs(invocation);
  }

  private Longs linkFreeInvocations() {
    Longs links = new Longs(graph.scratch(), graph.size());
    for (long node = graph.size() - 1; node >= 0; node--) {
      Place place = links.get(node) == NAMED ? null : invokedPlace(node);
      if (place != null) {
        links.set(node, oldest.getOrDefault(place, ExecutedGraph.NONE) + 1);
        oldest.put(place, node);
      }
      for (long input = graph.firstInput(node); input < graph.inputsEnd(node); input++) {
        links.set(graph.inputNode(input), NAMED);
      }
    }
    return links;
  }

  /** Where a seed, or the message that carried one, makes a task. Null for any other node. */
  private @Nullable Place invokedPlace(long node) {
    if (graph.kind(node) == NodeKind.SEED) {
      return new Place(graph.template(node).index(), graph.rank(node));
    }
    if (graph.kind(node) != NodeKind.MESSAGE || graph.firstInput(node) == graph.inputsEnd(node)) {
      return null;
    }
    long cause = graph.inputNode(graph.firstInput(node));
    return graph.kind(cause) == NodeKind.SEED
        ? new Place(graph.template(cause).index(), graph.toRank(node))
        : null;
  }

  @Override
  public void close() {
    if (next != null) {
      next.close();
    }
  }
}
