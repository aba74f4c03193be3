package dev.tasklight.analysis.internal.report;

import dev.tasklight.analysis.internal.graph.ExecutedGraph;
import dev.tasklight.analysis.internal.select.Fate;
import dev.tasklight.analysis.internal.text.Text;
import dev.tasklight.trace.Activity;
import dev.tasklight.trace.Ending;
import dev.tasklight.trace.Sources;
import dev.tasklight.trace.Trace;
import dev.tasklight.trace.TraceVisitor;
import dev.tasklight.trace.TracedRank;
import dev.tasklight.trace.TracedRegion;
import dev.tasklight.trace.TracedTask;
import dev.tasklight.trace.TracedThread;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** The pass that notes what was still open when a rank's trace ended. */
final class LastActivities implements TraceVisitor {
  private static final int MOST_FAILED = 5;

  private final List<Rank> ranks = new ArrayList<>();

  /** Tasks are kept as their sources, to be found in the graph. */
  private static final class Rank {
    private final List<Long> running = new ArrayList<>();
    private final List<Long> failed = new ArrayList<>();
    private final List<String> inside = new ArrayList<>();
    private long lastFinished = Sources.NONE;
  }

  LastActivities(Trace trace) {
    trace.ranks().forEach(rank -> ranks.add(new Rank()));
  }

  @Override
  public void taskEnd(TracedThread thread, long timeNs, TracedTask task, Ending ending) {
    Rank rank = ranks.get(thread.rank());
    if (ending == Ending.NORMAL) {
      rank.lastFinished = task.id();
    } else if (ending == Ending.CUT_OFF) {
      rank.running.add(task.id());
    } else if (ending == Ending.FAILED && rank.failed.size() < MOST_FAILED) {
      rank.failed.add(task.id());
    }
  }

  @Override
  public void activityEnd(TracedThread thread, long timeNs, Activity activity, Ending ending) {
    if (ending == Ending.CUT_OFF) {
      note(thread, Text.word(activity).replace('_', ' '));
    }
  }

  @Override
  public void fenceEnd(TracedThread thread, long timeNs, String graph, long epoch, Ending ending) {
    if (ending == Ending.CUT_OFF) {
      note(thread, "fence of " + graph + ", epoch " + epoch);
    }
  }

  @Override
  public void regionEnd(
      TracedThread thread, long timeNs, TracedRegion region, long iteration, Ending ending) {
    if (ending == Ending.CUT_OFF) {
      boolean loop = region.kind() == TracedRegion.Kind.LOOP;
      note(
          thread,
          loop ? "iteration " + iteration + " of " + region.name() : "region " + region.name());
    }
  }

  private void note(TracedThread thread, String what) {
    ranks.get(thread.rank()).inside.add(thread.name() + ": " + what);
  }

  /** Every rank of the window if anything went wrong in the job, and otherwise none. */
  List<LastActivity> result(ExecutedGraph graph) {
    boolean wentWrong =
        !Fate.isFinished(graph.selection().trace())
            || ranks.stream().anyMatch(rank -> !rank.failed.isEmpty());
    if (!wentWrong || graph.selection().cutsEnd()) {
      return List.of();
    }
    return graph.selection().ranks().stream().map(rank -> describe(graph, rank)).toList();
  }

  private LastActivity describe(ExecutedGraph graph, TracedRank traced) {
    Rank rank = ranks.get(traced.rank());
    Function<Long, TaskRef> find = source -> TaskRef.of(graph, graph.find(traced.rank(), source));
    return new LastActivity(
        traced.rank(),
        traced.state(),
        traced.endNs(),
        rank.running.stream().map(find).toList(),
        rank.failed.stream().map(find).toList(),
        rank.inside,
        rank.lastFinished == Sources.NONE ? null : find.apply(rank.lastFinished));
  }
}
