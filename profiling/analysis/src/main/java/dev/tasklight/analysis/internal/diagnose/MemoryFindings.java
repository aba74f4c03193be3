package dev.tasklight.analysis.internal.diagnose;

import dev.tasklight.analysis.internal.graph.Labels;
import dev.tasklight.analysis.internal.metrics.CoreGroup;
import dev.tasklight.analysis.internal.metrics.ProcessTally;
import dev.tasklight.analysis.internal.model.Finding.Kind;
import dev.tasklight.analysis.internal.model.IdleCause.Cause;
import dev.tasklight.analysis.internal.model.Report;
import dev.tasklight.trace.Measurement;
import dev.tasklight.trace.TracedTemplate;
import dev.tasklight.trace.internal.support.Units;
import java.util.Comparator;

/** The findings on the heap: what fills it, and what collecting it costs. */
final class MemoryFindings {
  /** A backlog of this much of the heap puts the job at risk, and comes before any loss of time. */
  private static final double RISKY_SHARE = 0.20;

  private final Diagnosis run;

  MemoryFindings(Diagnosis run) {
    this.run = run;
  }

  void backlog() {
    run.process.peaks().stream()
        .max(Comparator.comparingDouble(this::heapShare))
        .ifPresent(this::backlog);
  }

  private void backlog(ProcessTally.Peak peak) {
    Measurement.Backlog held = peak.backlog();
    String template = run.label(held.template());
    String input = Labels.inputOf(held.template(), held.input());
    double share = heapShare(peak);
    run.draft(Kind.BACKLOG, share)
        .weighing(share >= RISKY_SHARE ? 1 + share : share)
        .about(template, input)
        .onRank(peak.rank())
        .add(
            String.format(
                "Tasks of %s pile up on rank %s: their values%s held %s, which is %s of the heap.",
                template,
                peak.rank(),
                input == null ? "" : ", mostly of '" + input + "',",
                Units.bytes(held.bytes()),
                Units.percent(share, 1)),
            String.format(
                "At that peak %s were ready, and %s waited for an input or a gate.",
                Units.count(held.ready()), Units.count(held.waiting())),
            held.ready() >= held.waiting()
                ? "Give "
                    + template
                    + " more workers or a higher priority than its producers, or hold the producers back with a gate."
                : "Produce the inputs of each task close together in time, with priorities or a gate.");
  }

  private double heapShare(ProcessTally.Peak peak) {
    long heap = CoreGroup.setting(run.graph.trace().ranks().get(peak.rank()), "max_heap");
    return heap == 0 ? 0 : (double) peak.backlog().bytes() / heap;
  }

  void collections() {
    Report.GcTotals gc = run.report.gc();
    // Idle time on the paused rank is in both terms, so the sum is capped at the most that the
    // pauses could have cost.
    long lostNs =
        Math.min(gc.workerNs() + run.idleNs(Cause.GC), gc.totalNs() * run.report.workers());
    TracedTemplate most =
        run.templateWithMost(template -> run.bodies.of(template).allocatedBytes());
    long bytes = run.bodies.of(most).allocatedBytes();
    run.draft(Kind.GC, run.share(lostNs))
        .about(bytes == 0 ? null : run.label(most), null)
        .add(
            String.format(
                "Garbage collection stops the job: %s took %s, and the longest %s.",
                Units.count(gc.pauses(), "pause"),
                Units.time(gc.totalNs()),
                Units.time(gc.longestNs())),
            bytes == 0
                ? "The trace shows no allocation in tasks."
                : String.format(
                    "Tasks allocated %s, and %s of that in %s.",
                    Units.bytes(run.bodies.total().allocatedBytes()),
                    Units.bytes(bytes),
                    run.label(most)),
            "Allocate less in tasks (a 'takes' input can be changed in place), or give the JVM more heap with -Xmx.");
  }
}
