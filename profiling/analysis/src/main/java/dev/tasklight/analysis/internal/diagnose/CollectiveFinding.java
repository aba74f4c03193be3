package dev.tasklight.analysis.internal.diagnose;

import dev.tasklight.analysis.internal.graph.ExecutedGraph;
import dev.tasklight.analysis.internal.graph.NodeKind;
import dev.tasklight.analysis.internal.model.CollectiveStats;
import dev.tasklight.analysis.internal.model.Finding.Kind;
import dev.tasklight.analysis.internal.model.IdleCause.Cause;
import dev.tasklight.analysis.internal.model.Report;
import dev.tasklight.trace.internal.support.Units;
import java.util.Collections;
import java.util.Comparator;

/** The finding on fences and collectives: a late rank, their bytes, or their number. */
final class CollectiveFinding {
  /** Collectives of at least this many bytes each are slow because of their size. */
  private static final long LARGE_BYTES = 64 * 1024;

  private final Diagnosis run;
  private final Report report;
  private double inCalls;
  private double inRestarts;

  CollectiveFinding(Diagnosis run) {
    this.run = run;
    report = run.report;
  }

  /** The part of the finding that idle causes charge to the program's thread. */
  double inCalls() {
    return inCalls;
  }

  /** The part of the finding that idle causes charge to waking workers. */
  double inRestarts() {
    return inRestarts;
  }

  void add() {
    if (report.collectives().isEmpty()) {
      return;
    }
    CollectiveStats worst =
        Collections.max(report.collectives(), Comparator.comparingLong(CollectiveStats::idleNs));
    long idleNs = report.collectives().stream().mapToLong(CollectiveStats::idleNs).sum();
    double share = run.share(idleNs) - run.explainedBy(Kind.CALLBACK);
    if (share < Diagnosis.LEAST_SHARE) {
      return;
    }
    inCalls =
        run.share(
            report.collectives().stream()
                .filter(call -> !call.kind().equals(CollectiveStats.FENCE))
                .mapToLong(CollectiveStats::idleNs)
                .sum());
    long restartNs = Math.min(restartNs(), run.idleNs(Cause.WAKE_UP));
    inRestarts = run.share(restartNs);
    double cost = Math.max(share + inRestarts, onCriticalPath(idleNs));
    describe(run.draft(Kind.COLLECTIVE, cost).weighing(share + inRestarts), worst, restartNs);
  }

  /**
   * A rank that leaves a call early only waits for the others later, where it seems to be out of
   * work. The critical path has the whole delay, and the calls get their part of it.
   */
  private double onCriticalPath(long idleNs) {
    long outsideTasksNs = run.idleNs(Cause.SEEDING) + run.idleNs(Cause.FENCE);
    return run.ofWall(report.criticalPath().seedingNs())
            * Math.min(1, (double) idleNs / Math.max(1, outsideTasksNs))
        - run.explainedBy(Kind.CALLBACK);
  }

  /**
   * A fence leaves all workers idle, so the wait for each to take its next task is its cost too.
   */
  private long restartNs() {
    ExecutedGraph graph = run.graph;
    long[] lastFence = new long[graph.trace().ranks().size()];
    long[] countedUntilNs = new long[lastFence.length];
    long[] lastTask = new long[graph.trace().threads().size()];
    long totalNs = 0;
    for (long node = 0; node < graph.size(); node++) {
      int rank = graph.rank(node);
      if (graph.kind(node) == NodeKind.FENCE) {
        lastFence[rank] = node;
      } else if (graph.isTask(node)) {
        int worker = graph.thread(node).index();
        if (lastTask[worker] < lastFence[rank]) {
          long fromNs = Math.max(countedUntilNs[rank], graph.readyNs(node));
          totalNs += run.idle.between(rank, fromNs, graph.beginNs(node));
          countedUntilNs[rank] = graph.beginNs(node);
        }
        lastTask[worker] = node;
      }
    }
    return totalNs;
  }

  private void describe(Diagnosis.Draft draft, CollectiveStats worst, long restartNs) {
    String calls = Units.count(worst.count(), "call") + " of " + worst.kind();
    String evidence =
        "Workers had no task for "
            + Units.time(worst.idleNs())
            + " while they lasted, and took "
            + Units.time(restartNs)
            + " to start again after fences.";
    if (worst.lateRank() != null && 2 * worst.lateNs() > worst.totalNs()) {
      draft
          .onRank(worst.lateRank())
          .add(
              String.format(
                  "Rank %s comes late: %s took %s, and the others waited for it for %s of that.",
                  worst.lateRank(), calls, Units.time(worst.totalNs()), Units.time(worst.lateNs())),
              evidence,
              "See what its own thread does before that call. Make that work cheaper, or share it among the ranks.");
    } else if (worst.bytes() >= LARGE_BYTES * worst.count()) {
      draft.add(
          String.format(
              "Collectives move much data: %s sent %s and took %s.",
              calls, Units.bytes(worst.bytes()), Units.time(worst.totalNs())),
          evidence,
          "Send less, or send it along edges so that it overlaps with tasks.");
    } else {
      draft.add(
          String.format(
              "The program waits in %s, for %s each.",
              calls, Units.time(worst.idleNs() / Math.max(1, worst.count() * report.workers()))),
          evidence,
          "Do more work between them, or replace them by edges between the tasks that depend on each other.");
    }
  }
}
