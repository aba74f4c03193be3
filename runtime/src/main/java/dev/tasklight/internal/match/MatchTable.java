package dev.tasklight.internal.match;

import dev.tasklight.internal.key.KeyType;
import dev.tasklight.internal.task.Activation;
import dev.tasklight.internal.task.TemplateState;
import dev.tasklight.internal.task.Topology;
import java.lang.invoke.VarHandle;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The tasks of one template that have some of their inputs, in stripes that workers seldom share.
 *
 * <p>A graph can have thousands of templates, most of which never use more than a few stripes. So a
 * stripe is made when a task first needs it, and so is its row of the table.
 */
final class MatchTable {
  private static final int STRIPES_PER_WORKER = 16;
  private static final int ROW_BITS = 5;
  private static final int ROW_LENGTH = 1 << ROW_BITS;

  /** A link in the list of the stripes that exist. */
  private record Made(Stripe stripe, @Nullable Made earlier) {}

  private final Topology topology;
  private final TemplateState template;
  private final KeyType keyType;
  private final int stripes;
  private final int shift;
  private final Stripe[][] rows;
  private volatile @Nullable Made latest;

  MatchTable(Topology topology, TemplateState template, int workers) {
    this.topology = topology;
    this.template = template;
    keyType = template.keyType;
    stripes = Integer.highestOneBit(workers * STRIPES_PER_WORKER);
    shift = Long.numberOfLeadingZeros(stripes - 1);
    rows = new Stripe[Math.max(1, stripes / ROW_LENGTH)][];
  }

  Stripe stripeOf(Activation task) {
    int index = (int) ((keyType.neighbourhood(task.bits) * 0x9E3779B97F4A7C15L) >>> shift);
    Stripe[] row = rows[index >>> ROW_BITS];
    Stripe stripe = row == null ? null : row[index & (ROW_LENGTH - 1)];
    VarHandle.acquireFence(); // Pairs with the fence in make.
    return stripe != null ? stripe : make(index >>> ROW_BITS, index & (ROW_LENGTH - 1));
  }

  /** Exact only while the graph is quiet. */
  long size() {
    long size = 0;
    for (Made made = latest; made != null; made = made.earlier) {
      size += made.stripe.size();
    }
    return size;
  }

  void forEach(Consumer<Activation> action) {
    for (Made made = latest; made != null; made = made.earlier) {
      made.stripe.lock();
      try {
        made.stripe.forEach(action);
      } finally {
        made.stripe.unlock();
      }
    }
  }

  void addTo(Census census) {
    for (Made made = latest; made != null; made = made.earlier) {
      made.stripe.lock();
      try {
        if (made.stripe.size() > 0) {
          made.stripe.addTo(census.of(template));
        }
      } finally {
        made.stripe.unlock();
      }
    }
  }

  void clear() {
    for (Made made = latest; made != null; made = made.earlier) {
      made.stripe.lock();
      made.stripe.clear();
      made.stripe.unlock();
    }
  }

  private synchronized Stripe make(int row, int column) {
    if (rows[row] == null) {
      rows[row] = new Stripe[ROW_LENGTH];
    }
    if (rows[row][column] == null) {
      Stripe stripe = new Stripe(topology, keyType, PackedTasks.PACKING_THRESHOLD / stripes);
      latest = new Made(stripe, latest);
      VarHandle.releaseFence();
      rows[row][column] = stripe;
    }
    return rows[row][column];
  }
}
