package dev.tasklight.analysis.internal.compare;

import dev.tasklight.analysis.internal.compare.Scaling.Growth;
import dev.tasklight.analysis.internal.compare.Scaling.Measured;
import dev.tasklight.analysis.internal.replay.Losses;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Makes a {@link Scaling}. */
public final class Scaler {
  private static final double NOTABLE_FACTOR = 0.95;

  private record Factors(
      double loadBalance, double serialisation, double transfer, double runtime) {
    static Factors of(Measured run) {
      Losses losses = run.losses();
      double workNs = Math.max(1, losses.workNs());
      double balancedNs = workNs + losses.serialNs();
      double noRuntimeNs = balancedNs + losses.imbalanceNs();
      double noNetworkNs = noRuntimeNs + losses.runtimeNs();
      return new Factors(
          balancedNs / noRuntimeNs,
          workNs / balancedNs,
          noNetworkNs / (noNetworkNs + losses.transferNs()),
          noRuntimeNs / noNetworkNs);
    }
  }

  private Scaler() {}

  /** Compares one or more runs, given in any order. */
  public static Scaling of(List<Measured> runs, boolean weak) {
    List<Measured> sorted =
        runs.stream()
            .sorted(Comparator.comparingInt(Measured::workers).thenComparingInt(Measured::ranks))
            .toList();
    return new Scaling(
        weak, sorted.stream().map(run -> compare(sorted.get(0), run, weak)).toList());
  }

  private static Scaling.Run compare(Measured base, Measured run, boolean weak) {
    double size = (double) run.workers() / base.workers();
    double problem = weak ? size : 1;
    double speedup = problem * base.wallNs() / run.wallNs();
    double taskGrowth = run.taskNs() / (problem * base.taskNs());
    Factors factors = Factors.of(run);
    return new Scaling.Run(
        run.trace(),
        run.ranks(),
        run.workers(),
        run.wallNs(),
        speedup,
        speedup / size,
        factors.loadBalance(),
        factors.serialisation(),
        factors.transfer(),
        factors.runtime(),
        taskGrowth,
        mainLoss(Factors.of(base), factors, taskGrowth),
        grewMost(base.templateNs(), run.templateNs(), problem, run.taskNs() / 100),
        grewMost(base.edgeBytes(), run.edgeBytes(), problem, 0));
  }

  private static Scaling.@Nullable Factor mainLoss(Factors base, Factors run, double taskGrowth) {
    Map<Scaling.Factor, Double> kept = new LinkedHashMap<>();
    kept.put(Scaling.Factor.LOAD_BALANCE, run.loadBalance() / base.loadBalance());
    kept.put(Scaling.Factor.SERIALISATION, run.serialisation() / base.serialisation());
    kept.put(Scaling.Factor.TRANSFER, run.transfer() / base.transfer());
    kept.put(Scaling.Factor.RUNTIME, run.runtime() / base.runtime());
    kept.put(Scaling.Factor.TASK_GROWTH, 1 / taskGrowth);
    Map.Entry<Scaling.Factor, Double> worst =
        Collections.min(kept.entrySet(), Map.Entry.comparingByValue());
    return worst.getValue() < NOTABLE_FACTOR ? worst.getKey() : null;
  }

  private static @Nullable Growth grewMost(
      Map<String, Long> base, Map<String, Long> run, double problem, long least) {
    Growth most = null;
    long mostGrowth = least;
    for (Map.Entry<String, Long> each : run.entrySet()) {
      long before = Math.round(problem * base.getOrDefault(each.getKey(), 0L));
      if (each.getValue() - before > mostGrowth) {
        mostGrowth = each.getValue() - before;
        most = new Growth(each.getKey(), before, each.getValue());
      }
    }
    return most;
  }
}
