package dev.tasklight.internal.task;

import dev.tasklight.internal.key.KeyType;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.Arrays;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A hash table of waiting tasks, under a spin lock that callers take. It probes an array of numbers
 * and keeps the references dense, since a large sparse array of them is slow to collect.
 */
final class Stripe {
  private static final int FIRST_CAPACITY = 4;
  private static final long[] NO_SLOTS = {0};
  private static final Instance[] NO_TASKS = {};
  private static final int[] NO_INDICES = {};
  private static final int SPINS = 64;
  private static final VarHandle LOCKED = lockedHandle();

  /** Keys that differ only in so many low bits form a run, and have adjacent slots. */
  private static final int RUN_BITS = 5;

  /** A probe steps over a run, or each key would walk through it. Odd, so it visits every slot. */
  private static final int STEP = (1 << RUN_BITS) + 1;

  /** Times {@link #STEP}, this overflows to 1. */
  private static final int STEP_INVERSE = 0x3E0F83E1;

  private final KeyType keyType;
  private final int crowdedSize;

  @SuppressWarnings("UnusedVariable") // Through LOCKED.
  private volatile int locked;

  /** Linear probing. Each is 0, or a key's hash above its task's index plus one. */
  private long[] slots = NO_SLOTS;

  /** Null at an index that is free, or whose task is in the {@link #crowd}. */
  private @Nullable Instance[] tasks = NO_TASKS;

  private @Nullable Crowd crowd;

  /** The indices of {@link #tasks}: from {@link #size} on, those that are free. */
  private int[] free = NO_INDICES;

  private int size;

  Stripe(KeyType keyType, int crowdedSize) {
    this.keyType = keyType;
    this.crowdedSize = crowdedSize;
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
    for (int at = hash & mask; slots[at] != 0; at = (at + STEP) & mask) {
      if (hashIn(slots[at]) == hash && matches(indexIn(slots[at]), like)) {
        return at;
      }
    }
    return -1;
  }

  /** Returns the task that a send has found. If that was packed, the send now is the task. */
  Instance claim(int position, Instance send) {
    int index = indexIn(slots[position]);
    Instance task = tasks[index];
    if (task != null) {
      return task;
    }
    crowd().moveInto(index, send);
    tasks[index] = send;
    return send;
  }

  void add(Instance task) {
    int index = freeIndex();
    tasks[index] = task;
    enter(task, index);
  }

  /** Adds a task that has one input and that nothing else refers to, so that it may be packed. */
  void addFresh(Instance task) {
    if (size < crowdedSize) {
      add(task);
      return;
    }
    int index = freeIndex();
    crowd().put(index, task);
    enter(task, index);
  }

  void remove(int position) {
    int index = indexIn(slots[position]);
    tasks[index] = null;
    free[--size] = index;
    // Closes the gap, so that no probe stops short and no tombstones pile up.
    int mask = slots.length - 1;
    int gap = position;
    for (int at = (gap + STEP) & mask; slots[at] != 0; at = (at + STEP) & mask) {
      if (steps(hashIn(slots[at]), at, mask) >= steps(gap, at, mask)) {
        slots[gap] = slots[at];
        gap = at;
      }
    }
    slots[gap] = 0;
  }

  void forEach(Consumer<Instance> action) {
    for (long slot : slots) {
      if (slot != 0) {
        Instance task = tasks[indexIn(slot)];
        action.accept(task != null ? task : crowd().copyOf(indexIn(slot)));
      }
    }
  }

  /**
   * Drops all tasks and their room. It allocates nothing, since it is also the cure for a full
   * heap.
   */
  void clear() {
    slots = NO_SLOTS;
    tasks = NO_TASKS;
    crowd = null;
    free = NO_INDICES;
    size = 0;
  }

  private boolean matches(int index, Instance like) {
    Instance task = tasks[index];
    return task == null
        ? crowd().matches(index, like)
        : task.bits == like.bits && keyType.equalGivenBits(task.key, like.key);
  }

  private Crowd crowd() {
    if (crowd == null) {
      crowd = new Crowd();
    }
    return crowd;
  }

  private int freeIndex() {
    if (size == tasks.length) {
      grow();
    }
    return free[size];
  }

  private void enter(Instance task, int index) {
    size++;
    place(slots, ((long) hash(task) << Integer.SIZE) | (index + 1));
  }

  private void grow() {
    int capacity = Math.max(FIRST_CAPACITY, 2 * size);
    long[] moreSlots = new long[2 * capacity];
    int[] moreFree = IntStream.range(0, capacity).toArray();
    tasks = Arrays.copyOf(tasks, capacity);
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
      at = (at + STEP) & mask;
    }
    into[at] = slot;
  }

  /** How many steps take a probe from one position to another. */
  private static int steps(int from, int to, int mask) {
    return ((to - from) * STEP_INVERSE) & mask;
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
