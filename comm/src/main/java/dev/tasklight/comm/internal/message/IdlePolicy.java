package dev.tasklight.comm.internal.message;

/**
 * How eagerly a rank's waiting threads poll for messages. With a core for each worker, polling is
 * nearly free. With fewer cores, every poll takes time from a thread that has work. Each waiting
 * thread gets a {@link Backoff} from here.
 *
 * @param crowding how many of this host's workers share a core, at least 1
 * @param doorbell whether the progress thread is woken for each frame, so that none has to poll
 */
public record IdlePolicy(int crowding, boolean doorbell) {
  private static final long MILLISECOND_NS = 1_000_000;
  private static final long LONGEST_DOORBELL_PARK_NS = 4000 * MILLISECOND_NS;
  private static final long LEAST_PARK_NS = 50_000;

  /** Where only polling finds a message, slowing down further would delay each hop too much. */
  private static final int MOST_SLOWDOWN = 16;

  /** From here on, the polls of idle ranks cost more than waking a thread for each frame. */
  private static final int DOORBELL_CROWDING = 8;

  public static IdlePolicy of(int workersPerCore) {
    return new IdlePolicy(Math.max(1, workersPerCore), false);
  }

  boolean wantsDoorbell() {
    return crowding >= DOORBELL_CROWDING;
  }

  IdlePolicy withDoorbell() {
    return new IdlePolicy(crowding, true);
  }

  /** For a worker with no job. It is woken when there is one. */
  public Backoff ofIdleWorker() {
    Backoff backoff =
        backoff(400_000, wokenParkNs(), 20 * MILLISECOND_NS * (doorbell ? crowding : slowdown()));
    if (crowding == 1) {
      backoff.seekOwnCore();
    }
    return backoff;
  }

  /** For a thread that waits for a message, or for something else that will unpark it. */
  Backoff ofWaiter(boolean alert) {
    return backoff(alert ? 300_000 : 50_000, wokenParkNs(), longestParkNs());
  }

  /** For a thread that waits for room or for a lock, which it finds only by looking. */
  Backoff ofPoller(boolean alert) {
    return backoff(alert ? 300_000 : 50_000, LEAST_PARK_NS * slowdown(), longestParkNs());
  }

  /** For how long the progress thread sleeps, given how long no frame has moved. */
  long progressParkNs(long quietNs, boolean othersDrive) {
    long least = othersDrive ? MILLISECOND_NS : LEAST_PARK_NS * slowdown();
    long most = quietNs > 100 * MILLISECOND_NS ? longestParkNs() : slowdown() * MILLISECOND_NS;
    return Math.max(least, Math.min(most, quietNs));
  }

  /** The longest that a thread sleeps if it may be the one to find a message. */
  long longestParkNs() {
    return doorbell
        ? Math.min(LONGEST_DOORBELL_PARK_NS, 8L * crowding * MILLISECOND_NS)
        : Math.max(4, slowdown()) * MILLISECOND_NS;
  }

  private int slowdown() {
    return Math.min(MOST_SLOWDOWN, crowding);
  }

  /** The shortest sleep of a thread that the handler of a message would wake. */
  private long wokenParkNs() {
    return doorbell ? 2 * MILLISECOND_NS * crowding : LEAST_PARK_NS * slowdown();
  }

  private Backoff backoff(long yieldUntilNs, long leastParkNs, long mostParkNs) {
    int parkShare = Math.max(1, 8 / crowding);
    // Among so many threads, one that yields waits longer for its next turn than one that is woken.
    return new Backoff(
        doorbell ? 0 : yieldUntilNs / slowdown(), leastParkNs, mostParkNs, parkShare);
  }
}
