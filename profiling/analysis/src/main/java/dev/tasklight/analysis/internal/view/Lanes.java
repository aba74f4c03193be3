package dev.tasklight.analysis.internal.view;

import dev.tasklight.analysis.internal.graph.ExecutedGraph;
import dev.tasklight.analysis.internal.graph.NodeKind;
import dev.tasklight.analysis.internal.model.Wording;
import dev.tasklight.analysis.internal.window.Selection;
import dev.tasklight.trace.ThreadRole;
import dev.tasklight.trace.TracedThread;
import java.util.Comparator;
import java.util.List;

/** Numbers the window's threads in the order of the timeline: by rank, and workers first. */
final class Lanes {
  /**
   * One thread.
   *
   * @param depths how deep its regions and fences nest
   * @param talks whether it sent, received, seeded or released anything
   */
  record Lane(int rank, String name, boolean worker, int depths, boolean talks) {}

  private final List<TracedThread> threads;
  private final int[] laneOfThread;

  Lanes(Selection selection) {
    threads =
        selection.threads().stream()
            .sorted(
                Comparator.comparingInt(TracedThread::rank)
                    .thenComparing(TracedThread::role)
                    .thenComparing(TracedThread::name, Wording.NUMBERED_NAMES))
            .toList();
    laneOfThread = new int[selection.trace().threads().size()];
    for (int lane = 0; lane < threads.size(); lane++) {
      laneOfThread[threads.get(lane).index()] = lane;
    }
  }

  int of(TracedThread thread) {
    return laneOfThread[thread.index()];
  }

  List<TracedThread> threads() {
    return threads;
  }

  List<Lane> describe(ExecutedGraph graph, Spans spans) {
    boolean[] talks = new boolean[threads.size()];
    for (long node = 0; node < graph.size(); node++) {
      talks[of(graph.thread(node))] = true;
      if (graph.kind(node) == NodeKind.MESSAGE && graph.hasEnd(node)) {
        talks[of(graph.receiver(node))] = true;
      }
    }
    int[] depths = spans.depthsByLane();
    return threads.stream()
        .map(
            thread ->
                new Lane(
                    thread.rank(),
                    thread.name(),
                    thread.role() == ThreadRole.WORKER,
                    depths[of(thread)],
                    talks[of(thread)]))
        .toList();
  }
}
