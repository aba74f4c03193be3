package dev.tasklight.profile.internal.measure;

import java.lang.management.LockInfo;
import java.lang.management.ThreadInfo;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;

/**
 * What the bodies of one template were seen waiting for, at the ticker's recent looks. The clocks
 * say how long they slept, and this says how much of that was for a lock.
 */
final class Waits {
  /** The counts are halved at this many looks, so that they follow a change in the program. */
  private static final int MOST_LOOKS = 512;

  /** A thread that is parked on a class nested in one of these is waiting for a lock. */
  private static final List<String> LOCKS =
      List.of(
          "java.util.concurrent.locks.ReentrantLock",
          "java.util.concurrent.locks.ReentrantReadWriteLock",
          "java.util.concurrent.locks.StampedLock",
          "java.util.concurrent.Semaphore");

  private final Map<String, Double> looksByLock = new HashMap<>();
  private double looks;
  private double lockLooks;
  private double otherWaitLooks;

  /** Looks at a thread that is in a body of the template. */
  void lookAt(Thread thread) {
    Thread.State state = thread.getState();
    if (state != Thread.State.RUNNABLE) {
      String lock = state == Thread.State.BLOCKED ? monitorOf(thread) : lockOf(thread);
      if (!lock.isEmpty()) {
        looksByLock.merge(lock, 1.0, Double::sum);
      }
      // A short wait for a monitor is often over before its class is known.
      if (!lock.isEmpty() || state == Thread.State.BLOCKED) {
        lockLooks++;
      } else {
        otherWaitLooks++;
      }
    }
    if (++looks >= MOST_LOOKS) {
      looks /= 2;
      lockLooks /= 2;
      otherWaitLooks /= 2;
      looksByLock.replaceAll((lock, count) -> count / 2);
    }
  }

  /** The part of {@code asleepNs} that was for a lock, in tasks that took {@code wallNs}. */
  long lockNs(long asleepNs, long wallNs) {
    if (lockLooks == 0) {
      return 0;
    }
    // A thread that waits for I/O sleeps, but looks runnable. So the lock gets no more of the wall
    // time than its share of all looks, with two standard deviations to spare.
    double mostNs = wallNs * (lockLooks + 2 * Math.sqrt(lockLooks)) / looks;
    return (long) Math.min(mostNs, asleepNs * (lockLooks / (lockLooks + otherWaitLooks)));
  }

  /**
   * The least that tasks which took {@code wallNs} spent on getting locks. It can be more than they
   * slept, since a waiter first spins, and once it is woken may have to wait for a core.
   */
  long leastLockNs(long wallNs) {
    return (long) (wallNs * Math.max(0, lockLooks - Math.sqrt(lockLooks)) / Math.max(1, looks));
  }

  /** The class of the lock that was seen most. */
  String lock() {
    return looksByLock.entrySet().stream()
        .max(Map.Entry.comparingByValue())
        .map(Map.Entry::getKey)
        .orElse("");
  }

  /** The lock that an object of this class belongs to, or the empty string. */
  static String lockOfBlocker(String blockerClass) {
    return LOCKS.stream().filter(blockerClass::startsWith).findFirst().orElse("");
  }

  private static String lockOf(Thread parked) {
    Object blocker = LockSupport.getBlocker(parked);
    return blocker == null ? "" : lockOfBlocker(blocker.getClass().getName());
  }

  /** Empty if the thread has got the monitor meanwhile. */
  private static String monitorOf(Thread blocked) {
    ThreadInfo info = Jvm.THREADS.getThreadInfo(blocked.getId());
    LockInfo monitor = info == null ? null : info.getLockInfo();
    return info == null || monitor == null || info.getThreadState() != Thread.State.BLOCKED
        ? ""
        : monitor.getClassName();
  }
}
