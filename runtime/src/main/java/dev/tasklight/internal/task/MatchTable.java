package dev.tasklight.internal.task;

import dev.tasklight.internal.key.KeyType;
import java.util.Arrays;
import java.util.function.Consumer;

/**
 * The tasks of one template that have some of their inputs, in stripes that workers seldom share.
 */
final class MatchTable {
  private static final int STRIPES_PER_WORKER = 16;

  private final KeyType keyType;
  private final Stripe[] stripes;
  private final int shift;

  MatchTable(KeyType keyType, int workers) {
    this.keyType = keyType;
    stripes = new Stripe[Integer.highestOneBit(workers * STRIPES_PER_WORKER)];
    Arrays.setAll(stripes, i -> new Stripe(keyType, PackedTasks.WORTHWHILE_PILE / stripes.length));
    shift = Long.numberOfLeadingZeros(stripes.length - 1);
  }

  Stripe stripeOf(Instance task) {
    return stripes[(int) ((keyType.neighbourhood(task.bits) * 0x9E3779B97F4A7C15L) >>> shift)];
  }

  /** Exact only while the graph is quiet. */
  long size() {
    long size = 0;
    for (Stripe stripe : stripes) {
      size += stripe.size();
    }
    return size;
  }

  void forEach(Consumer<Instance> action) {
    for (Stripe stripe : stripes) {
      stripe.lock();
      try {
        stripe.forEach(action);
      } finally {
        stripe.unlock();
      }
    }
  }

  void clear() {
    for (Stripe stripe : stripes) {
      stripe.lock();
      stripe.clear();
      stripe.unlock();
    }
  }
}
