package dev.tasklight.internal.match;

import dev.tasklight.internal.codec.Footprint;
import dev.tasklight.internal.task.Activation;
import dev.tasklight.internal.task.Inlet;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * The ready or the waiting tasks of one template: how many there are, and a sample in which each
 * has the same chance to be.
 */
final class Pile {
  /** Enough to notice that tasks share values, even in tens among millions. */
  private static final int MOST_SAMPLES = 4096;

  /** Each slot of a gather is a value to look at, so wide gathers get fewer samples. */
  private static final int MOST_SLOTS = 4 * MOST_SAMPLES;

  /** Weighing a value may walk all of it, so only a few are weighed. */
  private static final int WEIGHED = 16;

  /** So many values that exactly two samples hold are no coincidence. */
  private static final int FEWEST_PAIRS = 3;

  long tasks;

  private final List<Activation> samples = new ArrayList<>();
  private double chance = 1;
  private long gatheredSlots;

  /** How many places lie before the next one that is sampled. */
  private long gap;

  void add(Activation task) {
    count(1);
    if (gap-- == 0) {
      keep(task);
      gap = nextGap();
    }
  }

  /** Adds so many tasks, which lie in a range of places. It looks only at those that it samples. */
  void add(int count, int from, int to, IntFunction<@Nullable Activation> taskAt) {
    count(count);
    for (; gap < to - from; gap += 1 + nextGap()) {
      Activation task = taskAt.apply(from + (int) gap);
      if (task != null) {
        keep(task);
      }
    }
    gap -= to - from;
  }

  long receivedBytes() {
    return (long) (tasks * samples.stream().mapToInt(task -> task.bytes).average().orElse(0));
  }

  /** Adds one to a value's count for each sample that has it in this input. */
  IdentityHashMap<Object, Integer> countHolders(
      Inlet inlet, IdentityHashMap<Object, Integer> holders) {
    for (Activation task : samples) {
      Object value = task.value(inlet.index);
      if (value instanceof GatherState slots) {
        for (int slot = 0; slot < slots.size(); slot++) {
          countHolder(slots.peek(slot), holders);
        }
      } else {
        countHolder(value, holders);
      }
    }
    return holders;
  }

  /** Of a value that other inputs or piles hold too, this counts only its share. */
  long bytesOf(Inlet inlet, IdentityHashMap<Object, Integer> allHolders) {
    List<Object> single = new ArrayList<>();
    List<Object> shared = new ArrayList<>();
    double shares = 0;
    double pairs = 0;
    for (Map.Entry<Object, Integer> own : countHolders(inlet, new IdentityHashMap<>()).entrySet()) {
      int holders = Math.max(own.getValue(), allHolders.getOrDefault(own.getKey(), 0));
      double share = (double) own.getValue() / holders;
      (holders == 1 ? single : shared).add(own.getKey());
      shares += holders == 1 ? 0 : share;
      pairs += holders == 2 ? share : 0;
    }
    // The values that were seen once and twice tell how many were not seen at all, by Chao's
    // estimator for a sample without replacement. With no pairs, it just scales up.
    double once = single.size();
    double twice = pairs >= FEWEST_PAIRS ? pairs : 0;
    double odds = (double) samples.size() / Math.max(0, tasks - samples.size());
    double others = once == 0 ? 0 : once + once * once / (2 * twice + once * odds);
    return Math.round(others * meanBytes(inlet, single) + shares * meanBytes(inlet, shared));
  }

  private static void countHolder(@Nullable Object value, Map<Object, Integer> holders) {
    if (value != null) {
      holders.merge(
          value instanceof SealedValue sealed ? sealed.seal().value() : value, 1, Integer::sum);
    }
  }

  private void count(int more) {
    tasks += more;
    while (tasks * chance > MOST_SAMPLES) {
      halve();
      gap = nextGap();
    }
  }

  private void keep(Activation task) {
    samples.add(task);
    for (Inlet inlet : task.template.inlets) {
      gatheredSlots += task.value(inlet.index) instanceof GatherState slots ? slots.size() : 0;
    }
    if (gatheredSlots > MOST_SLOTS && samples.size() > 2 * WEIGHED) {
      halve();
    }
  }

  private void halve() {
    chance /= 2;
    gatheredSlots /= 2;
    samples.removeIf(task -> ThreadLocalRandom.current().nextBoolean());
  }

  /** Geometric, since a fixed step would never pick the neighbours that share a broadcast. */
  private long nextGap() {
    return chance == 1
        ? 0
        : (long) (Math.log1p(-ThreadLocalRandom.current().nextDouble()) / Math.log1p(-chance));
  }

  private static double meanBytes(Inlet inlet, List<Object> values) {
    int count = Math.min(WEIGHED, values.size());
    double bytes = 0;
    for (int i = 0; i < count; i++) {
      bytes += weigh(inlet, values.get(i));
    }
    return bytes / Math.max(1, count);
  }

  private static long weigh(Inlet inlet, @Nullable Object value) {
    try {
      if (value instanceof FoldState fold) {
        return weigh(inlet, fold.peek());
      }
      return value == FoldState.EMPTY ? 0 : Footprint.of(inlet.codec, value);
    } catch (RuntimeException itsTaskHasStartedToChangeIt) {
      return 0;
    }
  }
}
