package dev.tasklight.internal.task;

import java.util.concurrent.ThreadLocalRandom;

/**
 * Chooses which tasks of a template are checked for changing a value that they do not own. A body
 * that does so usually does it every time, so the first tasks are all chosen. Later ones are chosen
 * at random, and so seldom that checks take under 1% of the template's time. Skipping a task writes
 * nothing that workers share.
 */
public final class MutationSampler {
  /** A template's first tasks are this many, or fewer if their values are large. */
  static final int MOST_FIRST = 64;

  /**
   * How much longer bodies must run than checks. A share of 1% needs 100. That is doubled for the
   * time that receivers spend verifying sealed values, and again because the times are noisy.
   */
  private static final long BODY_TIME_PER_CHECK_TIME = 400;

  private final boolean everyTask;

  /** One task in so many is chosen. */
  private volatile int period = 1;

  private long checks;
  private long checkedBytes;

  // Pulls have a count of their own, since any number may be fetched before the first task runs.
  private volatile boolean amongFirstPulls = true;
  private long pulls;
  private long pulledBytes;

  public MutationSampler(boolean everyTask) {
    this.everyTask = everyTask;
  }

  public boolean picksEveryTask() {
    return everyTask;
  }

  public boolean picksNext() {
    return picksNext(ThreadLocalRandom.current().nextInt());
  }

  /** The same for a caller that has a cheaper source of 32 random bits. */
  public boolean picksNext(int random) {
    return Integer.toUnsignedLong(random) * period < 1L << Integer.SIZE;
  }

  /** Whether to seal the next value that is pulled from this rank for a task on it. */
  public boolean picksNextPull() {
    return everyTask || amongFirstPulls || (period > 1 && picksNext());
  }

  public synchronized void sealedPull(long bytes) {
    pulls++;
    pulledBytes += bytes;
    amongFirstPulls = isAmongFirst(pulls, pulledBytes);
  }

  private static boolean isAmongFirst(long doneBefore, long bytesBefore) {
    // Never fewer than two, since it takes a second task to reuse the first one's buffer.
    return doneBefore < (bytesBefore < 1 << 20 ? MOST_FIRST : bytesBefore < 16 << 20 ? 4 : 2);
  }

  /** Takes the cost of a check, and from now on skips enough tasks like this one to pay for it. */
  public synchronized void checked(long bytes, long checkNs, long bodyNs) {
    checks++;
    checkedBytes += bytes;
    if (!everyTask && !isAmongFirst(checks, checkedBytes)) {
      long tasks = 1 + BODY_TIME_PER_CHECK_TIME * checkNs / Math.max(1, bodyNs);
      period = (int) Math.min(Integer.MAX_VALUE, tasks);
    }
  }
}
