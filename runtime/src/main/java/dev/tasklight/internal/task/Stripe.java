package dev.tasklight.internal.task;

import dev.tasklight.internal.key.KeyType;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.Arrays;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A hash table of waiting tasks, under a spin lock that callers take. It probes an array of numbers
 * and keeps the references dense, since a large sparse array of them is slow to collect.
 */
final class Stripe {
  private static final int FIRST_CAPACITY = 4;
  private static final int RUN_BITS = 2;
  private static final int SPINS = 64;
  private static final VarHandle LOCKED = lockedHandle();

  private final KeyType keyType;

  @SuppressWarnings("UnusedVariable") // Through LOCKED.
  private volatile int locked;

  /** Linear probing. Each is 0, or a key's hash above its task's index plus one. */
  private long[] slots = new long[2 * FIRST_CAPACITY];

  private @Nullable Instance[] tasks = new Instance[FIRST_CAPACITY];

  /** The indices of {@link #tasks}: from {@link #size} on, those that are free. */
  private int[] free = IntStream.range(0, FIRST_CAPACITY).toArray();

  private int size;

  Stripe(KeyType keyType) {
    this.keyType = keyType;
  }

  void lock() {
    if (!LOCKED.compareAndSet(this, 0, 1)) {
      lockContended();
    }
  }

  void unlock() {
    LOCKED.setRelease(this, 0);
  }

  int size() {
    return size;
  }

  /** Returns the position of the task with the same key, or a negative number. */
  int find(Instance like) {
    int hash = hash(like);
    int mask = slots.length - 1;
    for (int at = hash & mask; slots[at] != 0; at = (at + 1) & mask) {
      if (hashIn(slots[at]) == hash) {
        Instance task = get(at);
        if (task.bits == like.bits && keyType.equalGivenBits(task.key, like.key)) {
          return at;
        }
      }
    }
    return -1;
  }

  Instance get(int position) {
    return Objects.requireNonNull(tasks[indexIn(slots[position])]);
  }

  void add(Instance task) {
    if (size == tasks.length) {
      grow();
    }
    int index = free[size++];
    tasks[index] = task;
    place(slots, ((long) hash(task) << Integer.SIZE) | (index + 1));
  }

  void remove(int position) {
    int index = indexIn(slots[position]);
    tasks[index] = null;
    free[--size] = index;
    // Closes the gap, so that no probe stops short and no tombstones pile up.
    int mask = slots.length - 1;
    int gap = position;
    for (int at = (gap + 1) & mask; slots[at] != 0; at = (at + 1) & mask) {
      if (((at - hashIn(slots[at])) & mask) >= ((at - gap) & mask)) {
        slots[gap] = slots[at];
        gap = at;
      }
    }
    slots[gap] = 0;
  }

  void forEach(Consumer<Instance> action) {
    for (Instance task : tasks) {
      if (task != null) {
        action.accept(task);
      }
    }
  }

  /** Drops all tasks. It allocates nothing, since it is also the cure for a full heap. */
  void clear() {
    Arrays.fill(slots, 0);
    Arrays.fill(tasks, null);
    for (int i = 0; i < free.length; i++) {
      free[i] = i;
    }
    size = 0;
  }

  private void grow() {
    long[] moreSlots = new long[2 * slots.length];
    int[] moreFree = IntStream.range(0, 2 * size).toArray();
    tasks = Arrays.copyOf(tasks, 2 * size);
    for (long slot : slots) {
      if (slot != 0) {
        place(moreSlots, slot);
      }
    }
    slots = moreSlots;
    free = moreFree;
  }

  private static void place(long[] into, long slot) {
    int mask = into.length - 1;
    int at = hashIn(slot) & mask;
    while (into[at] != 0) {
      at = (at + 1) & mask;
    }
    into[at] = slot;
  }

  /**
   * The low half of the mix, since the default keymap has used up the high one. Keys that follow
   * one another get slots that do, so that a sweep over a large table misses the cache less often.
   */
  private static int hash(Instance task) {
    return (int) (KeyType.mix(task.bits >>> RUN_BITS) + (task.bits & ~(-1 << RUN_BITS)));
  }

  private static int hashIn(long slot) {
    return (int) (slot >>> Integer.SIZE);
  }

  private static int indexIn(long slot) {
    return (int) slot - 1;
  }

  @SuppressWarnings("ThreadPriorityCheck") // The holder may be waiting for this core.
  private void lockContended() {
    for (int tries = 0; locked != 0 || !LOCKED.compareAndSet(this, 0, 1); tries++) {
      if (tries < SPINS) {
        Thread.onSpinWait();
      } else {
        Thread.yield();
      }
    }
  }

  private static VarHandle lockedHandle() {
    try {
      return MethodHandles.lookup().findVarHandle(Stripe.class, "locked", int.class);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("the lock's field is missing", e);
    }
  }
}
