package dev.tasklight.analysis.internal.metrics;

import dev.tasklight.analysis.internal.graph.Dependencies;
import dev.tasklight.analysis.internal.graph.ExecutedGraph;
import dev.tasklight.analysis.internal.graph.NodeKind;
import dev.tasklight.analysis.internal.model.Wiring;
import dev.tasklight.analysis.internal.store.Longs;
import dev.tasklight.analysis.internal.window.RunOutcome;
import dev.tasklight.trace.NoteKind;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Finds the parts of a graph that were never used, and the keys that ran more than once. */
public final class WiringTally {
  private record Link(int from, int to, int input) {}

  private final ExecutedGraph graph;
  private final Set<Link> used = new HashSet<>();

  private WiringTally(ExecutedGraph graph) {
    this.graph = graph;
  }

  public static Wiring of(ExecutedGraph graph, List<Wiring.DroppedSends> dropped) {
    WiringTally tally = new WiringTally(graph);
    // Only a whole trace of a job that dropped no task can show that something never happened.
    boolean whole =
        graph.selection().isWhole()
            && graph.isComplete()
            && RunOutcome.isFinished(graph.trace())
            && graph.trace().notes().stream().noneMatch(note -> note.kind() == NoteKind.CANCEL);
    return new Wiring(
        whole ? tally.unusedTemplates() : List.of(),
        whole ? tally.unusedEdges() : List.of(),
        dropped,
        // A fence may have fallen into a hole, and two epochs would then look like one.
        graph.hasHoles() ? List.of() : tally.rerunKeys());
  }

  /** A sink has no tasks, so it is never listed. */
  private List<String> unusedTemplates() {
    return graph.trace().templates().stream()
        .filter(template -> !template.sink() && graph.taskCount(template) == 0)
        .map(graph.labels()::of)
        .toList();
  }

  private List<String> unusedEdges() {
    graph.forEachTask(this::noteInputs);
    return graph.trace().edges().stream()
        .filter(edge -> edge.input() >= 0 && !edge.to().sink())
        .filter(
            edge -> !used.contains(new Link(edge.from().index(), edge.to().index(), edge.input())))
        .map(graph.labels()::of)
        .distinct()
        .toList();
  }

  /** Follows a reduction through all its steps, since an edge may carry nothing but its count. */
  private void noteInputs(long task) {
    for (long input = graph.firstInput(task); input < graph.inputsEnd(task); input++) {
      long node = graph.inputNode(input);
      while (node != ExecutedGraph.NONE && graph.kind(node) == NodeKind.FOLD) {
        node = noteStep(node, task, graph.inputPosition(input));
      }
      if (node != ExecutedGraph.NONE) {
        note(node, task, graph.inputPosition(input));
      }
    }
  }

  /** Returns the reduction's step before this one, if it has one. */
  private long noteStep(long fold, long task, int position) {
    long before = ExecutedGraph.NONE;
    for (long input = graph.firstInput(fold); input < graph.inputsEnd(fold); input++) {
      long node = graph.inputNode(input);
      if (graph.kind(node) == NodeKind.FOLD) {
        before = node;
      } else {
        note(node, task, position);
      }
    }
    return before;
  }

  private void note(long source, long task, int position) {
    long producer = Dependencies.producer(graph, source);
    if (producer != ExecutedGraph.NONE) {
      used.add(new Link(graph.template(producer).index(), graph.template(task).index(), position));
    }
  }

  private List<Wiring.RerunKeys> rerunKeys() {
    Map<String, Wiring.RerunKeys> reruns = new LinkedHashMap<>();
    long[] epochs = new long[graph.graphCount()];
    long tasks = graph.trace().templates().stream().mapToLong(graph::taskCount).sum();
    try (Longs seen = new Longs(graph.scratch(), tasks + tasks / 2 + 1)) {
      for (long node = 0; node < graph.size(); node++) {
        if (graph.kind(node) == NodeKind.BARRIER) {
          epochs[graph.graphOf(node)]++;
        } else if (graph.isTask(node)
            && !addTo(seen, fingerprint(node, epochs[graph.graphOf(node)]))
            && !isCut(node)) {
          String label = graph.labels().of(graph.template(node));
          reruns.merge(
              label,
              new Wiring.RerunKeys(label, 1, graph.key(node)),
              (first, next) -> new Wiring.RerunKeys(label, first.count() + 1, first.key()));
        }
      }
    }
    return List.copyOf(reruns.values());
  }

  /** The trace keeps only the start of a long key, which several keys may share. */
  private boolean isCut(long task) {
    return graph.key(task).toString().contains("\u2026");
  }

  /** A 64-bit hash of the task's template, epoch and key. It is never 0. */
  private long fingerprint(long task, long epoch) {
    long hash = mix(epoch << 24 | graph.template(task).index());
    for (byte each : graph.encodedKey(task)) {
      hash = mix(hash + each);
    }
    return hash == 0 ? 1 : hash;
  }

  private static long mix(long value) {
    long product = (value + 1) * 0x9E3779B97F4A7C15L;
    return product ^ (product >>> 29);
  }

  /** Adds to a hash set with linear probing, and returns whether the value is new. */
  private static boolean addTo(Longs set, long value) {
    long slot = Math.floorMod(value, set.size());
    while (set.get(slot) != 0 && set.get(slot) != value) {
      slot = (slot + 1) % set.size();
    }
    boolean isNew = set.get(slot) == 0;
    set.set(slot, value);
    return isNew;
  }
}
