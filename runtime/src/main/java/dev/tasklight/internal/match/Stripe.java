package dev.tasklight.internal.match;

import dev.tasklight.internal.key.KeyType;
import dev.tasklight.internal.task.Activation;
import dev.tasklight.internal.task.Topology;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicIntegerFieldUpdater;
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
  private static final Activation[] NO_TASKS = {};
  private static final int[] NO_INDICES = {};
  private static final int SPINS = 64;
  private static final AtomicIntegerFieldUpdater<Stripe> LOCKED =
      AtomicIntegerFieldUpdater.newUpdater(Stripe.class, "locked");

  /** Keys that differ only in so many low bits form a run, and have adjacent slots. */
  private static final int RUN_BITS = 5;

  /** A probe steps over a run, or each key would walk through it. Odd, so it visits every slot. */
  private static final int STEP = (1 << RUN_BITS) + 1;

  /** The inverse of {@link #STEP} modulo 2^32, which converts a distance in slots to probes. */
  private static final int STEP_INVERSE = 0x3E0F83E1;

  private final Topology topology;
  private final KeyType keyType;

  /** Once it holds so many tasks, further ones are packed. */
  private final int packingThreshold;

  @SuppressWarnings("UnusedVariable") // Through LOCKED.
  private volatile int locked;

  /**
   * The hash table. A slot is 0 if empty, or else has a key's hash in its high half and its task's
   * index plus one in its low half.
   */
  private long[] slots = NO_SLOTS;

  /** Null at an index that is free, or whose task is {@link #packed}. */
  private @Nullable Activation[] tasks = NO_TASKS;

  private @Nullable PackedWaiting packed;

  /** The indices of {@link #tasks}: from {@link #size} on, those that are free. */
  private int[] free = NO_INDICES;

  private int size;

  // The collector puts stripes side by side. These keep their locks in different cache lines.
  long padding0;
  long padding1;
  long padding2;

  Stripe(Topology topology, KeyType keyType, int packingThreshold) {
    this.topology = topology;
    this.keyType = keyType;
    this.packingThreshold = packingThreshold;
  }

  void lock() {
    if (!LOCKED.compareAndSet(this, 0, 1)) {
      lockContended();
    }
  }

  void unlock() {
    LOCKED.lazySet(this, 0);
  }

  int size() {
    return size;
  }

  /** Returns the position of the task with the same key, or a negative number. */
  int find(Activation like) {
    return find(like, hash(like));
  }

  int find(Activation like, int hash) {
    int mask = slots.length - 1;
    for (int at = hash & mask; slots[at] != 0; at = (at + STEP) & mask) {
      if (hashIn(slots[at]) == hash && matches(indexIn(slots[at]), like)) {
        return at;
      }
    }
    return -1;
  }

  /** Returns the task that a send has found. If that was packed, the send now is the task. */
  Activation claim(int position, Activation send) {
    int index = indexIn(slots[position]);
    Activation task = tasks[index];
    if (task != null) {
      return task;
    }
    packed().moveInto(index, send);
    tasks[index] = send;
    return send;
  }

  void add(Activation task) {
    int index = freeIndex();
    tasks[index] = task;
    enter(hash(task), index);
  }

  /** Adds a task that has one input and that nothing else refers to, so that it may be packed. */
  void addFresh(Activation task, int hash) {
    int index = freeIndex();
    if (size < packingThreshold) {
      tasks[index] = task;
    } else {
      packed().put(index, task);
    }
    enter(hash, index);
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

  void forEach(Consumer<Activation> action) {
    for (int position = 0; position < slots.length; position++) {
      Activation task = taskAt(position);
      if (task != null) {
        action.accept(task);
      }
    }
  }

  void addTo(Pile pile) {
    pile.add(size, 0, slots.length, this::taskAt);
  }

  /** Returns the task or a copy of it, or null for an empty slot. */
  private @Nullable Activation taskAt(int position) {
    if (slots[position] == 0) {
      return null;
    }
    int index = indexIn(slots[position]);
    return tasks[index] != null ? tasks[index] : packed().copyOf(index);
  }

  /** Drops all tasks and the arrays that held them, without allocating. */
  void clear() {
    slots = NO_SLOTS;
    tasks = NO_TASKS;
    packed = null;
    free = NO_INDICES;
    size = 0;
  }

  private boolean matches(int index, Activation like) {
    Activation task = tasks[index];
    return task == null
        ? packed().matches(index, like)
        : task.bits == like.bits && keyType.equalGivenBits(task.key, like.key);
  }

  private PackedWaiting packed() {
    if (packed == null) {
      packed = new PackedWaiting(topology);
    }
    return packed;
  }

  private int freeIndex() {
    if (size == tasks.length) {
      grow();
    }
    return free[size];
  }

  private void enter(int hash, int index) {
    size++;
    place(slots, ((long) hash << Integer.SIZE) | (index + 1));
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
   * Uses the low half of the mixed bits, since the default keymap chose this rank by the high half.
   * Keys that follow one another get slots that do, so that a sweep over a large table misses the
   * cache less often.
   */
  static int hash(Activation task) {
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
}
