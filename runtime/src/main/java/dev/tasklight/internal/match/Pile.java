package dev.tasklight.internal.match;

import dev.tasklight.internal.task.Activation;
import dev.tasklight.internal.task.Inlet;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * The ready and waiting tasks of one template: how many there are, and a sample in which each has
 * the same chance to be.
 */
final class Pile {
  /** Enough to notice that tasks share values, even in tens among millions. */
  private static final int MOST_SAMPLES = 4096;

  long tasks;

  /** How many of the tasks are ready. */
  long ready;

  private final List<Activation> samples = new ArrayList<>();
  private double chance = 1;

  /** How many places lie before the next one that is sampled. */
  private long gap;

  void add(Activation task) {
    count(1);
    if (gap-- == 0) {
      samples.add(task);
      gap = nextGap();
    }
  }

  /** Adds so many tasks, which lie in a range of places. It looks only at those that it samples. */
  void add(int count, int from, int to, IntFunction<@Nullable Activation> taskAt) {
    count(count);
    for (; gap < to - from; gap += 1 + nextGap()) {
      Activation task = taskAt.apply(from + (int) gap);
      if (task != null) {
        samples.add(task);
      }
    }
    gap -= to - from;
  }

  long receivedBytes() {
    return (long) (tasks * samples.stream().mapToInt(task -> task.bytes).average().orElse(0));
  }

  /** The bytes of all the tasks' values, for each input. */
  long[] bytesByInput(Inlet[] inlets) {
    Collections.shuffle(samples); // Since it may look only at the first.
    return new HeldValues(inlets, samples).bytesByInput(tasks);
  }

  private void count(int more) {
    tasks += more;
    while (tasks * chance > MOST_SAMPLES) {
      halve();
      gap = nextGap();
    }
  }

  private void halve() {
    chance /= 2;
    samples.removeIf(task -> ThreadLocalRandom.current().nextBoolean());
  }

  /** Geometric, since a fixed step would never pick the neighbours that share a broadcast. */
  private long nextGap() {
    return chance == 1
        ? 0
        : (long) (Math.log1p(-ThreadLocalRandom.current().nextDouble()) / Math.log1p(-chance));
  }
}
