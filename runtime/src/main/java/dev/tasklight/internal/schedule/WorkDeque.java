package dev.tasklight.internal.schedule;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A Chase-Lev deque: one owner pushes and pops the newest job, and any thread steals the oldest.
 */
final class WorkDeque {
  private static final VarHandle SLOT = MethodHandles.arrayElementVarHandle(Job[].class);

  // The two ends are cache lines apart, from each other and from any other object.
  private static final int TOP = 16;
  private static final int BOTTOM = 32;
  private final AtomicLongArray ends = new AtomicLongArray(48);

  @SuppressWarnings("AvoidVolatileArray") // Slots are published through BOTTOM.
  private volatile @Nullable Job[] slots = new Job[256];

  boolean isEmpty() {
    return ends.get(TOP) >= ends.get(BOTTOM);
  }

  /** For the owner. */
  long size() {
    return ends.getPlain(BOTTOM) - ends.getAcquire(TOP);
  }

  /** For any thread. Jobs that come or go meanwhile may be missed. */
  void forEach(Consumer<Job> action) {
    long bottom = ends.get(BOTTOM);
    @Nullable Job[] ring = slots;
    for (long at = ends.get(TOP); at < bottom; at++) {
      Job job = ring[index(ring, at)];
      if (job != null) {
        action.accept(job);
      }
    }
  }

  void push(Job job) {
    long bottom = ends.getPlain(BOTTOM);
    long top = ends.getAcquire(TOP);
    @Nullable Job[] ring = slots;
    if (bottom - top >= ring.length) {
      ring = grow(ring, top, bottom);
    }
    ring[index(ring, bottom)] = job;
    ends.setRelease(BOTTOM, bottom + 1); // Pairs with the read in steal.
  }

  @Nullable Job pop() {
    long bottom = ends.getPlain(BOTTOM) - 1;
    if (bottom < ends.getAcquire(TOP)) {
      return null;
    }
    // A volatile write, then a volatile read: a thief sees our claim, or we see its theft.
    ends.set(BOTTOM, bottom);
    long top = ends.get(TOP);
    if (top >= bottom) {
      boolean won = top == bottom && ends.compareAndSet(TOP, top, top + 1);
      ends.setRelease(BOTTOM, bottom + 1);
      if (!won) {
        return null;
      }
    }
    @Nullable Job[] ring = slots;
    Job job = ring[index(ring, bottom)];
    ring[index(ring, bottom)] = null;
    return job;
  }

  /** Returns null if the deque is empty, or if another thread got there first. */
  @Nullable Job steal() {
    long top = ends.get(TOP);
    if (top >= ends.get(BOTTOM)) {
      return null;
    }
    @Nullable Job[] ring = slots;
    Job job = ring[index(ring, top)];
    if (job == null || !ends.compareAndSet(TOP, top, top + 1)) {
      return null;
    }
    SLOT.compareAndSet(ring, index(ring, top), job, null); // The owner may have reused the slot.
    return job;
  }

  private @Nullable Job[] grow(@Nullable Job[] ring, long top, long bottom) {
    @Nullable Job[] larger = new Job[2 * ring.length];
    for (long at = top; at < bottom; at++) {
      larger[index(larger, at)] = ring[index(ring, at)];
    }
    slots = larger;
    return larger;
  }

  private static int index(@Nullable Job[] ring, long position) {
    return (int) position & (ring.length - 1);
  }
}
