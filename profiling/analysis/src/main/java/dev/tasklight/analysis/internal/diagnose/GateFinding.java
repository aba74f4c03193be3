package dev.tasklight.analysis.internal.diagnose;

import dev.tasklight.analysis.internal.graph.ExecutedGraph;
import dev.tasklight.analysis.internal.graph.NodeKind;
import dev.tasklight.analysis.internal.model.Finding.Kind;
import dev.tasklight.analysis.internal.model.IdleCause.Cause;
import dev.tasklight.analysis.internal.store.Longs;
import dev.tasklight.trace.internal.support.Units;
import java.util.HashMap;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Queue;

/** The finding that a gate or a limit held a template's tasks back, and which of the two it was. */
final class GateFinding {
  private final Diagnosis run;
  private final ExecutedGraph graph;
  private final String label;
  private final Map<Integer, Queue<Long>> openEndsByRank = new HashMap<>();
  private boolean byGate;
  private boolean byLimit;
  private boolean asynchronous;
  private int mostAtOnce;

  GateFinding(Diagnosis run, String label) {
    this.run = run;
    this.label = label;
    graph = run.graph;
  }

  void add(double share, FreeCores cores) {
    int template = run.templateWithMost(each -> run.label(each).equals(label) ? 1 : 0).index();
    try (Longs closedNs = new Longs(graph.scratch())) {
      noteWhenTasksClosed(template, closedNs);
      graph.forEachTask(
          task -> {
            if (graph.template(task).index() == template) {
              noteWhatHeld(task);
              countOpen(task, closedNs.get(task));
            }
          });
    }
    String holder = "A gate or a limit";
    String evidence = "Those tasks had all their inputs.";
    String advice = "Release steps earlier, or raise the limit.";
    if (byLimit && !byGate) {
      holder = "A limit";
      evidence +=
          String.format(
              asynchronous
                  ? " No rank had more than %s of them open at once, in a body or waiting for a stage."
                  : " No rank ran more than %s of them at once.",
              Units.count(mostAtOnce));
      advice = "Raise the 'limit' of " + label + ", if more of its tasks can safely run at once.";
    } else if (byGate && !byLimit) {
      holder = "A gate";
      advice = "Release its steps earlier.";
    }
    run.draft(Kind.GATE, cores.saving(share))
        .weighing(share)
        .about(label, null)
        .add(
            String.format(
                "%s holds tasks of %s back while workers are idle, for %s in all.",
                holder, label, Units.time(run.idleNs(Cause.GATE))),
            evidence + cores.remark(share),
            advice);
  }

  /** A gate lets a task go by a release, and a limit by the end of another task. */
  private void noteWhatHeld(long task) {
    long last = graph.lastInput(task, true);
    if (last != graph.lastInput(task, false)) {
      byGate |= graph.kind(last) == NodeKind.RELEASE;
      byLimit |= graph.taskOf(last) != ExecutedGraph.NONE && graph.kind(last) != NodeKind.RELEASE;
    }
  }

  /** A limit counts an asynchronous task until its last wait ends, long after its body. */
  private void noteWhenTasksClosed(int template, Longs closedNs) {
    for (long node = 0; node < graph.size(); node++) {
      closedNs.add(graph.endNs(node));
      long task = graph.taskOf(node);
      if (graph.kind(node) == NodeKind.AWAIT && graph.template(task).index() == template) {
        asynchronous = true;
        closedNs.set(task, graph.endNs(node));
      }
    }
  }

  private void countOpen(long task, long closedNs) {
    Queue<Long> ends =
        openEndsByRank.computeIfAbsent(graph.rank(task), fresh -> new PriorityQueue<>());
    while (!ends.isEmpty() && ends.element() <= graph.beginNs(task)) {
      ends.remove();
    }
    ends.add(closedNs);
    mostAtOnce = Math.max(mostAtOnce, ends.size());
  }
}
