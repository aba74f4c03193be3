package dev.tasklight.internal.task;

import java.util.concurrent.ThreadLocalRandom;

/**
 * Chooses which tasks of a template get an {@link Audit}. A body that changes what it does not own
 * mostly does so every time, so the first tasks are all chosen. Later ones are chosen at random, so
 * seldom that audits take under 1% of the template's time. Passing a task over writes nothing that
 * workers share.
 */
final class AuditSampler {
  /** So many first tasks are chosen whatever they cost. */
  static final int FEWEST_FIRST = 4;

  /** So many are chosen if their values add up to less than {@link #FIRST_BYTES}. */
  static final int MOST_FIRST = 64;

  static final long FIRST_BYTES = 1 << 20;

  /**
   * The time in bodies that pays for a unit of time in audits. It is 100, doubled for what the
   * receivers spend on {@link Sealed} values, and doubled again because the times are noisy.
   */
  private static final long BODY_TIME_PER_AUDIT_TIME = 400;

  private final boolean everyTask;

  /** One task in so many is chosen. */
  private volatile int period = 1;

  private long audits;
  private long auditedBytes;

  // Pulls have a count of their own, since any number may be fetched before the first task runs.
  private volatile boolean amongFirstPulls = true;
  private long pulls;
  private long pulledBytes;

  AuditSampler(boolean everyTask) {
    this.everyTask = everyTask;
  }

  boolean picksEveryTask() {
    return everyTask;
  }

  boolean picksNext() {
    int oneIn = period;
    return oneIn == 1 || ThreadLocalRandom.current().nextInt(oneIn) == 0;
  }

  /** Whether to seal the next value that is pulled from this rank for a task on it. */
  boolean picksNextPull() {
    return everyTask || amongFirstPulls || (period > 1 && picksNext());
  }

  synchronized void sealedPull(long bytes) {
    pulls++;
    pulledBytes += bytes;
    amongFirstPulls = isAmongFirst(pulls, pulledBytes);
  }

  private static boolean isAmongFirst(long doneBefore, long bytesBefore) {
    return doneBefore < FEWEST_FIRST || (doneBefore < MOST_FIRST && bytesBefore < FIRST_BYTES);
  }

  /** Takes the cost of an audit, and passes over enough tasks like that one to pay for it. */
  synchronized void audited(long bytes, long auditNs, long bodyNs) {
    audits++;
    auditedBytes += bytes;
    if (!everyTask && !isAmongFirst(audits, auditedBytes)) {
      long tasks = 1 + BODY_TIME_PER_AUDIT_TIME * auditNs / Math.max(1, bodyNs);
      period = (int) Math.min(Integer.MAX_VALUE, tasks);
    }
  }
}
