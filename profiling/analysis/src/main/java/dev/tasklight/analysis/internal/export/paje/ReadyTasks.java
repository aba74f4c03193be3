package dev.tasklight.analysis.internal.export.paje;

import dev.tasklight.analysis.internal.graph.ExecutedGraph;
import dev.tasklight.analysis.internal.store.Longs;
import java.io.IOException;
import java.util.Comparator;
import java.util.PriorityQueue;

/** How many tasks each rank had ready and not yet begun, as time advances. */
final class ReadyTasks {
  /** Takes a rank's new count. */
  @FunctionalInterface
  interface Sink {
    void accept(int rank, long timeNs, long count) throws IOException;
  }

  private record Arrival(long readyNs, long task) {}

  private final ExecutedGraph graph;
  private final Sink sink;
  private final Longs latestFirst;
  private final long[] counts;
  private long remaining;

  ReadyTasks(ExecutedGraph graph, Sink sink) {
    this.graph = graph;
    this.sink = sink;
    counts = new long[graph.trace().ranks().size()];
    latestFirst = new Longs(graph.scratch());
    // Sorts the tasks by when they were ready. Nodes are in order of their begin, and a task is
    // ready before it begins, so a heap that walks backwards holds only those waiting at one time.
    PriorityQueue<Arrival> waiting =
        new PriorityQueue<>(Comparator.comparingLong(Arrival::readyNs).reversed());
    for (long node = graph.size() - 1; node >= 0; node--) {
      if (graph.isTask(node)) {
        settle(waiting, graph.beginNs(node));
        waiting.add(new Arrival(graph.readyNs(node), node));
      }
    }
    settle(waiting, Long.MIN_VALUE);
    remaining = latestFirst.size();
  }

  private void settle(PriorityQueue<Arrival> waiting, long sinceNs) {
    while (!waiting.isEmpty() && waiting.element().readyNs() >= sinceNs) {
      latestFirst.add(waiting.remove().task());
    }
  }

  void advanceTo(long timeNs) throws IOException {
    while (remaining > 0 && graph.readyNs(latestFirst.get(remaining - 1)) <= timeNs) {
      long task = latestFirst.get(--remaining);
      sink.accept(graph.rank(task), graph.readyNs(task), ++counts[graph.rank(task)]);
    }
  }

  void begin(long task) throws IOException {
    advanceTo(graph.beginNs(task));
    sink.accept(graph.rank(task), graph.beginNs(task), --counts[graph.rank(task)]);
  }
}
