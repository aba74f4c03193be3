package dev.tasklight.analysis.internal.diagnose;

import dev.tasklight.analysis.internal.graph.NodeKind;
import dev.tasklight.analysis.internal.metrics.AwaitTally;
import dev.tasklight.analysis.internal.model.Finding.Kind;
import dev.tasklight.analysis.internal.model.IdleCause;
import dev.tasklight.analysis.internal.model.IdleCause.Cause;
import dev.tasklight.analysis.internal.model.LongestPath;
import dev.tasklight.analysis.internal.model.Messages;
import dev.tasklight.analysis.internal.model.Report;
import dev.tasklight.trace.Measurement;
import dev.tasklight.trace.internal.support.Units;
import java.util.Collections;
import java.util.Comparator;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The findings on what idle workers wait for: other ranks, messages, the program or the graph. */
final class WaitFindings {
  /** A graph that offers less parallelism than this is a chain. */
  private static final double CHAIN = 1.5;

  private final Diagnosis run;
  private final Report report;
  private final FreeCores cores;

  WaitFindings(Diagnosis run, Rivals rivals) {
    cores = new FreeCores(run, rivals);
    this.run = run;
    report = run.report;
  }

  /** {@code inRestarts} is the part of this idle time that the finding on fences has taken. */
  void wakeUp(double inRestarts) {
    long idleNs = run.idleNs(Cause.WAKE_UP);
    // Idle workers also give their core away while no task is ready, so this is an upper bound.
    long starvedNs = Math.min(idleNs, run.bodies.starvedIdleNs());
    String evidence = "This trace does not show whether they lacked a core.";
    String advice = "Record the run again with this version, on Linux, which measures that.";
    if (run.graph.trace().measured().contains(Measurement.Kind.CORE_WAIT)) {
      evidence = "Idle workers waited " + Units.time(run.bodies.starvedIdleNs()) + " for a core.";
      advice =
          2 * starvedNs > idleNs
              ? "Leave them a core to wake on: have the program's other threads block instead of polling, or use fewer --threads."
              : "Waking a worker takes long beside these tasks. Give each task more work, or make more of them ready at once.";
    }
    double explained =
        run.explainedBy(
            Kind.CALLBACK,
            Kind.COPY,
            Kind.SMALL_TASKS,
            Kind.RUNTIME,
            Kind.IMBALANCE,
            Kind.SERIAL,
            Kind.STARVED);
    double share = run.share(idleNs) - inRestarts - explained;
    // On a core that they fight over, the worker and the program's thread hold each other up. So
    // the shorter waits for that thread go away too, as far as the worker had no core in them,
    // and so do its waits for the core while it was busy.
    long forProgramNs = run.idleNs(Cause.AWAIT) + run.idleNs(Cause.SEEDING);
    long whileBusyNs = run.bodies.total().starvedNs() + run.bodies.starvedBetweenNs();
    long foughtOverNs =
        2 * starvedNs > idleNs && forProgramNs < idleNs
            ? Math.min(idleNs + forProgramNs, run.bodies.starvedIdleNs()) + whileBusyNs
            : 0;
    run.draft(Kind.WAKE_UP, Math.max(share, run.share(foughtOverNs) - inRestarts))
        .weighing(share)
        .add(
            "Workers stay idle though a task has its inputs on their rank, for "
                + Units.time(idleNs)
                + " in all.",
            evidence,
            advice);
  }

  /** Starts replays that {@link #waiting} needs. They are wasted if a fix is accepted meanwhile. */
  void prepare() {
    if (idlesEnough()) {
      run.obstacles().prepareWaiting();
    }
    if (communicationMayCount()) {
      run.obstacles().prepareTransfer();
    }
  }

  /** {@code inCollectives} is the idle time that looks like seeding, but is in collective calls. */
  void waiting(double inCollectives) {
    prepare();
    if (communicationMayCount()) {
      communication();
    }
    double uneven = 0;
    double serial = 0;
    if (idlesEnough() && mayCount(idleShare(run.obstacles().waitingNs()))) {
      long imbalanceNs = run.obstacles().imbalanceNs();
      uneven = cores.limit(idleShare(imbalanceNs));
      serial = idleShare(run.obstacles().waitingNs() - imbalanceNs) - inCollectives;
    }
    double chained = heldBack(serial, inCollectives);
    if (uneven >= Diagnosis.LEAST_SHARE) {
      ImbalanceFinding imbalance = new ImbalanceFinding(run, cores);
      if (imbalance.isIndivisible()) {
        imbalance.addAsSerial(cores.limit(uneven + Math.max(0, chained)));
        return;
      }
      imbalance.add(uneven);
    }
    chain(chained);
  }

  /** The part of the run that workers idle through because of a loss in a replay. */
  private double idleShare(long lostNs) {
    // A replay keeps pauses inside tasks, where they look like uneven work.
    double notGc = 1 - (double) run.idleNs(Cause.GC) / Math.max(1, run.time.idleNs());
    // Time in which nothing was recorded looks like waiting too, so the idle time is the limit.
    return Math.min(run.share(run.time.idleNs()), notGc * run.ofWall(lostNs));
  }

  private boolean idlesEnough() {
    return mayCount(run.share(run.time.idleNs()));
  }

  /** A chain's share grows by the waits for a core, so less than the least share may do. */
  private boolean mayCount(double share) {
    return share / partWithCores() >= Diagnosis.LEAST_SHARE;
  }

  private double partWithCores() {
    return Math.max(0.01, 1 - run.explainedBy(Kind.STARVED));
  }

  /** The cost of messages, given the share of the run that workers are idle for them. */
  private double communicationShare(double idle) {
    return idle
        + (run.commIsPerTask() ? 0 : run.share(run.time.commNs()) * run.onCoreBetweenTasks())
        - run.explainedBy(Kind.CALLBACK, Kind.COPY, Kind.COLLECTIVE, Kind.BACKLOG);
  }

  /** Each limit is closer than the one before, and takes longer to find. */
  private boolean communicationMayCount() {
    return !report.messages().edges().isEmpty()
        && communicationShare(run.share(run.time.idleNs())) >= Diagnosis.LEAST_SHARE
        && communicationShare(idleShare(run.obstacles().mostTransferNs())) >= Diagnosis.LEAST_SHARE;
  }

  private void communication() {
    Messages messages = report.messages();
    double share = communicationShare(idleShare(run.obstacles().transferNs()));
    Comparator<Messages.EdgeTraffic> byWait = Comparator.comparingLong(this::idleNsBehind);
    var edge =
        Collections.max(
            messages.edges(), byWait.thenComparingLong(each -> each.latency().totalNs()));
    run.draft(Kind.COMMUNICATION, share)
        .about(edge.consumer(), null)
        .add(
            String.format(
                "Workers wait for messages, mostly those of %s: %s of %s, with a median latency of %s.",
                edge.edge(),
                Units.count(edge.count(), "message"),
                Units.bytes(edge.bytes() / edge.count()),
                Units.time(edge.latency().p50Ns())),
            String.format(
                "They were idle for %s while a message was on its way, and spent %s on sending and receiving. Computation hides %s of the transfers.%s",
                Units.time(run.idleNs(Cause.MESSAGE)),
                Units.time(run.time.commNs()),
                Units.percent(messages.hidden(), 1),
                run.timedSteps()
                    ? ""
                    : " This trace cannot tell the network's time from that of pulls and codecs."),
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

  /**
   * Too few tasks can run at once: because of the user's thread, a gate, or the graph's shape. Adds
   * the findings on the first two, and returns the share that is left for the third.
   */
  private double heldBack(double share, double inCollectives) {
    double seeding =
        Math.max(0, Math.min(share, run.share(run.idleNs(Cause.SEEDING)) - inCollectives));
    double gates = Math.max(0, Math.min(share - seeding, behindGates(share - seeding)));
    String seeded = heldUpBy(Cause.SEEDING);
    String gated = heldUpBy(Cause.GATE);
    run.draft(
            Kind.SEEDING,
            run.seedingIsPerTask() ? 0 : seeding - run.explainedBy(Kind.CALLBACK, Kind.COPY))
        .about(seeded, null)
        .add(
            "Workers wait for the program's own thread, before its seeds and between fences, for "
                + Units.time(run.idleNs(Cause.SEEDING))
                + " in all.",
            "The next task, mostly of " + seeded + ", needed a seed that had not been made yet.",
            "Make that work cheaper, or move it into tasks so that the workers share it, or seed from every rank.");
    if (gated != null && gates >= Diagnosis.LEAST_SHARE) {
      new GateFinding(run, gated).add(cores.limit(gates), cores);
    }
    // Behind a gate, the workers also idle during the last tasks, which is no fault of the graph.
    long chainNs =
        report.span().lengthNs() - (gates >= Diagnosis.LEAST_SHARE ? run.obstacles().workNs() : 0);
    // Where tasks are missing from the graph, the waits for them look like a lack of parallelism.
    long forUnseenNs = run.idleNs(Cause.UNKNOWN) + run.idleNs(Cause.MESSAGE);
    double most = report.span().complete() ? 1 : run.share(run.time.idleNs() - forUnseenNs);
    return Math.min(Math.min(share - seeding - gates, most), run.ofWall(chainNs));
  }

  /**
   * Idle time goes to what the next task waited for, which may be something else while a gate holds
   * others. But the graph's own shape cannot cost more than its longest chain.
   */
  private double behindGates(double lostShare) {
    long idleNs = run.idleNs(Cause.GATE);
    boolean nothingElseHolds =
        report.span().complete()
            && run.share(idleNs) >= Diagnosis.LEAST_SHARE
            && idleNs > run.idleNs(Cause.SEEDING);
    double beyondChain = lostShare - run.ofWall(report.span().lengthNs());
    return Math.max(run.share(idleNs), nothingElseHolds ? beyondChain : 0);
  }

  private @Nullable String heldUpBy(Cause cause) {
    return report.idleCauses().stream()
        .filter(idle -> idle.cause() == cause)
        .findFirst()
        .map(IdleCause::template)
        .orElse(null);
  }

  private void chain(double lostShare) {
    LongestPath span = report.span();
    // The losses are those of a run with a core for each worker. Waiting for one stretches a chain
    // like all else, so the chain keeps its part of the run.
    double share = cores.limit(lostShare / partWithCores());
    // A chain of small tasks has little task time, yet leaves all workers but one idle throughout.
    double behindChain =
        span.parallelism() < CHAIN && run.tasksAreSmall()
            ? run.share(
                    run.idleNs(Cause.PRODUCER)
                        + run.idleNs(Cause.ROUTING)
                        + run.idleNs(Cause.WAKE_UP))
                - run.explainedBy(Kind.CALLBACK, Kind.COPY)
            : 0;
    if (span.mostlyWaits() || run.idleNs(Cause.AWAIT) > run.idleNs(Cause.PRODUCER)) {
      stages(share);
      return;
    } else if (report.workers() == 1) {
      return; // A lone worker loses nothing to a chain's computing.
    }
    String evidence =
        String.format(
            span.parallelism() < report.workers()
                ? "The graph can keep %s of the %s busy."
                : "On average the graph offers work for %s, but at times for fewer than the %s.",
            Units.digits(span.parallelism()),
            Units.count(report.workers(), "worker"));
    String culprit = span.byTemplate().keySet().stream().findFirst().orElse(null);
    share = Math.max(share, cores.limit(behindChain));
    run.draft(Kind.SERIAL, cores.saving(share))
        .weighing(share)
        .about(culprit, null)
        .add(
            String.format(
                "Too few tasks can run at once: a serial chain of %s computes for %s of the %s, most of it in %s.",
                Units.count(span.taskCount(), "task"),
                Units.time(span.lengthNs() - span.awaitNs()),
                Units.time(report.wallNs()),
                culprit),
            evidence + cores.remark(share),
            "Split "
                + culprit
                + " into tasks that can run side by side, or make it faster: 'whatif --speedup' tells what that would gain.");
  }

  /** The graph is to blame only if it makes one wait follow another. */
  private void stages(double share) {
    LongestPath span = report.span();
    AwaitTally all = new AwaitTally(run.graph);
    run.graph.forEach(NodeKind.AWAIT, all::add);
    String evidence =
        String.format(
            "%s waited for %s in all, or %s at a time on average. All bodies together have %s of work for the %s.",
            Units.count(all.tasks(), "asynchronous task"),
            Units.time(all.totalNs()),
            Units.digits(run.ofWall(all.totalNs())),
            Units.time(report.tasks().totalNs()),
            Units.count(report.workers(), "worker"));
    Diagnosis.Draft draft = run.draft(Kind.SERIAL, share).about(heldUpBy(Cause.AWAIT), null);
    if (span.awaitingTasks() == 0) {
      draft.add(
          String.format(
              "Workers have nothing to run while asynchronous tasks wait for their stages, for %s in all.",
              Units.time(run.idleNs(Cause.AWAIT))),
          evidence,
          "More workers cannot help: start those requests earlier, as with a higher priority, or make them answer sooner.");
    } else if (span.awaitingTasks() == 1) {
      draft.add(
          String.format(
              "Workers have nothing to run while asynchronous tasks wait for their stages: one such wait alone takes %s of the %s.",
              Units.time(span.awaitNs()), Units.time(report.wallNs())),
          evidence,
          "More workers cannot help: make those requests answer sooner, or give the workers other tasks to run meanwhile.");
    } else {
      draft.add(
          String.format(
              "A chain of %s takes %s of the %s, and %s of them wait for their stages one after another, for %s.",
              Units.count(span.taskCount(), "task"),
              Units.time(span.lengthNs()),
              Units.time(report.wallNs()),
              Units.count(span.awaitingTasks()),
              Units.time(span.awaitNs())),
          evidence,
          "More workers cannot help: start those requests earlier, or make them answer sooner.");
    }
  }
}
