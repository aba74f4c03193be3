package dev.tasklight.analysis.internal.metrics;

import java.util.function.ToLongFunction;

/**
 * What the bodies of some tasks did with their time.
 *
 * @param starvedNs able to run, but without a core
 * @param blockedNs asleep, or waiting for I/O or a future
 */
public record BodyTime(
    long tasks,
    long cpuNs,
    long starvedNs,
    long lockNs,
    long blockedNs,
    long gcNs,
    long allocatedBytes) {
  public static final BodyTime ZERO = new BodyTime(0, 0, 0, 0, 0, 0, 0);

  public long wallNs() {
    return cpuNs + starvedNs + lockNs + blockedNs + gcNs;
  }

  /** One part, such as {@link #lockNs}, as a fraction of all five. */
  public double fraction(ToLongFunction<BodyTime> part) {
    return (double) part.applyAsLong(this) / Math.max(1, wallNs());
  }

  /** The wait for a core, as a fraction of all time but the wait for locks. */
  public double starvedPart() {
    return (double) starvedNs / Math.max(1, wallNs() - lockNs);
  }

  BodyTime plus(BodyTime other) {
    return new BodyTime(
        tasks + other.tasks,
        cpuNs + other.cpuNs,
        starvedNs + other.starvedNs,
        lockNs + other.lockNs,
        blockedNs + other.blockedNs,
        gcNs + other.gcNs,
        allocatedBytes + other.allocatedBytes);
  }
}
