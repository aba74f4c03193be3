package dev.tasklight.workloads.internal.harness;

import dev.tasklight.Run;
import dev.tasklight.World;

/** The time from first seed to end of fence, over all repeats and of the last alone. */
public record Timing(long totalNs, long lastNs) {
  /** As {@link #of}, where only rank 0 calls {@code seed}. */
  public static Timing seededByRankZero(World world, Run run, int repeats, Runnable seed) {
    return of(world, run, repeats, world.rank() == 0 ? seed : () -> {});
  }

  /** Collective: seeds and fences, {@code repeats} times over. */
  public static Timing of(World world, Run run, int repeats, Runnable seed) {
    world.barrier();
    long beginNs = System.nanoTime();
    long lastBeginNs = beginNs;
    for (int i = 0; i < repeats; i++) {
      lastBeginNs = System.nanoTime();
      seed.run();
      run.fence();
    }
    long endNs = System.nanoTime();
    return new Timing(endNs - beginNs, endNs - lastBeginNs);
  }
}
