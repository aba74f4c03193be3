package dev.tasklight.analysis.internal.compare;

import dev.tasklight.analysis.internal.model.Epochs;
import java.util.Arrays;
import java.util.List;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import org.apache.commons.statistics.distribution.TDistribution;

/**
 * The noise in the difference of two runs, from each epoch and its counterpart in the other run.
 * Epochs may be quite unlike each other, such as load, solve and store, so only what a common
 * change does not explain counts as noise.
 *
 * @param paired false if the runs have too few epochs or not the same ones; the noise is then 0
 * @param wallNoiseNs the half-width of a 95% interval for the change of the wall time
 * @param taskNoiseNs the same for the time of all tasks
 */
record PairedEpochs(boolean paired, double wallNoiseNs, double taskNoiseNs) {
  private static final int FEWEST_EPOCHS = 3;
  private static final double TAIL = 0.025;

  static PairedEpochs of(Epochs before, Epochs after) {
    if (before.list().size() < FEWEST_EPOCHS
        || before.duration().count() != after.duration().count()
        || !graphs(before).equals(graphs(after))) {
      return new PairedEpochs(false, 0, 0);
    }
    return new PairedEpochs(
        true,
        noiseNs(before, after, Epochs.Epoch::ns),
        noiseNs(before, after, Epochs.Epoch::taskNs));
  }

  private static List<String> graphs(Epochs epochs) {
    return epochs.list().stream().map(Epochs.Epoch::graph).toList();
  }

  /** The common change is a factor or a constant, whichever fits the epochs better. */
  private static double noiseNs(Epochs before, Epochs after, ToLongFunction<Epochs.Epoch> time) {
    long[] was = before.list().stream().mapToLong(time).toArray();
    long[] is = after.list().stream().mapToLong(time).toArray();
    double wasNs = (double) Arrays.stream(was).sum();
    double isNs = (double) Arrays.stream(is).sum();
    double squares =
        Math.min(
            residualSquares(was, is, isNs / Math.max(1, wasNs), 0),
            residualSquares(was, is, 1, (isNs - wasNs) / was.length));
    int freedom = was.length - 1;
    double t = TDistribution.of(freedom).inverseSurvivalProbability(TAIL);
    return t * Math.sqrt(squares / freedom * before.duration().count());
  }

  private static double residualSquares(long[] was, long[] is, double factor, double constantNs) {
    return IntStream.range(0, was.length)
        .mapToDouble(i -> Math.pow(is[i] - factor * was[i] - constantNs, 2))
        .sum();
  }
}
