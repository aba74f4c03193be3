package dev.tasklight.comm.internal.transport.mpj;

import java.util.Arrays;

/**
 * In MPJ's multicore mode the ranks share a JVM, so one that calls {@code System.exit} after its
 * World has closed would cut off the others, perhaps while they save their results.
 */
final class SharedExit {
  private static final long POLL_MS = 20;

  private SharedExit() {}

  /** Makes {@code System.exit} wait until the calling thread has ended, or has called it too. */
  static void waitForThisThread() {
    Thread rank = Thread.currentThread();
    try {
      Runtime.getRuntime().addShutdownHook(new Thread(() -> await(rank), "tasklight-shared-exit"));
    } catch (IllegalStateException alreadyExiting) {
      // A rank exited with its World open, which ends the job.
    }
  }

  private static void await(Thread rank) {
    // Otherwise a signal is ending the JVM, and that must not wait.
    boolean byProgram = Thread.getAllStackTraces().values().stream().anyMatch(SharedExit::isInExit);
    try {
      while (byProgram && rank.isAlive() && !isInExit(rank.getStackTrace())) {
        rank.join(POLL_MS);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private static boolean isInExit(StackTraceElement[] stack) {
    return Arrays.stream(stack)
        .anyMatch(
            frame ->
                frame.getClassName().equals(Runtime.class.getName())
                    && frame.getMethodName().equals("exit"));
  }
}
