package dev.tasklight.internal.world;

import dev.tasklight.comm.internal.collective.Call;
import dev.tasklight.comm.internal.collective.Collectives;
import dev.tasklight.comm.internal.failure.Failure;
import dev.tasklight.comm.internal.failure.Failures;
import dev.tasklight.comm.internal.message.Caller;
import dev.tasklight.comm.internal.message.Messenger;
import dev.tasklight.internal.run.Agents;
import dev.tasklight.internal.run.Runs;
import dev.tasklight.internal.run.SeenFailures;
import dev.tasklight.internal.schedule.Agent;
import dev.tasklight.internal.schedule.Threads;
import dev.tasklight.internal.task.HeapReserve;
import dev.tasklight.internal.task.Services;
import dev.tasklight.profile.internal.Console;
import dev.tasklight.profile.internal.record.Recorder;
import dev.tasklight.trace.ThreadRole;
import dev.tasklight.trace.internal.SignalNote;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/**
 * The end of a rank, in good order or not.
 *
 * <pre>
 *            another rank has left over a failure
 *            that this program has not seen                 GRACE
 *   RUNNING ---------------------------------------> FAILING -----> the process halts
 *      |    &lt;--------------------------------------     |
 *      |     the program sees it                        |
 *      +---------------- World.close ---> LEAVING &lt;-----+
 *                                            | all ranks have come, or one is lost
 *                                            v
 *                                          CLOSED
 * </pre>
 *
 * <p>The JVM may exit in any state, and {@link #onJvmExit} then says what was lost.
 */
final class Shutdown {
  private enum State {
    RUNNING,
    FAILING,
    LEAVING,
    CLOSED
  }

  // The delays, in the order in which a failing job meets them.

  /** For an interrupted body to return, before it is named and the job fails. */
  static final Duration BODY_PATIENCE = Duration.ofSeconds(5);

  /** For a program to see a failure that another rank has left over. */
  static final Duration GRACE = Duration.ofSeconds(4);

  /** For a rank that waits in close to keep the failure that it is leaving over to itself. */
  private static final Duration QUIET_WAIT = Duration.ofSeconds(60);

  /** For the workers, which have no bodies left to run, to end. */
  private static final Duration WORKER_PATIENCE = Duration.ofSeconds(1);

  /** For the last messages to leave: after all ranks have closed, and otherwise. */
  private static final Duration ORDERLY_DRAIN = Duration.ofSeconds(30);

  static final Duration HASTY_DRAIN = Duration.ofSeconds(1);

  /** For the other ranks to print their exceptions, before this one's exit has them killed. */
  static final Duration LAST_WORDS = Duration.ofSeconds(2);

  private final Services services;
  private final Failures failures;
  private final Agents agents;
  private final Runs runs;
  private final SeenFailures seen;
  private final Tracing tracing;
  private final Background background;

  /** Null if the rank shares its JVM with the program that started it, and so may not end it. */
  private final @Nullable Thread exitHook;

  private volatile State state = State.RUNNING;

  // Made in advance, since the heap may be full when they are needed.
  private final IntPredicate isUnseen;
  private final byte[] fullHeapMessage;

  private long failingSinceNs;
  private volatile boolean mainThrew;
  private volatile boolean closeThrew;

  Shutdown(
      Services services,
      Agents agents,
      Runs runs,
      SeenFailures seen,
      Tracing tracing,
      Background background,
      boolean ownProcess) {
    this.services = services;
    this.agents = agents;
    this.runs = runs;
    this.seen = seen;
    this.tracing = tracing;
    this.background = background;
    failures = services.failures();
    isUnseen = channel -> !seen.covers(channel);
    fullHeapMessage =
        ("tasklight: a worker failed on rank "
                + services.rank()
                + ": java.lang.OutOfMemoryError, with the heap too full to tell the program\n")
            .getBytes(StandardCharsets.US_ASCII);
    exitHook = ownProcess ? new Thread(this::onJvmExit, JvmExit.HOOK_NAME) : null;
    if (exitHook != null) {
      Runtime.getRuntime().addShutdownHook(exitHook);
    }
  }

  /** Gives what this rank has sent some time to leave it. */
  static void drain(Messenger messenger, Caller caller, Duration patience) {
    long deadlineNs = System.nanoTime() + patience.toNanos();
    messenger.await(
        caller, () -> messenger.isDrained(caller) || System.nanoTime() - deadlineNs > 0);
  }

  boolean isLeaving() {
    return state == State.LEAVING || state == State.CLOSED;
  }

  /** Notes that the program is ending by an exception, which a separate process cannot tell. */
  void noteMainThrew() {
    mainThrew = true;
  }

  /** Moves between RUNNING and FAILING. The progress thread calls it every few milliseconds. */
  void patrol(Caller caller) {
    Failure unseen = failures.findCauseOfLeaving(isUnseen);
    if (unseen == null) {
      move(State.FAILING, State.RUNNING);
    } else if (move(State.RUNNING, State.FAILING)) {
      failingSinceNs = System.nanoTime();
    } else if (state == State.FAILING && System.nanoTime() - failingSinceNs > GRACE.toNanos()) {
      halt(caller, unseen);
    }
  }

  /**
   * Fails the job because a worker has died. If even that runs out of memory, the job would hang.
   */
  void onWorkerFailure(Agent worker, Throwable error) {
    try {
      failures.raiseError(worker, "a worker", error);
    } catch (OutOfMemoryError stillFull) {
      if (exitHook == null) {
        throw stillFull;
      }
      System.err.write(fullHeapMessage, 0, fullHeapMessage.length);
      Runtime.getRuntime().halt(1);
    }
  }

  /** Leaves the job, and throws what the program has not seen. */
  void close() {
    Agent agent = agents.outside("World.close");
    if (!beginLeaving()) {
      return;
    }
    closeThrew = true;
    // As a resource, so that the rank leaves even if closing a run throws, and both errors are
    // kept.
    try (Step leaving = () -> leave(agent)) {
      runs.close();
    }
    closeThrew = false;
  }

  private synchronized boolean move(State from, State to) {
    if (state != from) {
      return false;
    }
    state = to;
    return true;
  }

  private synchronized boolean beginLeaving() {
    return move(State.RUNNING, State.LEAVING) || move(State.FAILING, State.LEAVING);
  }

  private interface Step extends AutoCloseable {
    @Override
    void close();
  }

  private void leave(Agent agent) {
    if (!runs.areCutOff()) {
      services.scheduler().stop(WORKER_PATIENCE);
    }
    boolean together = false;
    boolean seenAnywhere = false;
    try {
      seenAnywhere = awaitOtherRanks(agent);
      tracing.finish(agent, failures);
      together = true;
    } catch (Collectives.AbandonedException rankLost) {
      // Repeated, for the peers that have linked up since and would only see this rank vanish.
      failures.raiseLoss(agent, "rank " + services.rank() + " has left the job", null);
    } finally {
      release(agent, together);
    }
    if (!(together && seenAnywhere) && !seen.covers(Failure.JOB)) {
      failures.check(Failure.JOB);
    }
  }

  /**
   * Waits for as long as the other ranks take, since they may have caught the failure and be saving
   * their results. Returns whether any rank's program has seen the job fail.
   */
  private boolean awaitOtherRanks(Agent agent) {
    List<Integer> reasons = exitHook != null || mainThrew ? seen.recent() : List.of();
    reasons.forEach(channel -> failures.announceLeaving(agent, channel));
    if (!reasons.isEmpty()) {
      background.after(QUIET_WAIT, this::explainWait);
    }
    long seenHere = seen.covers(Failure.JOB) ? 1 : 0;
    return services.collectives().sum(agent, Call.CLOSE, seenHere)[0] > 0;
  }

  /** The program's exception is printed only after close, which a frozen rank could put off. */
  private void explainWait() {
    Console.say(
        ("rank " + services.rank() + " is waiting in World.close for the other ranks, after: ")
            + failures.latestMessage());
  }

  private void release(Agent agent, boolean together) {
    drain(services.messenger(), agent, together ? ORDERLY_DRAIN : HASTY_DRAIN);
    background.stop();
    tracing.close(!removeExitHook());
    services.messenger().close(agent, together);
    agents.close();
    move(State.LEAVING, State.CLOSED);
  }

  /** Returns false if it is too late, since the JVM is exiting. */
  private boolean removeExitHook() {
    try {
      return exitHook == null || Runtime.getRuntime().removeShutdownHook(exitHook);
    } catch (IllegalStateException alreadyExiting) {
      return false;
    }
  }

  /** Lets the ranks that wait in close go. In a shared JVM, its owner then stops this one. */
  private void halt(Caller caller, Failure unseen) {
    boolean othersWait = !failures.isRankLost();
    if (exitHook != null) {
      Console.say(
          "ending rank " + services.rank() + ", since the job has failed: " + unseen.fullText());
    }
    if (othersWait) {
      String message = "rank " + services.rank() + " was ended, too busy to see that ";
      failures.raiseLoss(caller, message + unseen.message(), null);
    }
    if (exitHook != null) {
      if (othersWait) {
        drain(services.messenger(), caller, HASTY_DRAIN);
        Threads.sleep(LAST_WORDS);
      }
      Runtime.getRuntime().halt(1);
    }
  }

  private void onJvmExit() {
    JvmExit exit = JvmExit.CALLED;
    try {
      HeapReserve.release();
      exit = JvmExit.current();
    } finally { // Even with a full heap, the other ranks must hear of it.
      if (exit.signal() != null) {
        onSignal(exit.signal());
      } else if (exit.mainReturned()) {
        onMainReturned();
      } else {
        exitWithoutClosing();
      }
    }
  }

  /**
   * A signal fails nothing: the launcher sees it in the exit status, and a hook of the program's
   * may yet end the job in good order.
   */
  private void onSignal(String signal) {
    services.recorder().note(SignalNote.KIND, SignalNote.text(signal));
    saveTrace();
  }

  /** Only halting can change the exit status now, and that would cut the program's hooks short. */
  private void onMainReturned() {
    JvmExit.awaitOtherHooks();
    if (state == State.CLOSED ? closeThrew : exitWithoutClosing()) {
      Runtime.getRuntime().halt(1);
    }
  }

  /** Says what is lost, and returns whether that is an error. */
  private boolean exitWithoutClosing() {
    runs.cutOff();
    boolean inCompany = services.ranks() > 1;
    boolean firstCause = inCompany && failures.find(Failure.JOB) == null;
    String message = "rank " + services.rank() + " exited without closing its World";
    List<String> losses = runs.losses();
    if (inCompany) {
      Agent agent = agents.attach(ThreadRole.USER, "exit");
      failures.raiseLoss(agent, message, null);
      drain(services.messenger(), agent, HASTY_DRAIN);
    }
    if (firstCause) {
      Console.say(message);
    }
    losses.forEach(Console::say);
    saveTrace();
    if (firstCause) {
      // MPICH's launcher kills the others and reports this status, which may be 0. Theirs is not.
      Threads.sleep(LAST_WORDS);
    }
    return inCompany || !losses.isEmpty();
  }

  private void saveTrace() {
    Recorder recorder = services.recorder();
    recorder.services().saveOpenChunks();
    if (services.rank() == 0) {
      recorder.directory().ifPresent(path -> Console.say("the trace so far is in " + path));
    }
  }
}
