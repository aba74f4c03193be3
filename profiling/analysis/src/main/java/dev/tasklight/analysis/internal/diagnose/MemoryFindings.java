package dev.tasklight.analysis.internal.diagnose;

import dev.tasklight.analysis.internal.graph.Labels;
import dev.tasklight.analysis.internal.metrics.CoreGroup;
import dev.tasklight.analysis.internal.metrics.ProcessTally;
import dev.tasklight.analysis.internal.model.Finding.Kind;
import dev.tasklight.analysis.internal.model.IdleCause.Cause;
import dev.tasklight.analysis.internal.model.Report;
import dev.tasklight.analysis.internal.model.RuntimeStep;
import dev.tasklight.trace.Measurement;
import dev.tasklight.trace.TracedRank;
import dev.tasklight.trace.TracedTemplate;
import dev.tasklight.trace.internal.support.Units;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The findings on the heap: what fills it, and what collecting it costs. */
final class MemoryFindings {
  /** A backlog of this much of the heap puts the job at risk, and comes before any loss of time. */
  private static final double RISKY_SHARE = 0.20;

  /** Less than this does not fill even a small young generation. */
  private static final long LEAST_BYTES_PER_PAUSE = 256 * 1024;

  private final Diagnosis run;

  MemoryFindings(Diagnosis run) {
    this.run = run;
  }

  void backlog() {
    if (run.explainedBy(Kind.BACKLOG) == 0) {
      run.process.peaks().stream()
          .max(Comparator.comparingDouble(this::heapShare))
          .ifPresent(this::backlog);
    }
  }

  /** A backlog that fills its rank's budget, so that flow control stops the ranks that feed it. */
  void heldSenders() {
    Map<Integer, Long> heldNsByPeer = new TreeMap<>();
    long startNs = run.graph.startNs();
    for (TracedRank rank : run.graph.selection().ranks()) {
      run.graph.creditWaits.forEach(
          rank.rank(),
          startNs,
          startNs + run.graph.wallNs(),
          (peer, fromNs, toNs) -> heldNsByPeer.merge(peer, toNs - fromNs, Long::sum));
    }
    run.process.peaks().stream()
        .filter(peak -> heldNsByPeer.containsKey(peak.rank()) && isBusy(peak.rank()))
        .filter(peak -> peak.backlog().ready() > 0)
        .max(Comparator.comparingLong(peak -> peak.backlog().bytes()))
        .ifPresent(peak -> heldSenders(peak, heldNsByPeer.getOrDefault(peak.rank(), 0L)));
  }

  /** Senders also wait for a rank that is short of work, if the link or a codec is slow. */
  private boolean isBusy(int rank) {
    return run.report.balance().ranks().stream()
        .anyMatch(load -> load.rank() == rank && 2 * load.time().taskNs() > load.time().totalNs());
  }

  private void heldSenders(ProcessTally.Peak peak, long heldNs) {
    Measurement.Backlog held = peak.backlog();
    String template = run.label(held.template());
    String input = Labels.inputOf(held.template(), held.input());
    double lost = run.share(run.heldBackNs());
    if (lost < Diagnosis.LEAST_SHARE) {
      return;
    }
    run.draft(Kind.BACKLOG, heapShare(peak))
        .weighing(lost)
        .about(template, input)
        .onRank(peak.rank())
        .add(
            String.format(
                "Tasks of %s pile up on rank %s faster than it runs them, until flow control stops their senders. That leaves workers waiting for %s of their time.",
                template, peak.rank(), Units.percent(lost, 1)),
            String.format(
                "At the peak %s were ready, and their values%s held %s. Other ranks waited %s for it to catch up.",
                Units.count(held.ready()),
                input == null ? "" : ", mostly of '" + input + "',",
                Units.bytes(held.bytes()),
                Units.time(heldNs)),
            "Spread "
                + template
                + " over more ranks with its keymap, or make it faster. A larger TASKLIGHT_BACKLOG would only let more pile up.");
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
    return heap == 0 ? 0 : Math.min(1, (double) peak.backlog().bytes() / heap);
  }

  void collections() {
    Report.GcTotals gc = run.report.gc();
    // Idle time on the paused rank is in both terms, so the sum is capped at the most that the
    // pauses could have cost.
    long lostNs =
        Math.min(gc.workerNs() + run.idleNs(Cause.GC), gc.totalNs() * run.report.workers());
    Diagnosis.Draft draft = run.draft(Kind.GC, run.share(lostNs));
    String observed =
        String.format(
            "Garbage collection stops the job: %s took %s, and the longest %s.",
            Units.count(gc.pauses(), "pause"),
            Units.time(gc.totalNs()),
            Units.time(gc.longestNs()));
    // Copies and decoded values are mostly made between tasks, where allocation is not measured.
    List<RuntimeStep> made =
        run.report.runtimeSteps().stream()
            .filter(step -> step.kind().equals("copy") || step.kind().equals("decode"))
            .toList();
    long madeBytes = made.stream().mapToLong(RuntimeStep::bytes).sum();
    boolean measured = run.bodies.total().tasks() > 0;
    long inTasksBytes = run.bodies.total().allocatedBytes();
    if (measured && madeBytes + inTasksBytes < LEAST_BYTES_PER_PAUSE * gc.pauses()) {
      draft.add(
          observed,
          String.format(
              "Tasks and the runtime's copies of their values allocated only %s, which does not explain that.",
              Units.bytes(madeBytes + inTasksBytes)),
          "Look for calls of System.gc(), and at what the program's own threads and its collectives allocate. -Xlog:gc gives the cause of each pause.");
    } else if (measured && madeBytes > inTasksBytes) {
      blameValues(
          draft,
          observed,
          Collections.max(made, Comparator.comparingLong(RuntimeStep::bytes)),
          madeBytes);
    } else {
      blameTasks(draft, observed);
    }
  }

  private void blameValues(
      Diagnosis.Draft draft, String observed, RuntimeStep most, long madeBytes) {
    draft
        .about(most.template(), most.input())
        .add(
            observed,
            String.format(
                "The runtime copied or decoded %s of values, and %s of that for %s. Tasks allocated %s.",
                Units.bytes(madeBytes),
                Units.bytes(most.bytes()),
                most.subject(),
                Units.bytes(run.bodies.total().allocatedBytes())),
            (most.kind().equals("copy")
                    ? "Avoid those copies ('reads' needs none where nothing is changed)"
                    : "Send fewer bytes between ranks")
                + ", or give the JVM more heap with -Xmx.");
  }

  private void blameTasks(Diagnosis.Draft draft, String observed) {
    TracedTemplate most =
        run.templateWithMost(template -> run.bodies.of(template).allocatedBytes());
    long bytes = run.bodies.of(most).allocatedBytes();
    draft
        .about(bytes == 0 ? null : run.label(most), null)
        .add(
            observed,
            run.bodies.total().tasks() == 0
                ? "This trace did not measure who allocates."
                : String.format(
                    "Tasks allocated %s, and %s of that in %s.",
                    Units.bytes(run.bodies.total().allocatedBytes()),
                    Units.bytes(bytes),
                    run.label(most)),
            "Allocate less in tasks (a 'takes' input can be changed in place), or give the JVM more heap with -Xmx.");
  }
}
