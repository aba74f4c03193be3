package dev.tasklight.internal.world;

import dev.tasklight.comm.internal.collective.Failure;
import dev.tasklight.internal.schedule.Threads;
import dev.tasklight.profile.internal.Console;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * Sees to it that a process of a failed job ends. It is only for a rank that has its JVM to itself
 * and shares a job with others.
 */
final class Reaper {
  /** Time for {@code main} to print the exception that it is leaving by. */
  static final Duration LAST_WORDS = Duration.ofSeconds(2);

  private final int rank;
  private final Trouble trouble;

  Reaper(int rank, Trouble trouble) {
    this.rank = rank;
    this.trouble = trouble;
  }

  /** Ends the process if the program is too busy to learn of a failure. */
  void patrol() {
    Failure neglected = trouble.unnoticedFor(Trouble.GRACE);
    if (neglected != null) {
      halt(neglected);
    }
  }

  /** Ends the process soon, in case the program swallows the failure or has threads left. */
  void haltSoon() {
    Thread thread =
        new Thread(
            () -> {
              Threads.sleep(LAST_WORDS);
              halt(trouble.failure());
            },
            "tasklight-reaper");
    thread.setDaemon(true);
    thread.start();
  }

  private void halt(@Nullable Failure failure) {
    String cause = failure == null ? "a failure" : failure.fullText();
    Console.say("ending rank " + rank + ", since the job has failed: " + cause);
    Runtime.getRuntime().halt(1);
  }
}
