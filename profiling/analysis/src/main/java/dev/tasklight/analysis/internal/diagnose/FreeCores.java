package dev.tasklight.analysis.internal.diagnose;

import dev.tasklight.analysis.internal.diagnose.Rivals.Owner;
import dev.tasklight.analysis.internal.metrics.CoreGroup;
import dev.tasklight.trace.internal.support.Units;

/**
 * Limits the saving of a fix that has more tasks run at once. A replay gives each worker a core of
 * its own, but they can only use what the run left free.
 */
final class FreeCores {
  /** A smaller correction is not worth a sentence. */
  private static final double NOTABLE = 0.03;

  private final Diagnosis run;
  private final int cores;
  private final long backgroundNs;

  FreeCores(Diagnosis run, Rivals rivals) {
    this.run = run;
    cores = CoreGroup.of(run.graph.selection()).stream().mapToInt(CoreGroup::cores).sum();
    backgroundNs =
        rivals.between(run.graph.startNs(), run.graph.startNs() + run.graph.wallNs()).stream()
            .filter(rival -> rival.owner() != Owner.PROGRAM)
            .mapToLong(Rivals.Rival::cpuNs)
            .sum();
  }

  /**
   * Where workers outnumber the cores, an idle one is a loss only beside an idle core. CPU time
   * outside tasks counts as far as it kept workers waiting.
   */
  double limit(double share) {
    if (cores == 0 || cores >= run.report.workers()) {
      return share;
    }
    long starvedNs = run.bodies.total().starvedNs() + run.bodies.starvedBetweenNs();
    long startNs = run.graph.startNs();
    long outsideTasksNs =
        run.process.cpuNs(startNs, startNs + run.graph.wallNs()) - run.bodies.total().cpuNs();
    return Math.min(share, freeBeside(Math.max(0, Math.min(starvedNs, outsideTasksNs))));
  }

  /**
   * What is saved of a loss, once the JIT and other background threads have no idle core to run on.
   * They take turns with a worker, so they get half of the loss at most.
   */
  double saving(double share) {
    double least = Math.max(share / 2, Diagnosis.LEAST_SHARE);
    return backgroundNs == 0 || cores == 0
        ? share
        : Math.min(share, Math.max(least, freeBeside(backgroundNs)));
  }

  /** Says why {@link #saving} is less than the loss, after a space, or else nothing. */
  String remark(double share) {
    return share - saving(share) < NOTABLE
        ? ""
        : String.format(
            " The cost allows for the %s that the JIT and other background threads need of the same cores: with cores to spare for them, it would be %s%%.",
            Units.time(backgroundNs), Math.round(100 * Math.min(1, share)));
  }

  private double freeBeside(long othersNs) {
    return 1 - run.ofWall((run.bodies.total().cpuNs() + othersNs) / cores);
  }
}
