package dev.tasklight.profile.internal.measure;

import java.lang.invoke.VarHandle;
import java.util.Queue;

/** One worker's tasks of one template. What it samples is the bytes that they allocate. */
final class TaskTally extends SampledTally {
  // The places in the array of gains.
  static final int COUNT = 0;
  static final int ALLOCATED = 1;
  static final int WALL = 2;
  static final int STARVED = 3;
  static final int GC = 4;
  static final int ASLEEP = 5;

  long starvedNs;
  long gcNs;

  /** Off the CPU for any other reason, which {@link Waits} tells apart. */
  long asleepNs;

  /** The time of its short tasks since the worker's clocks were last read. */
  long unsettledNs;

  private final long[] taken = new long[ASLEEP + 1];
  private long tasks;
  private long wallNs;

  TaskTally(Subject subject, Queue<Tally> changes) {
    super(subject, changes);
  }

  /** Called after the task's time off the CPU was added, which a reader must not see later. */
  void addTask(long ns) {
    VarHandle.storeStoreFence();
    wallNs += ns;
    tasks++;
    changed();
  }

  @Override
  long[] takeGains() {
    long count = tasks;
    long wall = wallNs;
    VarHandle.loadLoadFence();
    long[] gains = gains(new long[] {count, amount, wall, starvedNs, gcNs, asleepNs}, taken);
    // Time off the CPU that the wall time does not yet cover is left for the next call.
    long roomNs = gains[WALL];
    for (int part = STARVED; part <= ASLEEP; part++) {
      long excessNs = Math.max(0, gains[part] - roomNs);
      gains[part] -= excessNs;
      taken[part] -= excessNs;
      roomNs -= gains[part];
    }
    return gains;
  }
}
