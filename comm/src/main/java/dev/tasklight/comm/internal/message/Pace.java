package dev.tasklight.comm.internal.message;

/**
 * How eagerly a rank's waiting threads look for news. With a core for each worker, looking is
 * nearly free. With fewer, every look takes time from a thread that has work.
 *
 * @param crowding how many of this host's workers share a core, at least 1
 */
public record Pace(int crowding) {
  public static final Pace UNCROWDED = new Pace(1);

  private static final long MILLISECOND_NS = 1_000_000;
  private static final long LEAST_PARK_NS = 50_000;
  private static final int MOST_CROWDING = 16;

  public static Pace of(int workersPerCore) {
    return new Pace(Math.max(1, Math.min(MOST_CROWDING, workersPerCore)));
  }

  /** For a worker with no job. It is woken when there is one. */
  public Backoff ofIdleWorker() {
    return backoff(400_000, 20 * MILLISECOND_NS * crowding);
  }

  /** For a thread that waits for a message or for room. */
  Backoff ofWaiter(boolean alert) {
    return backoff(alert ? 300_000 : 50_000, longestParkNs());
  }

  /** For how long the progress thread sleeps, given how long no frame has moved. */
  long progressParkNs(long quietNs, boolean othersDrive) {
    long least = othersDrive ? MILLISECOND_NS : LEAST_PARK_NS * crowding;
    long most = quietNs > 100 * MILLISECOND_NS ? longestParkNs() : crowding * MILLISECOND_NS;
    return Math.max(least, Math.min(most, quietNs));
  }

  /** The longest that a thread sleeps if it may be the one to find a message. */
  long longestParkNs() {
    return Math.max(4, crowding) * MILLISECOND_NS;
  }

  private Backoff backoff(long yieldUntilNs, long mostParkNs) {
    int parkShare = Math.max(1, 8 / crowding);
    return new Backoff(yieldUntilNs / crowding, LEAST_PARK_NS * crowding, mostParkNs, parkShare);
  }
}
