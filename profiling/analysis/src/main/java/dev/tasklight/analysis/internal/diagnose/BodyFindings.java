package dev.tasklight.analysis.internal.diagnose;

import dev.tasklight.analysis.internal.diagnose.Diagnosis.Trial;
import dev.tasklight.analysis.internal.graph.ExecutedGraph;
import dev.tasklight.analysis.internal.metrics.BodyTime;
import dev.tasklight.analysis.internal.metrics.BodyTimes;
import dev.tasklight.analysis.internal.metrics.ByPlace;
import dev.tasklight.analysis.internal.metrics.Place;
import dev.tasklight.analysis.internal.model.ContendedLock;
import dev.tasklight.analysis.internal.model.Finding.Kind;
import dev.tasklight.analysis.internal.model.Wording;
import dev.tasklight.analysis.internal.replay.Locks;
import dev.tasklight.trace.TracedTemplate;
import dev.tasklight.trace.internal.support.Units;
import java.util.List;
import java.util.Objects;
import java.util.function.ToLongFunction;

/** The findings on what happens inside tasks' bodies. */
final class BodyFindings {
  /** A smaller part of the tasks' time is not worth a replay. */
  private static final double LEAST_PART = 0.05;

  private final Diagnosis run;
  private final ExecutedGraph graph;
  private final BodyTimes bodies;

  BodyFindings(Diagnosis run) {
    this.run = run;
    graph = run.graph;
    bodies = run.bodies;
  }

  void lock() {
    if (bodies.total().fraction(BodyTime::lockNs) >= LEAST_PART
        && run.mayGain(bodies.total().lockNs())) {
      Locks locks = new Locks(graph, bodies);
      run.attempt(scenario -> scenario.withoutLockWaits(locks), run::computingNs)
          .ifPresent(this::lock);
    }
  }

  private void lock(Trial trial) {
    TracedTemplate worst = run.templateWithMost(template -> bodies.of(template).lockNs());
    BodyTime body = bodies.of(worst);
    String lock = bodies.lockOf(worst);
    String spinning =
        body.cpuNs() > 2 * body.lockNs()
            ? " Spinning counts as computing, so a lock that is held for only microseconds costs more."
            : "";
    run.accept(Kind.LOCK, trial)
        .about(run.label(worst), null)
        .add(
            String.format(
                "Tasks of %s queue for a lock%s: they wait for %s, which is %s of their time.%s",
                run.label(worst),
                lock.isEmpty() ? "" : ", " + withArticle(Wording.type(lock)),
                Units.time(body.lockNs()),
                Units.percent(body.lockNs(), body.wallNs()),
                site(run.label(worst), lock, body.lockNs())),
            "Without that wait, the run would take "
                + run.timeAfter(trial.share())
                + "."
                + spinning,
            "Do less under the lock, or send the results to a 'reduces' input or a sink instead of sharing them. More workers will not help.");
  }

  private static String withArticle(String type) {
    return ("aeio".indexOf(type.charAt(0)) < 0 ? "a " : "an ") + type;
  }

  /**
   * Where the stack samples show that wait, after a space, or else nothing. They miss short waits,
   * so the longest that they have may be for another lock, such as a class loader's.
   */
  private String site(String label, String lock, long lockNs) {
    return run.report.templates().stream()
        .filter(template -> template.label().equals(label))
        .flatMap(
            template ->
                Objects.requireNonNullElse(template.locks(), List.<ContendedLock>of()).stream())
        .filter(site -> lock.isEmpty() || site.lock().equals(lock))
        .findFirst()
        .filter(site -> site.totalNs() >= LEAST_PART * lockNs)
        .map(
            site ->
                String.format(
                    " %s of that is in %s.",
                    2 * site.totalNs() > lockNs ? "Most" : "Some",
                    Wording.place(site.method(), site.line())))
        .orElse("");
  }

  /** The replay frees a blocked task's worker, so it gains only if other tasks were ready. */
  void blocked() {
    if (bodies.total().fraction(BodyTime::blockedNs) >= LEAST_PART
        && run.mayGain(bodies.total().blockedNs())) {
      ByPlace<Double> blocked = new ByPlace<>(graph, this::blockedFraction);
      run.attempt(scenario -> scenario.withOffWorker(blocked::ofTask), run::computingNs)
          .ifPresent(this::blocked);
    }
  }

  private double blockedFraction(Place place) {
    BodyTime body = bodies.at(place);
    return (double) bodies.ownBlockedNs(place) / Math.max(1, body.wallNs() - body.lockNs());
  }

  private void blocked(Trial trial) {
    ToLongFunction<TracedTemplate> blockedNs =
        template ->
            graph.selection().ranks().stream()
                .mapToLong(rank -> bodies.ownBlockedNs(new Place(template.index(), rank.rank())))
                .sum();
    TracedTemplate worst = run.templateWithMost(blockedNs);
    // The replay keeps ranks uneven and steps slow, so part of its gain is those findings' too.
    double weight = trial.added() - run.explainedBy(Kind.IMBALANCE, Kind.CALLBACK, Kind.COPY);
    // The trace cannot tell whether they hold the lock meanwhile. If so, freeing their workers
    // gains nothing by itself.
    boolean locks = run.hasFound(Kind.LOCK, run.label(worst));
    run.accept(Kind.BLOCKED, locks ? trial.onlyOnTop() : trial)
        .weighing(weight)
        .rankedLowerBy(Math.max(0, trial.added() - run.share(bodies.total().blockedNs())))
        .about(run.label(worst), null)
        .add(
            String.format(
                "Tasks of %s sleep, or wait for I/O or a future, while others are ready: for %s, which is %s of their time.",
                run.label(worst),
                Units.time(blockedNs.applyAsLong(worst)),
                Units.percent(blockedNs.applyAsLong(worst), bodies.of(worst).wallNs())),
            locks
                ? "Replayed without the lock and with their workers free meanwhile, the run takes "
                    + Units.time(trial.mendedNs())
                    + "."
                : "Replayed with their workers free meanwhile, the run takes "
                    + run.timeAfter(trial.share())
                    + ".",
            (locks ? "If they hold the lock meanwhile, first move the wait out of it. " : "")
                + "Start the wait in an asyncBody, or use more --threads than there are cores.");
  }
}
