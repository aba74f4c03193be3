package dev.tasklight.profile.internal.measure;

import java.lang.management.LockInfo;
import java.lang.management.ThreadInfo;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;

/**
 * What the bodies of one template were seen waiting for, at the ticker's looks. The clocks say how
 * long they slept, and this says how much of that was for a lock.
 *
 * <p>It estimates the total so far, and hands out what that has grown by. Shares from earlier looks
 * would charge a lock with the sleep or work of a later phase.
 */
final class Waits {
  /** A waiter is awake while it spins, and once it is woken may have to wait for a core. */
  record ForLock(long asleepNs, long awakeNs) {}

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
  private long allWallNs;
  private long allAsleepNs;

  // What has been handed out.
  private long asleepForLockNs;
  private long awakeForLockNs;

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
    looks++;
  }

  /** Takes the times of some more tasks, and tells how much of them was for a lock. */
  ForLock add(long wallNs, long asleepNs, long awakeNs) {
    allWallNs += wallNs;
    allAsleepNs += asleepNs;
    ForLock more =
        new ForLock(
            Math.max(0, Math.min(asleepNs, allAsleepForLockNs() - asleepForLockNs)),
            Math.max(0, Math.min(awakeNs, leastLockNs() - allAsleepNs - awakeForLockNs)));
    asleepForLockNs += more.asleepNs;
    awakeForLockNs += more.awakeNs;
    return more;
  }

  /** The class of the lock that was seen most. Each call halves the weight of the looks so far. */
  String takeLock() {
    String most =
        looksByLock.entrySet().stream()
            .max(Map.Entry.comparingByValue())
            .map(Map.Entry::getKey)
            .orElse("");
    looksByLock.replaceAll((lock, count) -> count / 2);
    return most;
  }

  private long allAsleepForLockNs() {
    if (lockLooks == 0) {
      return 0;
    }
    // A thread that waits for I/O sleeps, but looks runnable. So the lock gets no more of the wall
    // time than its share of all looks, with two standard deviations to spare.
    double mostNs = allWallNs * (lockLooks + 2 * Math.sqrt(lockLooks)) / looks;
    return (long) Math.min(mostNs, allAsleepNs * (lockLooks / (lockLooks + otherWaitLooks)));
  }

  /** The least that the tasks spent on getting locks, asleep or not. */
  private long leastLockNs() {
    return (long) (allWallNs * Math.max(0, lockLooks - Math.sqrt(lockLooks)) / Math.max(1, looks));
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
