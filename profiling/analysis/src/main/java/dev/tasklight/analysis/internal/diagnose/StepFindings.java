package dev.tasklight.analysis.internal.diagnose;

import dev.tasklight.analysis.internal.graph.Dependencies;
import dev.tasklight.analysis.internal.graph.ExecutedGraph;
import dev.tasklight.analysis.internal.metrics.CoreGroup;
import dev.tasklight.analysis.internal.metrics.StepTally;
import dev.tasklight.analysis.internal.model.Finding.Kind;
import dev.tasklight.analysis.internal.model.IdleCause.Cause;
import dev.tasklight.analysis.internal.model.Report;
import dev.tasklight.analysis.internal.model.RuntimeStep;
import dev.tasklight.analysis.internal.model.TemplateStats;
import dev.tasklight.analysis.internal.replay.Obstacles;
import dev.tasklight.trace.TracedTemplate;
import dev.tasklight.trace.internal.support.Units;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** The findings on the time between tasks: the program's callbacks, its values, and the runtime. */
final class StepFindings {
  /** Quicker calls are part of the fixed cost of a task. */
  private static final long QUICK_CALL_NS = 2_000;

  /** A codec that handles under 50 MB/s is slow, whatever the size of its values. */
  private static final long SLOW_NS_PER_BYTE = 20;

  /** Even in a cold JVM, delivering a value takes less than this. */
  private static final long SLOWEST_SEND_NS = 20_000;

  private static final Set<String> CODEC_STEPS = Set.of("encode", "decode");

  /** These run under the lock of their task's stripe, where the rank's other workers may wait. */
  private static final Set<String> UNDER_LOCK = Set.of("fold", "count");

  private static final Set<String> DETAILS = Set.of("set_input", "broadcast");

  private final Diagnosis run;
  private final StepTally steps;

  StepFindings(Diagnosis run, StepTally steps) {
    this.run = run;
    this.steps = steps;
  }

  void callbacksAndCopies() {
    List<RuntimeStep> copies = new ArrayList<>();
    for (RuntimeStep step : run.report.runtimeSteps()) {
      if (step.totalNs() < QUICK_CALL_NS * step.count() || DETAILS.contains(step.kind())) {
        continue;
      }
      boolean manyBytes =
          CODEC_STEPS.contains(step.kind()) && step.totalNs() < SLOW_NS_PER_BYTE * step.bytes();
      if (manyBytes || step.kind().equals("copy")) {
        copies.add(step);
      } else {
        callback(step);
      }
    }
    if (!copies.isEmpty()) {
      copies(copies);
    }
  }

  private void callback(RuntimeStep step) {
    double workersOfRank = (double) run.report.workers() / run.report.ranks();
    double heldUp = UNDER_LOCK.contains(step.kind()) ? workersOfRank : 1;
    double share = shareOf(step.totalNs(), heldUp, run::obstaclesAlone);
    boolean codec = CODEC_STEPS.contains(step.kind());
    String what = codec ? "codec's " + step.kind() : step.kind().replace('_', ' ');
    run.draft(Kind.CALLBACK, share)
        .weighing(shareOf(step.totalNs(), heldUp, run::obstacles))
        .about(step.template(), step.input())
        .add(
            String.format(
                "The %s of %s is slow: %s took %s, or %s each%s.",
                what,
                step.subject(),
                Units.count(step.count(), "call"),
                Units.time(step.totalNs()),
                Units.time(step.totalNs() / Math.max(1, step.count())),
                codec ? ", for only " + Units.bytes(step.bytes()) + " in all" : ""),
            "The calls were timed. " + saving(share),
            switch (step.kind()) {
              case "fold" ->
                  "The folds of one key run one at a time. Make the fold cheaper, or gather the values and combine them in tasks.";
              case "pull" ->
                  "Make the pull a plain look-up, and compute or load the value in a task.";
              case "encode", "decode" ->
                  "Make the codec cheaper, or choose a keymap that keeps those values on their rank.";
              default -> "It runs for every task or value, so make it a cheap function of the key.";
            });
  }

  private void copies(List<RuntimeStep> copies) {
    long totalNs = copies.stream().mapToLong(RuntimeStep::totalNs).sum();
    double share = shareOf(totalNs, 1, run::obstaclesAlone);
    RuntimeStep most = copies.get(0);
    run.draft(Kind.COPY, share)
        .weighing(shareOf(totalNs, 1, run::obstacles))
        .about(most.template(), most.input())
        .add(
            String.format(
                "Copying, encoding and decoding values takes %s. The largest part is to %s %s: %s%s in %s.",
                Units.time(totalNs),
                most.kind(),
                most.subject(),
                Units.count(most.count(), "value"),
                most.bytes() == 0 ? "" : " and " + Units.bytes(most.bytes()),
                Units.time(most.totalNs())),
            "These steps were timed. " + saving(share),
            most.kind().equals("copy")
                ? "A value is copied by 'share' and by a seed, and for a task that takes it while others hold it too. Send it from a task instead, use 'reads' where nothing is changed, or send each taker only its part."
                : "Send fewer bytes, or choose a keymap that keeps those values on their rank.");
  }

  /** Steps in bodies shorten the tasks too, without which the saving would look impossible. */
  private String saving(double share) {
    String saving = "Without them the run would take about " + run.timeAfter(share) + ".";
    return run.share(steps.inTasksNs()) < Diagnosis.LEAST_SHARE / 2
        ? saving
        : String.format(
            "%s Of the tasks' %s, %s went to steps that a body called.",
            saving, Units.time(run.time.taskNs()), Units.time(steps.inTasksNs()));
  }

  /**
   * The part of the run that some steps cost. A replay tells what all time between tasks costs, and
   * the steps get their part of that, but never more than they took.
   *
   * @param heldUp how many workers each step can keep from their tasks
   */
  private double shareOf(long stepsNs, double heldUp, Supplier<Obstacles> replays) {
    if (run.ofWall(stepsNs) < Diagnosis.LEAST_SHARE) {
      return 0;
    }
    Obstacles obstacles = replays.get();
    long betweenNs = run.betweenNs();
    long inBodiesNs = Math.min(stepsNs, steps.inTasksNs());
    // A wait for a core outside the steps goes away with the work that the core was needed for.
    double onCoreNs =
        Math.max(
            betweenNs * run.onCoreBetweenTasks(),
            (double) Math.min(betweenNs, timedBetweenTasksNs()));
    double part = Math.min(1, heldUp * (stepsNs - inBodiesNs) / Math.max(1, onCoreNs));
    double gainNs = part * obstacles.betweenTasksNs();
    // What the workers' time between tasks cannot hold ran in bodies, or on the thread that seeds.
    long elsewhereNs = Math.max(0, stepsNs - inBodiesNs - betweenNs);
    gainNs +=
        (double) inBodiesNs
            / Math.max(1, run.time.taskNs())
            * (obstacles.workNs() + obstacles.waitingNs());
    double seedingNs =
        Math.max(
            (double) run.report.criticalPath().seedingNs(),
            run.share(run.idleNs(Cause.SEEDING)) * run.report.wallNs());
    gainNs += Math.min((double) elsewhereNs, seedingNs);
    // The workers must still do the rest of their tasks.
    long leastNs = Math.max(0, run.time.taskNs() - inBodiesNs) / Math.max(1, run.report.workers());
    long mostNs = Math.min(stepsNs, Math.max(0, run.report.wallNs() - leastNs));
    return run.ofWall(Math.min(mostNs, Math.round(gainNs)));
  }

  private long timedBetweenTasksNs() {
    return run.report.runtimeSteps().stream()
            .filter(step -> !DETAILS.contains(step.kind()))
            .mapToLong(RuntimeStep::totalNs)
            .sum()
        - steps.inTasksNs();
  }

  /** The time between tasks that no callback, copy, collection or lack of cores explains. */
  void overhead() {
    long tasks = run.report.tasks().count();
    long clockReadNs = CoreGroup.setting(run.graph.selection().ranks().get(0), "clock_read_ns");
    long tracerNs = tasks * clockReadNs + steps.ringWaitNs();
    long pausedNs = Math.max(0, run.report.gc().workerNs() - run.bodies.total().gcNs());
    long betweenNs =
        run.time.runtimeNs()
            + (run.commIsPerTask() ? run.time.commNs() - run.graph.creditWaits.inSendsNs() : 0)
            - tracerNs
            - (run.explainedBy(Kind.GC) > 0 && run.bodies.total().tasks() > 0 ? pausedNs : 0);
    double explained = run.explainedBy(Kind.CALLBACK, Kind.COPY);
    if (run.tasksAreSmall()) {
      long seedingNs = run.seedingIsPerTask() ? run.idleNs(Cause.SEEDING) : 0;
      long ownNs = betweenNs - run.displacedNs();
      double share = run.share(ownNs + seedingNs) - explained;
      smallTasks(share * (1 - run.explainedBy(Kind.STARVED)), ownNs / tasks);
      return;
    }
    double timed = Math.max(explained, run.share(timedBetweenTasksNs()));
    double share = run.share(betweenNs - run.bodies.starvedBetweenNs()) - timed;
    if (share >= Diagnosis.LEAST_SHARE) {
      runtime(share, betweenNs / tasks);
    }
  }

  /** Names the template after whose tasks the workers were busy longest. */
  private void runtime(double share, long eachNs) {
    ExecutedGraph graph = run.graph;
    long[] afterNs = new long[graph.trace().templates().size()];
    long[] previous = new long[graph.trace().threads().size()];
    Arrays.fill(previous, ExecutedGraph.NONE);
    graph.forEachTask(
        task -> {
          long before = previous[graph.thread(task).index()];
          if (before != ExecutedGraph.NONE) {
            long idleNs =
                run.idle.between(graph.rank(task), graph.endNs(before), graph.beginNs(task));
            afterNs[graph.template(before).index()] +=
                Math.max(0, graph.beginNs(task) - graph.endNs(before) - idleNs);
          }
          previous[graph.thread(task).index()] = task;
        });
    TracedTemplate worst = run.templateWithMost(template -> afterNs[template.index()]);
    long[] sends = new long[afterNs.length];
    Dependencies.forEach(
        graph, (producer, consumer, input, message) -> sends[graph.template(producer).index()]++);
    // Until the runtime's own code is compiled every gap is long, which is no fault of the program.
    long beyondSendsNs =
        IntStream.range(0, afterNs.length)
            .mapToLong(
                template -> Math.max(0, afterNs[template] - SLOWEST_SEND_NS * sends[template]))
            .sum();
    double cold = run.share(Math.min(beyondSendsNs, run.compileNs()));
    String label = run.label(worst);
    boolean timed = run.timedSteps();
    long sendsEach = sends[worst.index()] / Math.max(1, graph.taskCount(worst));
    String advice =
        afterNs[worst.index()] <= SLOWEST_SEND_NS * sends[worst.index()]
            ? "That is when a task's sends are delivered, so make them fewer, and their keys short. With --profile='trace(detail)' the report also times each delivery and broadcast."
            : "The sends are too few to explain that, and the trace shows no other cause. --profile='trace(detail)' times each delivery, and -Xlog:safepoint shows when the JVM stopped all threads.";
    run.draft(Kind.RUNTIME, share - cold)
        .about(label, null)
        .add(
            String.format(
                "Workers spend %s between tasks, for each task. The largest part follows those of %s, which make %s each.",
                Units.time(eachNs), label, Units.count(sendsEach, "send")),
            timed
                ? "Callbacks, copies, codecs and waits for a core were timed, and do not explain this part. The JIT's threads were at work for "
                    + Units.time(run.compileNs())
                    + " meanwhile."
                : "This trace does not show what they did then.",
            timed
                ? advice
                : "Record the run again with this version, which times callbacks, copies and codecs.");
  }

  /** Names the template that has most tasks, among those whose own tasks are small. */
  private void smallTasks(double share, long overheadNs) {
    TemplateStats most =
        Collections.max(
            run.report.templates(),
            Comparator.comparingLong(
                each ->
                    each.totalNs() < Diagnosis.SMALL_TASK_NS * each.count() ? each.count() : 0));
    Report.TaskTotals tasks = run.report.tasks();
    run.draft(Kind.SMALL_TASKS, share)
        .about(most.label(), null)
        .add(
            String.format(
                "Tasks are too small: those of %s take %s on average, and the runtime spends %s on each task of the run.",
                most.label(),
                Units.time(most.totalNs() / Math.max(1, most.count())),
                Units.time(overheadNs)),
            String.format(
                "%s of the %s are of %s. The tracer's own time is not counted.%s",
                Units.count(most.count()),
                Units.count(tasks.count(), "task"),
                most.label(),
                run.timedSteps()
                    ? ""
                    : " This trace cannot tell the runtime's time from that of callbacks."),
            String.format(
                "Give each task of %s more work. About %s would bring the overhead down to 5%%.",
                most.label(), Units.time(20 * overheadNs)));
  }
}
