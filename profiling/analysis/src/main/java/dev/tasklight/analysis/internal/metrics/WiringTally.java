package dev.tasklight.analysis.internal.metrics;

import dev.tasklight.analysis.internal.graph.Dependencies;
import dev.tasklight.analysis.internal.graph.ExecutedGraph;
import dev.tasklight.analysis.internal.graph.NodeBatch;
import dev.tasklight.analysis.internal.graph.NodeBatch.Column;
import dev.tasklight.analysis.internal.graph.NodeKind;
import dev.tasklight.analysis.internal.model.Wiring;
import dev.tasklight.analysis.internal.store.Fingerprints;
import dev.tasklight.analysis.internal.window.RunOutcome;
import dev.tasklight.trace.NoteKind;
import dev.tasklight.trace.TracedEdge;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Finds the parts of a graph that were never used, and the keys that ran more than once. */
public final class WiringTally {
  private record Link(int from, int to, int input) {
    static Link of(TracedEdge edge) {
      return new Link(edge.from().index(), edge.to().index(), edge.input());
    }
  }

  private final ExecutedGraph graph;
  private final Set<Link> unused = new HashSet<>();

  /** For each template, how many of those lead to it. */
  private final int[] unusedInto;

  private WiringTally(ExecutedGraph graph) {
    this.graph = graph;
    unusedInto = new int[graph.trace().templates().size()];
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
    List<TracedEdge> edges =
        graph.trace().edges().stream()
            .filter(edge -> edge.input() >= 0 && !edge.to().sink())
            .toList();
    edges.forEach(this::expect);
    graph.forEachBatch(this::noteInputs);
    return edges.stream()
        .filter(edge -> unused.contains(Link.of(edge)))
        .map(graph.labels()::of)
        .distinct()
        .toList();
  }

  private void expect(TracedEdge edge) {
    if (unused.add(Link.of(edge))) {
      unusedInto[edge.to().index()]++;
    }
  }

  /** Most runs have used every edge after their first few tasks. */
  private void noteInputs(NodeBatch batch) {
    for (int at = 0; at < batch.size() && !unused.isEmpty(); at++) {
      if (batch.isTask(at) && unusedInto[batch.template(at)] > 0) {
        noteInputs(batch.node(at));
      }
    }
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
    int to = graph.template(task).index();
    if (producer != ExecutedGraph.NONE
        && unused.remove(new Link(graph.template(producer).index(), to, position))) {
      unusedInto[to]--;
    }
  }

  private List<Wiring.RerunKeys> rerunKeys() {
    Map<String, Wiring.RerunKeys> reruns = new LinkedHashMap<>();
    long tasks = graph.trace().templates().stream().mapToLong(graph::taskCount).sum();
    Fingerprints.forEachRepeat(
        graph.scratch(),
        tasks,
        this::fingerprintTasks,
        task -> {
          if (!isCut(task)) {
            String label = graph.labels().of(graph.template(task));
            reruns.merge(
                label,
                new Wiring.RerunKeys(label, 1, graph.key(task)),
                (first, next) -> new Wiring.RerunKeys(label, first.count() + 1, first.key()));
          }
        });
    return List.copyOf(reruns.values());
  }

  /** The trace keeps only the start of a long key, which several keys may share. */
  private boolean isCut(long task) {
    return graph.key(task).toString().contains("\u2026");
  }

  /** Gives each task with a 64-bit hash of its template, epoch and key. */
  private void fingerprintTasks(Fingerprints.Sink sink) {
    long[] epochs = new long[graph.graphCount()];
    long[] tasks = new long[NodeBatch.MOST_NODES];
    long[] hashes = new long[NodeBatch.MOST_NODES];
    graph.forEachBatch(
        batch -> sink.accept(tasks, hashes, fingerprint(batch, epochs, tasks, hashes)),
        Column.KEYS);
  }

  /** Returns the number of tasks in the batch. */
  private static int fingerprint(NodeBatch batch, long[] epochs, long[] tasks, long[] hashes) {
    int count = 0;
    for (int at = 0; at < batch.size(); at++) {
      if (batch.isTask(at)) {
        long group = Fingerprints.mix(epochs[batch.graphOf(at)] << 24 | batch.template(at));
        tasks[count] = batch.node(at);
        hashes[count++] = Fingerprints.mix(group + batch.keyHash(at));
      } else if (batch.kind(at) == NodeKind.BARRIER) {
        epochs[batch.graphOf(at)]++;
      }
    }
    return count;
  }
}
