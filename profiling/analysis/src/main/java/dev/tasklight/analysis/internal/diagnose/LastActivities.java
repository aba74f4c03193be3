package dev.tasklight.analysis.internal.diagnose;

import dev.tasklight.analysis.internal.graph.ExecutedGraph;
import dev.tasklight.analysis.internal.model.LastActivity;
import dev.tasklight.analysis.internal.model.Wording;
import dev.tasklight.analysis.internal.window.FirstStop;
import dev.tasklight.analysis.internal.window.RunOutcome;
import dev.tasklight.analysis.internal.window.Selection;
import dev.tasklight.trace.Activity;
import dev.tasklight.trace.Ending;
import dev.tasklight.trace.Trace;
import dev.tasklight.trace.TraceVisitor;
import dev.tasklight.trace.TracedRank;
import dev.tasklight.trace.TracedRegion;
import dev.tasklight.trace.TracedThread;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** The pass that notes what was still open when a rank's trace ended. */
final class LastActivities implements TraceVisitor {
  private static final int MOST_FAILED = 5;

  private final List<List<String>> insideByRank = new ArrayList<>();

  /** The nodes of one rank's last tasks. */
  private static final class Tasks {
    private final List<Long> running = new ArrayList<>();
    private final List<Long> failed = new ArrayList<>();
    private long lastFinished = ExecutedGraph.NONE;

    void add(ExecutedGraph graph, long task) {
      Ending ending = graph.ending(task);
      if (ending == Ending.CUT_OFF) {
        running.add(task);
      } else if (ending == Ending.FAILED) {
        failed.add(task);
      } else if (ending == Ending.NORMAL
          && (lastFinished == ExecutedGraph.NONE
              || graph.endNs(task) >= graph.endNs(lastFinished))) {
        lastFinished = task;
      }
    }
  }

  LastActivities(Trace trace) {
    trace.ranks().forEach(rank -> insideByRank.add(new ArrayList<>()));
  }

  @Override
  public void activityEnd(TracedThread thread, long timeNs, Activity activity, Ending ending) {
    if (ending == Ending.CUT_OFF) {
      noteOpen(thread, Wording.word(activity).replace('_', ' '));
    }
  }

  @Override
  public void fenceEnd(TracedThread thread, long timeNs, String graph, long epoch, Ending ending) {
    if (ending == Ending.CUT_OFF) {
      noteOpen(thread, "fence of " + graph + ", epoch " + epoch);
    }
  }

  @Override
  public void regionEnd(
      TracedThread thread, long timeNs, TracedRegion region, long iteration, Ending ending) {
    if (ending == Ending.CUT_OFF) {
      boolean loop = region.kind() == TracedRegion.Kind.LOOP;
      noteOpen(
          thread,
          loop ? "iteration " + iteration + " of " + region.name() : "region " + region.name());
    }
  }

  private void noteOpen(TracedThread thread, String what) {
    insideByRank.get(thread.rank()).add(thread.name() + ": " + what);
  }

  /** Every rank of the window if anything went wrong in the job, and otherwise none. */
  List<LastActivity> result(ExecutedGraph graph) {
    Selection selection = graph.selection();
    boolean wentWrong = !RunOutcome.isFinished(selection.trace()) || graph.hasFailedTask();
    if (!wentWrong || selection.cutsEnd()) {
      return List.of();
    }
    List<Tasks> byRank = Stream.generate(Tasks::new).limit(insideByRank.size()).toList();
    graph.forEachTask(task -> byRank.get(graph.rank(task)).add(graph, task));
    List<Integer> first = FirstStop.of(selection).map(FirstStop::ranks).orElse(List.of());
    return selection.ranks().stream()
        .map(rank -> describe(graph, rank, byRank.get(rank.rank()), first.contains(rank.rank())))
        .toList();
  }

  private LastActivity describe(
      ExecutedGraph graph, TracedRank rank, Tasks tasks, boolean stoppedFirst) {

    return new LastActivity(
        rank.rank(),
        rank.state(),
        rank.endNs(),
        stoppedFirst,
        tasks.running.stream().map(graph::describe).toList(),
        tasks.failed.stream()
            .sorted(Comparator.comparingLong(graph::endNs))
            .limit(MOST_FAILED)
            .map(graph::describe)
            .toList(),
        insideByRank.get(rank.rank()),
        tasks.lastFinished == ExecutedGraph.NONE ? null : graph.describe(tasks.lastFinished));
  }
}
