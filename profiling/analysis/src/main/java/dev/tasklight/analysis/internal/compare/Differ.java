package dev.tasklight.analysis.internal.compare;

import dev.tasklight.analysis.internal.compare.Diff.Change;
import dev.tasklight.analysis.internal.compare.Diff.Kind;
import dev.tasklight.analysis.internal.compare.Diff.Noise;
import dev.tasklight.analysis.internal.compare.RunFigures.Item;
import dev.tasklight.analysis.internal.model.Wording;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import org.apache.commons.statistics.distribution.TDistribution;
import org.jspecify.annotations.Nullable;

/**
 * Makes a {@link Diff}. A change is significant if it exceeds the noise, and is big enough to
 * matter.
 */
public final class Differ {
  /** A two-sided test at 99% leaves this much probability in each tail. */
  private static final double TAIL = 0.005;

  private static final int FEWEST_EPOCHS = 3;

  /**
   * The least change of an item, as a fraction of itself, when noise is known from several runs.
   */
  private static final double LEAST_CHANGE = 0.03;

  /** The same with one run a side. It is larger, since one run cannot show how much runs differ. */
  private static final double LEAST_CHANGE_OF_ONE_RUN = 0.10;

  /** A change must also be a part of all worker time: at least the fraction above, times this. */
  private static final double LEAST_WEIGHT = 0.3;

  private final List<RunFigures> before;
  private final List<RunFigures> after;
  private final Noise noise;

  private Differ(List<RunFigures> before, List<RunFigures> after) {
    this.before = before;
    this.after = after;
    if (before.size() + after.size() > 2) {
      noise = Noise.RUNS;
    } else {
      noise = all().allMatch(run -> run.epochCount() >= FEWEST_EPOCHS) ? Noise.EPOCHS : Noise.NONE;
    }
  }

  /** Compares two lists of runs, neither empty. */
  public static Diff of(List<RunFigures> before, List<RunFigures> after) {
    return new Differ(before, after).diff();
  }

  private Diff diff() {
    List<Item> items = all().flatMap(run -> run.items().stream()).distinct().toList();
    // Latencies overlap, so an edge weighs no more than what messages cost the workers.
    long messagesNs =
        Math.abs(items.stream().filter(Item::isMessageCost).mapToLong(this::growthNs).sum());
    ToLongFunction<Item> weight =
        item ->
            Math.min(
                Math.abs(growthNs(item)), item.kind() == Kind.EDGE ? messagesNs : Long.MAX_VALUE);
    List<Change> changes =
        items.stream()
            .filter(
                item -> item.kind() != Kind.WALL && all().anyMatch(run -> run.timeNs(item) != 0))
            .sorted(Comparator.comparingLong(weight).reversed())
            .map(item -> change(item, weight.applyAsLong(item)))
            .sorted(Comparator.comparingInt(Differ::tier))
            .toList();
    return new Diff(
        before.size(),
        after.size(),
        noise,
        setupChanges(),
        change(RunFigures.WALL, Long.MAX_VALUE),
        changes);
  }

  private static int tier(Change change) {
    if (!change.significant()) {
      return 2;
    }
    return change.kind() == Kind.IDLE ? 1 : 0;
  }

  private Change change(Item item, long weightNs) {
    double wasNs = meanNs(before, item);
    double isNs = meanNs(after, item);
    double noiseNs = noiseNs(item);
    double least = noise == Noise.RUNS ? LEAST_CHANGE : LEAST_CHANGE_OF_ONE_RUN;
    double workerNs =
        before.stream()
            .mapToDouble(run -> (double) run.timeNs(RunFigures.WALL) * run.workers())
            .average()
            .orElse(0);
    boolean significant =
        Math.abs(isNs - wasNs) > Math.max(noiseNs, least * wasNs)
            && weightNs >= LEAST_WEIGHT * least * workerNs;
    String what = (Wording.word(item.kind()) + " " + item.name()).stripTrailing();
    return new Change(
        what, item.kind(), Math.round(wasNs), Math.round(isNs), Math.round(noiseNs), significant);
  }

  private double noiseNs(Item item) {
    return switch (noise) {
      case RUNS -> {
        int freedom = before.size() + after.size() - 2;
        double pooled = (squares(before, item) + squares(after, item)) / freedom;
        yield studentsT(freedom) * Math.sqrt(pooled * (1.0 / before.size() + 1.0 / after.size()));
      }
      case EPOCHS ->
          studentsT(all().mapToLong(RunFigures::epochCount).sum() - 2)
              * Math.sqrt(all().mapToDouble(run -> run.varianceByEpochs(item)).sum());
      case NONE -> 0;
    };
  }

  /** The sum of the squared deviations from the mean. */
  private static double squares(List<RunFigures> runs, Item item) {
    double meanNs = meanNs(runs, item);
    return runs.stream().mapToDouble(run -> Math.pow(run.timeNs(item) - meanNs, 2)).sum();
  }

  private static double studentsT(long freedom) {
    return TDistribution.of((double) freedom).inverseSurvivalProbability(TAIL);
  }

  private long growthNs(Item item) {
    return Math.round(meanNs(after, item) - meanNs(before, item));
  }

  private static double meanNs(List<RunFigures> runs, Item item) {
    return runs.stream().mapToLong(run -> run.timeNs(item)).average().orElseThrow();
  }

  private List<Diff.SetupChange> setupChanges() {
    return all()
        .flatMap(run -> run.setup().keySet().stream())
        .distinct()
        .map(name -> new Diff.SetupChange(name, setting(before, name), setting(after, name)))
        .filter(change -> !Objects.equals(change.before(), change.after()))
        .toList();
  }

  private static @Nullable String setting(List<RunFigures> runs, String name) {
    List<String> values =
        runs.stream()
            .map(run -> run.setup().get(name))
            .filter(Objects::nonNull)
            .distinct()
            .sorted()
            .toList();
    return values.isEmpty() ? null : String.join(" | ", values);
  }

  private Stream<RunFigures> all() {
    return Stream.concat(before.stream(), after.stream());
  }
}
