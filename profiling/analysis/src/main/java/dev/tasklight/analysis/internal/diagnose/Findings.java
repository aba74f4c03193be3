package dev.tasklight.analysis.internal.diagnose;

import dev.tasklight.analysis.internal.model.Balance;
import dev.tasklight.analysis.internal.model.Finding;
import dev.tasklight.analysis.internal.model.Finding.Kind;
import dev.tasklight.analysis.internal.model.IdleCause;
import dev.tasklight.analysis.internal.model.IdleCause.Cause;
import dev.tasklight.analysis.internal.model.LongestPath;
import dev.tasklight.analysis.internal.model.Messages;
import dev.tasklight.analysis.internal.model.Report;
import dev.tasklight.analysis.internal.model.TemplateStats;
import dev.tasklight.analysis.internal.model.WorkerTime;
import dev.tasklight.analysis.internal.replay.Losses;
import dev.tasklight.trace.internal.support.Units;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;

/**
 * Draws conclusions from a report's figures. Each rule is a method that {@link #in} calls, and that
 * adds a {@link Finding} with the share of the run that it explains.
 */
final class Findings {
  /** What costs less of the run than this is not worth a finding. */
  private static final double LEAST_SHARE = 0.10;

  /**
   * For tasks shorter than this, the runtime's share is likely to be its fixed cost for each task.
   */
  private static final long SMALL_TASK_NS = 50_000;

  private static final long SMALL_MESSAGE_BYTES = 4096;

  private static final long COLD_RUN_NS = 2_000_000_000;

  private final Report report;
  private final WorkerTime time;
  private final List<Finding> found = new ArrayList<>();

  private Findings(Report report) {
    this.report = report;
    time = report.workerTime();
  }

  /** The findings, largest first. The replays are run only if there is waiting to explain. */
  static List<Finding> in(Report report, Supplier<Losses> losses) {
    Findings findings = new Findings(report);
    if (report.tasks().count() > 0 && report.workerTime().totalNs() > 0) {
      findings.overhead();
      findings.collections();
      findings.warmUp();
      findings.wakeUp();
      if (findings.share(findings.time.idleNs() + findings.time.commNs()) >= LEAST_SHARE) {
        findings.waiting(losses.get());
      }
    }
    return findings.found.stream()
        .filter(finding -> finding.share() >= LEAST_SHARE)
        .sorted(Comparator.comparingDouble(Finding::share).reversed())
        .toList();
  }

  private void overhead() {
    long tasks = report.tasks().count();
    long meanNs = report.tasks().totalNs() / tasks;
    if (meanNs < SMALL_TASK_NS) {
      long overheadNs = time.runtimeNs() + (commIsPerTask() ? time.commNs() : 0);
      TemplateStats most =
          Collections.max(report.templates(), Comparator.comparingLong(TemplateStats::count));
      add(
          Kind.SMALL_TASKS,
          share(overheadNs),
          String.format(
              "Tasks are too small: they take %s on average, and the runtime spends %s on each.",
              Units.time(meanNs), Units.time(overheadNs / tasks)),
          String.format(
              "Give each task of %s more work. About %s would bring the overhead down to 5%%.",
              most.label(), Units.time(20 * overheadNs / tasks)));
    } else {
      add(
          Kind.RUNTIME,
          share(time.runtimeNs()),
          "Workers spend "
              + Units.time(time.runtimeNs() / tasks)
              + " in the runtime for each task, which is where values are encoded and copied.",
          report.wallNs() < COLD_RUN_NS
              ? "In a run this short that is often the JVM loading and compiling code, so try a longer one first."
              : "Look for 'takes' inputs that could be 'reads', and for slow codecs; trace(detail) records each copy.");
    }
  }

  private boolean commIsPerTask() {
    return report.tasks().totalNs() / report.tasks().count() < SMALL_TASK_NS
        && report.messages().bytes() <= SMALL_MESSAGE_BYTES * report.messages().sent();
  }

  private void collections() {
    Report.GcTotals gc = report.gc();
    // Idle time on the paused rank is in both terms, so the sum is capped at the most that the
    // pauses could have cost.
    long lostNs = Math.min(gc.workerNs() + idleNs(Cause.GC), gc.totalNs() * report.workers());
    add(
        Kind.GC,
        share(lostNs),
        String.format(
            "Garbage collection stops the job: %s took %s, and the longest %s.",
            Units.count(gc.pauses(), "pause"),
            Units.time(gc.totalNs()),
            Units.time(gc.longestNs())),
        "Allocate less in tasks (a 'takes' input can be changed in place), or give the JVM more heap with -Xmx.");
  }

  private void warmUp() {
    TemplateStats worst =
        Collections.max(report.templates(), Comparator.comparingLong(TemplateStats::warmUpNs));
    add(
        Kind.WARM_UP,
        share(report.templates().stream().mapToLong(TemplateStats::warmUpNs).sum()),
        String.format(
            "Early tasks are slow, as they are before the JIT has compiled them: the first fifth of "
                + "%s took %s more than later ones would have.",
            worst.label(), Units.time(worst.warmUpNs())),
        "Run for longer, or leave the start out with --from or --epochs.");
  }

  private void wakeUp() {
    add(
        Kind.WAKE_UP,
        share(idleNs(Cause.WAKE_UP)),
        "Workers stay idle though a task is ready on their rank, for "
            + Units.time(idleNs(Cause.WAKE_UP))
            + " in all.",
        "That happens when threads outnumber the free cores: use fewer ranks or --threads, or look for other load.");
  }

  private void waiting(Losses losses) {
    // A replay keeps pauses inside tasks, where they look like uneven work.
    double notGc = 1 - (double) idleNs(Cause.GC) / Math.max(1, time.idleNs());
    double perWallNs = notGc / report.wallNs();
    // Time in which nothing was recorded looks like waiting too, so the idle time is the limit.
    double mostShare = share(time.idleNs());
    communication(
        Math.min(mostShare, losses.transferNs() * perWallNs)
            + (commIsPerTask() ? 0 : share(time.commNs())));
    imbalance(Math.min(mostShare, losses.imbalanceNs() * perWallNs));
    serial(Math.min(mostShare, losses.serialNs() * perWallNs));
  }

  private void communication(double share) {
    Messages messages = report.messages();
    if (messages.edges().isEmpty()) {
      return;
    }
    Comparator<Messages.EdgeTraffic> byWait = Comparator.comparingLong(this::idleNsBehind);
    var edge =
        Collections.max(
            messages.edges(), byWait.thenComparingLong(each -> each.latency().totalNs()));
    add(
        Kind.COMMUNICATION,
        share,
        String.format(
            "Workers wait for messages, mostly those of %s: %s of %s, with a median latency of %s. "
                + "Computation hides %s of the transfers.",
            edge.edge(),
            Units.count(edge.count(), "message"),
            Units.bytes(edge.bytes() / edge.count()),
            Units.time(edge.latency().p50Ns()),
            Units.percent(messages.hidden(), 1)),
        "Choose a keymap that keeps both ends of that edge on one rank, or give each rank more independent tasks to run meanwhile.");
  }

  /** How long workers waited for messages to the template that an edge leads to. */
  private long idleNsBehind(Messages.EdgeTraffic edge) {
    return report.idleCauses().stream()
        .filter(idle -> idle.cause() == Cause.MESSAGE)
        .filter(idle -> Objects.equals(idle.template(), edge.consumer()))
        .mapToLong(IdleCause::ns)
        .sum();
  }

  private void imbalance(double share) {
    Balance.RankLoad most = report.balance().busiest();
    Balance.RankLoad least = report.balance().leastBusy();
    if (report.balance().ratio() > 1 - LEAST_SHARE / 2) {
      add(
          Kind.IMBALANCE,
          share,
          "The ranks get about the same work, but not at the same time: some are idle while tasks queue on others.",
          "Try a cyclic keymap, and priorities that favour the tasks which other ranks wait for.");
      return;
    }
    boolean slower =
        least.tasks() > 0
            && (double) most.time().taskNs() / most.tasks()
                > 1.25 * least.time().taskNs() / least.tasks();
    add(
        Kind.IMBALANCE,
        share,
        String.format(
            "The load is uneven: rank %s spends %s, and rank %s %s.",
            most.rank(), load(most), least.rank(), load(least)),
        slower
            ? String.format(
                "Tasks take longer on rank %s. Check its host%s for other load, or give it fewer keys.",
                most.rank(), most.host().isEmpty() ? "" : ", " + most.host() + ",")
            : "Change the keymap so that it spreads the work evenly.");
  }

  private static String load(Balance.RankLoad rank) {
    return Units.time(rank.time().taskNs()) + " on " + Units.count(rank.tasks(), "task");
  }

  /** Too few tasks can run at once: because of the user's thread, a gate, or the graph's shape. */
  private void serial(double share) {
    double seeding = Math.min(share, share(idleNs(Cause.SEEDING)));
    double gates = Math.min(share - seeding, share(idleNs(Cause.GATE)));
    add(
        Kind.SEEDING,
        seeding,
        "Workers wait for the program's own thread, before its seeds and between fences, for "
            + Units.time(idleNs(Cause.SEEDING))
            + " in all.",
        "Move that work into tasks, or seed from every rank.");
    add(
        Kind.GATE,
        gates,
        "Gates and limits hold ready tasks back while workers are idle, for "
            + Units.time(idleNs(Cause.GATE))
            + " in all.",
        "Release steps earlier, or raise the limit.");
    LongestPath span = report.span();
    long waitsNs = span.lengthNs() - span.byTemplate().values().stream().mapToLong(ns -> ns).sum();
    double chain = Math.min(share - seeding - gates, (double) span.lengthNs() / report.wallNs());
    if (waitsNs > span.lengthNs() / 2) {
      add(
          Kind.SERIAL,
          chain,
          String.format(
              "A chain of %s takes %s of the %s, and its asynchronous tasks wait %s of that for their stages.",
              Units.count(span.taskCount(), "task"),
              Units.time(span.lengthNs()),
              Units.time(report.wallNs()),
              Units.time(waitsNs)),
          "More workers cannot help: start those requests earlier, or make them answer sooner.");
      return;
    }
    String culprit = span.byTemplate().keySet().stream().findFirst().orElse("its tasks");
    add(
        Kind.SERIAL,
        chain,
        String.format(
            "Too few tasks can run at once: a chain of %s takes %s of the %s, most of it in %s.",
            Units.count(span.taskCount(), "task"),
            Units.time(span.lengthNs()),
            Units.time(report.wallNs()),
            culprit),
        "Split "
            + culprit
            + " into tasks that can run side by side, or make it faster: 'whatif --speedup' tells what that would gain.");
  }

  private long idleNs(Cause cause) {
    return report.idleCauses().stream()
        .filter(idle -> idle.cause() == cause)
        .mapToLong(IdleCause::ns)
        .sum();
  }

  /** As a fraction of the worker time that was recorded. */
  private double share(long workerNs) {
    return (double) workerNs / Math.max(1, time.totalNs() - time.unrecordedNs());
  }

  private void add(Kind kind, double share, String text, String advice) {
    found.add(new Finding(kind, Math.min(1, share), text, advice));
  }
}
