package dev.tasklight.internal.world;

import dev.tasklight.internal.schedule.Threads;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Why the JVM is running its shutdown hooks. It has no API for that, so this reads its threads.
 *
 * @param signal such as {@code SIGTERM}, if one is the cause
 * @param mainReturned whether the program's last thread has ended, so that the exit status is 0
 *     unless {@code main} threw
 */
record JvmExit(@Nullable String signal, boolean mainReturned) {
  static final String HOOK_NAME = "tasklight-exit";

  /** A call of {@code System.exit}, whose status a hook cannot learn. */
  static final JvmExit CALLED = new JvmExit(null, false);

  /** The JVM's own thread, which runs the hooks once the program's threads have ended. */
  private static final String DESTROYER = "DestroyJavaVM";

  private static final List<String> POOL_LOOPS =
      List.of("java.util.concurrent.ThreadPoolExecutor$Worker", "java.util.TimerThread");

  private static final Duration POLL = Duration.ofMillis(5);

  /** Only for a shutdown hook. */
  static JvmExit current() {
    JvmExit exit = CALLED;
    for (Map.Entry<Thread, StackTraceElement[]> each : Thread.getAllStackTraces().entrySet()) {
      String name = each.getKey().getName();
      if (name.matches("SIG(TERM|INT|HUP) handler")) {
        return new JvmExit(name.substring(0, name.indexOf(' ')), false);
      } else if (name.equals(DESTROYER) && runsHooks(each.getValue())) {
        exit = new JvmExit(null, true);
      }
    }
    return exit;
  }

  /**
   * Waits for the program's own hooks, after {@code main} has returned. They are then the only
   * threads that are not daemons, apart from those that they start, and all have started once the
   * JVM's thread waits for them.
   */
  static void awaitOtherHooks() {
    while (threads().stream().anyMatch(JvmExit::isStartingHooks)
        || threads().stream().anyMatch(JvmExit::isOtherHook)) {
      Threads.sleep(POLL);
    }
  }

  private static boolean runsHooks(StackTraceElement[] stack) {
    return Arrays.stream(stack).anyMatch(f -> f.getClassName().equals("java.lang.Shutdown"));
  }

  private static boolean isStartingHooks(Thread thread) {
    return thread.getName().equals(DESTROYER) && thread.getState() != Thread.State.WAITING;
  }

  private static boolean isOtherHook(Thread thread) {
    return !thread.isDaemon()
        && !List.of(DESTROYER, HOOK_NAME).contains(thread.getName())
        && !isPooled(thread);
  }

  /** A hook may start a pool's or a timer's thread, which never ends and which the JVM ignores. */
  private static boolean isPooled(Thread thread) {
    return Arrays.stream(thread.getStackTrace())
        .anyMatch(frame -> POOL_LOOPS.contains(frame.getClassName()));
  }

  private static List<Thread> threads() {
    return List.copyOf(Thread.getAllStackTraces().keySet());
  }
}
