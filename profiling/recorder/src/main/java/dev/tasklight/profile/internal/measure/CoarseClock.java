package dev.tasklight.profile.internal.measure;

/**
 * The ticker's count, which costs next to nothing to read. A call that was not timed has lasted at
 * least since the first tick after its start.
 */
final class CoarseClock {
  private static final int KEPT = 4096;
  private static final long[] TIMES_NS = new long[KEPT];

  private static volatile long ticks;
  private static volatile long timedTicks;

  private CoarseClock() {}

  /** It counts first, so that whoever read the old count did so before the time that is kept. */
  static synchronized void tick() {
    long tick = ticks;
    ticks = tick + 1;
    TIMES_NS[(int) (tick % KEPT)] = System.nanoTime();
    timedTicks = tick + 1;
  }

  static long ticks() {
    return ticks;
  }

  /** At most the time since {@link #ticks} gave this count, and 0 if it has not ticked since. */
  static long leastNsSince(long count) {
    long timed = timedTicks;
    if (timed <= count) {
      return 0;
    }
    long first = Math.max(count, timed - KEPT / 2);
    return System.nanoTime() - TIMES_NS[(int) (first % KEPT)];
  }
}
