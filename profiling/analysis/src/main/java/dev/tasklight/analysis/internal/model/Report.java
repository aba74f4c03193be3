package dev.tasklight.analysis.internal.model;

import dev.tasklight.trace.Note;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * All that {@code tasklight report} knows. Times are nanoseconds, and instants are on the trace's
 * clock.
 *
 * @param startNs when the first task began or, if there is none, the first region
 * @param wallNs from then until the last one ended
 * @param setup how the job ran; where ranks differ, their values are listed
 * @param finished false if the job died, failed or stuck, even outside the window
 * @param caveats what the trace or the window leaves out, in words
 * @param starvedBetweenNs the part of the workers' runtime and comm time in which they waited for a
 *     core; null if that was not measured
 * @param lastActivity empty unless the job died, failed or stuck
 */
public record Report(
    int ranks,
    int workers,
    long startNs,
    long wallNs,
    Map<String, String> setup,
    Map<String, String> metadata,
    boolean finished,
    List<String> caveats,
    List<Finding> findings,
    Wiring wiring,
    TaskTotals tasks,
    WorkerTime workerTime,
    @Nullable Long starvedBetweenNs,
    List<IdleCause> idleCauses,
    List<TemplateStats> templates,
    List<RuntimeStep> runtimeSteps,
    List<CollectiveStats> collectives,
    @Nullable Memory memory,
    LongestPath span,
    CriticalPath criticalPath,
    Messages messages,
    Balance balance,
    GcTotals gc,
    Epochs epochs,
    List<LoopStats> loops,
    List<RegionStats> regions,
    List<CounterStats> counters,
    List<Note> notes,
    List<LastActivity> lastActivity) {

  /** No list of tasks, steps, epochs or iterations is longer. A count beside it gives them all. */
  public static final int MOST_LISTED = 10_000;

  /** All tasks, those that a window or a crash cut included. */
  public record TaskTotals(long count, long totalNs, long dependencies) {}

  /** The pauses of all ranks. In {@code workerNs} each counts once for every worker it stopped. */
  public record GcTotals(long pauses, long totalNs, long longestNs, long workerNs) {}
}
