package dev.tasklight.workloads.internal.taskbench;

import java.util.Arrays;
import java.util.SplittableRandom;

/** What a task does with its time. Each returns a finite result that depends on all its work. */
enum Kernel {
  EMPTY,
  COMPUTE_BOUND,
  MEMORY_BOUND,
  LOAD_IMBALANCE;

  static final int LANES = 64;

  private static final ThreadLocal<Scratch> SCRATCH = ThreadLocal.withInitial(Scratch::new);

  /** The task's id decides its share of the work under {@link #LOAD_IMBALANCE}. */
  double run(int iterations, long taskId) {
    return switch (this) {
      case EMPTY -> 0;
      case COMPUTE_BOUND -> compute(iterations);
      case MEMORY_BOUND -> SCRATCH.get().copyBlocks(iterations);
      case LOAD_IMBALANCE -> compute(new SplittableRandom(taskId).nextLong(2L * iterations + 1));
    };
  }

  /** From between -1 and 0 the values creep towards 0, and never overflow or go subnormal. */
  private static double compute(long rounds) {
    double[] a = new double[LANES];
    Arrays.fill(a, -0.5);
    for (long round = 0; round < rounds; round++) {
      for (int i = 0; i < LANES; i++) {
        a[i] = a[i] * a[i] + a[i];
      }
    }
    return a[0] + a[LANES - 1];
  }

  /** A worker's two buffers, walked round and round so that no block is still in a near cache. */
  private static final class Scratch {
    private static final int BLOCK = 4096;
    private static final int BYTES = 32 << 20;

    private final byte[] from = new byte[BYTES];
    private final byte[] to = new byte[BYTES];
    private int offset;

    double copyBlocks(int blocks) {
      for (int i = 0; i < blocks; i++) {
        offset = (offset + BLOCK) % BYTES;
        System.arraycopy(from, offset, to, offset, BLOCK);
      }
      return to[offset];
    }
  }
}
