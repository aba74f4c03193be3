package dev.tasklight.internal.world;

import dev.tasklight.internal.run.Agents;
import dev.tasklight.internal.schedule.Agent;
import dev.tasklight.internal.schedule.Threads;
import dev.tasklight.internal.task.HeapReserve;
import dev.tasklight.internal.task.Services;
import dev.tasklight.profile.internal.Console;
import dev.tasklight.profile.internal.Recorder;
import dev.tasklight.trace.ThreadRole;
import dev.tasklight.trace.internal.SignalNote;
import java.time.Duration;
import java.util.Optional;

/** What a rank does when its JVM exits while its {@code World} is open. */
final class ExitHook {
  private final Services services;
  private final Agents agents;
  private final Trouble trouble;
  private final Thread thread = new Thread(this::run, "tasklight-exit");
  private volatile boolean announced;

  ExitHook(Services services, Agents agents, Trouble trouble) {
    this.services = services;
    this.agents = agents;
    this.trouble = trouble;
    Runtime.getRuntime().addShutdownHook(thread);
  }

  /** Whether the program has called {@code System.exit}, and so failed the job. */
  boolean hasAnnouncedExit() {
    return announced;
  }

  /** Returns false if it is too late, since the JVM is exiting. */
  boolean cancel() {
    try {
      return Runtime.getRuntime().removeShutdownHook(thread);
    } catch (IllegalStateException alreadyExiting) {
      return false;
    }
  }

  /**
   * A signal fails nothing: the launcher sees it in the exit status, and a hook of the program's
   * may yet end the job in good order.
   */
  private void run() {
    Optional<String> signal = Optional.empty();
    try {
      HeapReserve.release();
      signal = signal();
    } finally {
      // Before the disk is touched, and even with a full heap.
      if (signal.isEmpty() && services.ranks() > 1) {
        announceExit();
      } else {
        saveTrace(signal);
      }
    }
  }

  private void saveTrace(Optional<String> signal) {
    Recorder recorder = services.recorder();
    signal.ifPresent(name -> recorder.note(SignalNote.KIND, SignalNote.text(name)));
    recorder.services().saveOpenChunks();
    if (services.rank() == 0) {
      recorder.directory().ifPresent(path -> Console.say("the trace so far is in " + path));
    }
  }

  /** The JVM exits on a thread named after the signal, and has no other way of telling. */
  private static Optional<String> signal() {
    return Thread.getAllStackTraces().keySet().stream()
        .map(Thread::getName)
        .filter(name -> name.matches("SIG(TERM|INT|HUP) handler"))
        .map(name -> name.substring(0, name.indexOf(' ')))
        .findAny();
  }

  private void announceExit() {
    announced = true;
    Agent agent = agents.attach(ThreadRole.USER, "exit");
    String message = "rank " + services.rank() + " exited without closing its World";
    boolean firstCause = trouble.failure() == null;
    if (firstCause) {
      Console.say(message);
    }
    services.failures().raiseLoss(agent, message, null);
    Departure.drain(services.messenger(), agent, Duration.ofMillis(200));
    saveTrace(Optional.empty());
    if (firstCause) {
      // MPICH's launcher kills the others and reports this status, which may be 0. Theirs is not.
      Threads.sleep(Reaper.LAST_WORDS);
    }
  }
}
