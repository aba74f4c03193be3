package dev.tasklight.comm.internal.collective;

import java.util.Arrays;
import java.util.Collections;
import java.util.Map;
import java.util.Set;
import java.util.WeakHashMap;

/**
 * Finds out which of the JVM's threads might make a collective call on this rank: those that have
 * made one, those created since the rank joined its job, and those that run a pool's task.
 */
final class ProgramThreads {
  private static final String PACKAGE = ProgramThreads.class.getPackageName();

  private final Thread firstThread = Thread.currentThread();
  private final Set<Thread> callers =
      Collections.synchronizedSet(Collections.newSetFromMap(new WeakHashMap<>()));

  /** Threads are numbered in the order of their creation. */
  private final long firstNewId = new Thread("tasklight-marker").getId();

  /** Notes that the calling thread makes a collective call. */
  void noteCaller() {
    if (!Thread.currentThread().equals(firstThread)) {
      callers.add(Thread.currentThread());
    }
  }

  /** Whether no thread is left that could call, apart from one. It stops the JVM for a moment. */
  boolean isOnlyOneLeft() {
    int left = 0;
    for (Map.Entry<Thread, StackTraceElement[]> thread : Thread.getAllStackTraces().entrySet()) {
      if (runsVirtualThreads(thread.getKey())) {
        return false; // Those cannot be listed.
      }
      left += mightCall(thread.getKey(), thread.getValue()) ? 1 : 0;
    }
    return left <= 1;
  }

  private boolean mightCall(Thread thread, StackTraceElement[] stack) {
    boolean joins = isIn(stack, "java.lang.Thread.join");
    if (isIdleInPool(stack)) {
      // An idle thread of a scheduled pool waits with a time limit only if a task is due.
      return thread.getId() > firstNewId
          && isIn(stack, "DelayedWorkQueue.take")
          && thread.getState() == Thread.State.TIMED_WAITING;
    } else if (thread.equals(firstThread) || callers.contains(thread)) {
      return !joins || thread.getState() != Thread.State.WAITING;
    } else if (thread.getName().startsWith("tasklight-") || isIn(stack, PACKAGE + ".Straggler")) {
      return false; // It is one of the runtime's, or in a call of another rank in this JVM.
    }
    return !joins
        && (thread.getId() > firstNewId
            || isIn(stack, "ThreadPoolExecutor.runWorker")
            || isIn(stack, "ForkJoinTask.doExec"));
  }

  private static boolean isIdleInPool(StackTraceElement[] stack) {
    return isIn(stack, "ThreadPoolExecutor.getTask") || isIn(stack, "ForkJoinPool.awaitWork");
  }

  private static boolean runsVirtualThreads(Thread thread) {
    return thread.getClass().getName().equals("jdk.internal.misc.CarrierThread");
  }

  private static boolean isIn(StackTraceElement[] stack, String method) {
    return Arrays.stream(stack)
        .anyMatch(frame -> (frame.getClassName() + "." + frame.getMethodName()).contains(method));
  }
}
