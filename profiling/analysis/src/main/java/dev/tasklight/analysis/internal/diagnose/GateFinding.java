package dev.tasklight.analysis.internal.diagnose;

import dev.tasklight.analysis.internal.graph.ExecutedGraph;
import dev.tasklight.analysis.internal.graph.NodeKind;
import dev.tasklight.analysis.internal.model.Finding.Kind;
import dev.tasklight.analysis.internal.model.IdleCause.Cause;
import dev.tasklight.trace.internal.support.Units;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.Map;
import java.util.Queue;

/** The finding that a gate or a limit held a template's tasks back, and which of the two it was. */
final class GateFinding {
  private final Diagnosis run;
  private final ExecutedGraph graph;
  private final String label;
  private final Map<Integer, Queue<Long>> runningEndsByRank = new HashMap<>();
  private boolean byGate;
  private boolean byLimit;
  private int mostAtOnce;

  GateFinding(Diagnosis run, String label) {
    this.run = run;
    this.label = label;
    graph = run.graph;
  }

  void add(double share, FreeCores cores) {
    int template = run.templateWithMost(each -> run.label(each).equals(label) ? 1 : 0).index();
    graph.forEachTask(
        task -> {
          if (graph.template(task).index() == template) {
            noteWhatHeld(task);
            countRunning(task);
          }
        });
    String holder = "A gate or a limit";
    String evidence = "Those tasks had all their inputs.";
    String advice = "Release steps earlier, or raise the limit.";
    if (byLimit && !byGate) {
      holder = "A limit";
      evidence += " No rank ran more than " + Units.count(mostAtOnce) + " of them at once.";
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

  private void countRunning(long task) {
    Queue<Long> ends =
        runningEndsByRank.computeIfAbsent(graph.rank(task), fresh -> new ArrayDeque<>());
    ends.removeIf(endNs -> endNs <= graph.beginNs(task));
    ends.add(graph.endNs(task));
    mostAtOnce = Math.max(mostAtOnce, ends.size());
  }
}
