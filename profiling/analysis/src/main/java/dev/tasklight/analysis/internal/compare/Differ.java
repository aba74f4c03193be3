package dev.tasklight.analysis.internal.compare;

import dev.tasklight.analysis.internal.compare.Diff.Change;
import dev.tasklight.analysis.internal.compare.Diff.Kind;
import dev.tasklight.analysis.internal.compare.Diff.Noise;
import dev.tasklight.analysis.internal.compare.RunFigures.Item;
import dev.tasklight.analysis.internal.model.Wording;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Objects;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import org.apache.commons.statistics.distribution.TDistribution;
import org.jspecify.annotations.Nullable;

/**
 * Makes a {@link Diff}. Each change gets an interval, and is significant if that interval excludes
 * zero and the change is big enough to matter.
 *
 * <p>Two runs give an interval from their paired epochs. Several runs also give one by Student's t,
 * which is very wide for three or four runs. So it is cut down to the hull of the intervals of all
 * pairs of runs, and a change that every pair shows stays significant.
 */
public final class Differ {
  /** A two-sided test at 99% leaves this much probability in each tail. */
  private static final double TAIL = 0.005;

  /**
   * The least change of an item, as a fraction of itself, when noise is known from several runs.
   */
  private static final double LEAST_CHANGE = 0.03;

  /** The same with one run a side. It is larger, since one run cannot show how much runs differ. */
  private static final double LEAST_CHANGE_OF_ONE_RUN = 0.10;

  /** A change must also be a part of all worker time: at least the fraction above, times this. */
  private static final double LEAST_WEIGHT = 0.3;

  /** An interval that holds zero and also a change of this fraction settles nothing. */
  private static final double LARGE_CHANGE = 0.20;

  private record Pair(RunFigures before, RunFigures after, PairedEpochs epochs) {}

  private final List<RunFigures> before;
  private final List<RunFigures> after;
  private final List<Pair> pairs = new ArrayList<>();
  private final Noise noise;

  private Differ(List<RunFigures> before, List<RunFigures> after) {
    this.before = before;
    this.after = after;
    for (RunFigures was : before) {
      after.forEach(is -> pairs.add(new Pair(was, is, PairedEpochs.of(was.epochs(), is.epochs()))));
    }
    if (pairs.size() > 1) {
      noise = Noise.RUNS;
    } else {
      noise = pairs.get(0).epochs().paired() ? Noise.EPOCHS : Noise.NONE;
    }
  }

  /** Compares two lists of runs, neither empty. */
  public static Diff of(List<RunFigures> before, List<RunFigures> after) {
    // Unless all runs measured their waits for a core, taking those out would itself be a change.
    if (Stream.concat(before.stream(), after.stream()).allMatch(RunFigures::hasCoreWaits)) {
      return new Differ(withCoreWaitsApart(before), withCoreWaitsApart(after)).diff();
    }
    return new Differ(before, after).diff();
  }

  private static List<RunFigures> withCoreWaitsApart(List<RunFigures> runs) {
    return runs.stream().map(RunFigures::withCoreWaitsApart).toList();
  }

  private Diff diff() {
    List<Item> items = all().flatMap(run -> run.items().stream()).distinct().toList();
    // Latencies overlap, so an edge weighs no more than what messages cost the workers.
    long messagesNs =
        Math.abs(items.stream().filter(Item::isMessageCost).mapToLong(this::growthNs).sum());
    ToLongFunction<Item> weight =
        item ->
            Math.min(
                Math.abs(growthNs(item)),
                item.kind() == Kind.EDGE
                    ? messagesNs
                    : item.equals(RunFigures.NO_CORE) ? ownCoreWaitNs(items) : Long.MAX_VALUE);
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

  /** More work waits longer for a core, so only the change beyond that is a cause of its own. */
  private long ownCoreWaitNs(List<Item> items) {
    List<Item> tasks = items.stream().filter(item -> item.kind() == Kind.TEMPLATE).toList();
    double wasNs = tasks.stream().mapToDouble(item -> meanNs(before, item)).sum();
    double isNs = tasks.stream().mapToDouble(item -> meanNs(after, item)).sum();
    // Both waits are scaled to the side with less work, so that the order of the sides is no
    // matter.
    double lessNs = Math.min(wasNs, isNs);
    return Math.round(
        Math.abs(
            meanNs(after, RunFigures.NO_CORE) * lessNs / Math.max(1, isNs)
                - meanNs(before, RunFigures.NO_CORE) * lessNs / Math.max(1, wasNs)));
  }

  private static int tier(Change change) {
    if (!change.significant()) {
      return change.inconclusive() ? 2 : 3;
    }
    return change.kind() == Kind.IDLE ? 1 : 0;
  }

  private Change change(Item item, long weightNs) {
    double wasNs = meanNs(before, item);
    double isNs = meanNs(after, item);
    double changeNs = isNs - wasNs;
    double noiseNs = noise == Noise.RUNS ? noiseOfRunsNs(item) : noiseNs(pairs.get(0), item);
    DoubleSummaryStatistics hull = hullOfPairs(item);
    double lowNs =
        noise == Noise.RUNS ? Math.max(hull.getMin(), changeNs - noiseNs) : hull.getMin();
    double highNs =
        noise == Noise.RUNS ? Math.min(hull.getMax(), changeNs + noiseNs) : hull.getMax();

    double least = noise == Noise.RUNS ? LEAST_CHANGE : LEAST_CHANGE_OF_ONE_RUN;
    double workerNs =
        before.stream()
            .mapToDouble(run -> (double) run.timeNs(RunFigures.WALL) * run.workers())
            .average()
            .orElse(0);
    boolean matters = weightNs >= LEAST_WEIGHT * least * workerNs;
    boolean holdsZero = lowNs <= 0 && highNs >= 0;
    return new Change(
        (Wording.word(item.kind()) + " " + item.name()).stripTrailing(),
        item.kind(),
        Math.round(wasNs),
        Math.round(isNs),
        Math.round(noiseNs),
        Math.round(lowNs),
        Math.round(highNs),
        matters && !holdsZero && Math.abs(changeNs) > least * wasNs,
        matters && holdsZero && Math.max(-lowNs, highNs) > LARGE_CHANGE * wasNs);
  }

  /** The ends of the intervals that each pair of runs gives by itself. */
  private DoubleSummaryStatistics hullOfPairs(Item item) {
    DoubleSummaryStatistics ends = new DoubleSummaryStatistics();
    for (Pair pair : pairs) {
      double wasNs = (double) pair.before().timeNs(item);
      double changeNs = pair.after().timeNs(item) - wasNs;
      double marginNs = Math.max(noiseNs(pair, item), LEAST_CHANGE_OF_ONE_RUN * wasNs);
      ends.accept(changeNs - marginNs);
      ends.accept(changeNs + marginNs);
    }
    return ends;
  }

  /**
   * Epochs record only their length and their task time, so each item gets all the noise of one.
   */
  private static double noiseNs(Pair pair, Item item) {
    return switch (item.kind()) {
      case WALL -> pair.epochs().wallNoiseNs();
      case TEMPLATE, REGION -> pair.epochs().taskNoiseNs();
      case EDGE, OVERHEAD, IDLE -> pair.epochs().wallNoiseNs() * pair.before().workers();
    };
  }

  private double noiseOfRunsNs(Item item) {
    int freedom = before.size() + after.size() - 2;
    double pooled = (squares(before, item) + squares(after, item)) / freedom;
    double t = TDistribution.of(freedom).inverseSurvivalProbability(TAIL);
    return t * Math.sqrt(pooled * (1.0 / before.size() + 1.0 / after.size()));
  }

  /** The sum of the squared deviations from the mean. */
  private static double squares(List<RunFigures> runs, Item item) {
    double meanNs = meanNs(runs, item);
    return runs.stream().mapToDouble(run -> Math.pow(run.timeNs(item) - meanNs, 2)).sum();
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
