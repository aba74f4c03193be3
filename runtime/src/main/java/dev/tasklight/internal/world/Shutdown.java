package dev.tasklight.internal.world;

import dev.tasklight.comm.internal.collective.Call;
import dev.tasklight.comm.internal.collective.Collectives;
import dev.tasklight.comm.internal.failure.Failure;
import dev.tasklight.comm.internal.failure.Failures;
import dev.tasklight.comm.internal.message.Caller;
import dev.tasklight.comm.internal.message.Messenger;
import dev.tasklight.internal.run.FullHeap;
import dev.tasklight.internal.run.Runs;
import dev.tasklight.internal.run.SeenFailures;
import dev.tasklight.internal.run.Services;
import dev.tasklight.internal.run.ThreadContexts;
import dev.tasklight.internal.schedule.ThreadContext;
import dev.tasklight.internal.schedule.Threads;
import dev.tasklight.internal.tracing.Tracing;
import dev.tasklight.trace.ThreadRole;
import dev.tasklight.trace.internal.support.Log;
import java.time.Duration;
import java.util.List;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/**
 * The end of a rank, in good order or not.
 *
 * <pre>
 *            another rank has left after a failure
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

  /** For a program to see a failure, once another rank has left the job because of it. */
  static final Duration GRACE = Duration.ofSeconds(4);

  /** For a rank that is closing after a failure to wait silently, before it says why it waits. */
  private static final Duration QUIET_WAIT = Duration.ofSeconds(60);

  /** For the workers, which have no bodies left to run, to end. */
  private static final Duration WORKER_PATIENCE = Duration.ofSeconds(1);

  /** For the last messages to leave: after all ranks have closed, and otherwise. */
  private static final Duration ORDERLY_DRAIN = Duration.ofSeconds(30);

  static final Duration HASTY_DRAIN = Duration.ofSeconds(1);

  /** For the other ranks to print their exceptions, before this one's exit has them killed. */
  static final Duration REPORTING_TIME = Duration.ofSeconds(2);

  private final Services services;
  private final Failures failures;
  private final ThreadContexts contexts;
  private final Runs runs;
  private final FullHeap fullHeap;
  private final SeenFailures seen;
  private final Tracing tracing;
  private final ProgressThread progress;

  /** Null if the rank shares its JVM with the program that started it, and so may not end it. */
  private final @Nullable Thread exitHook;

  private volatile State state = State.RUNNING;

  /** Made in advance, since the heap may be full when it is needed. */
  private final IntPredicate isUnseen;

  private long failingSinceNs;
  private volatile boolean mainThrew;
  private volatile boolean closeThrew;

  Shutdown(
      Services services,
      ThreadContexts contexts,
      Runs runs,
      FullHeap fullHeap,
      SeenFailures seen,
      Tracing tracing,
      ProgressThread progress,
      boolean ownProcess) {
    this.services = services;
    this.contexts = contexts;
    this.runs = runs;
    this.fullHeap = fullHeap;
    this.seen = seen;
    this.tracing = tracing;
    this.progress = progress;
    failures = services.failures();
    isUnseen = channel -> !seen.covers(channel);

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

  /** Notes that {@code main} has thrown. Only {@link InProcessJob} can see that and call this. */
  void noteMainThrew() {
    mainThrew = true;
  }

  /** Moves between RUNNING and FAILING. The progress thread calls it every few milliseconds. */
  void poll(Caller caller) {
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
  void onWorkerFailure(ThreadContext worker, Throwable error) {
    try {
      failures.raiseError(worker, "a worker", error);
    } catch (OutOfMemoryError stillFull) {
      if (exitHook == null) {
        throw stillFull;
      }
      fullHeap.halt();
    }
  }

  /** Leaves the job, and throws what the program has not seen. */
  void close() {
    FullHeap.makeRoom();
    ThreadContext context = contexts.outside("World.close");
    if (!beginLeaving()) {
      return;
    }
    closeThrew = true;
    // As a resource, so that the rank leaves even if closing a run throws, and both errors are
    // kept.
    try (Step leaving = () -> leave(context)) {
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

  private void leave(ThreadContext context) {
    if (!runs.areCutOff()) {
      services.scheduler().stop(WORKER_PATIENCE);
    }
    boolean together = false;
    boolean seenAnywhere = false;
    try {
      seenAnywhere = awaitOtherRanks(context);
      tracing.finish(context, failures);
      together = true;
    } catch (Collectives.AbandonedException rankLost) {
      // Repeated, for the peers that have linked up since and would only see this rank vanish.
      failures.raiseLoss(context, "rank " + services.rank() + " has left the job", null);
    } finally {
      release(context, together);
    }
    if (!(together && seenAnywhere) && !seen.covers(Failure.JOB)) {
      failures.check(Failure.JOB);
    }
  }

  /**
   * Waits for as long as the other ranks take, since they may have caught the failure and be saving
   * their results. Returns whether any rank's program has seen the job fail.
   */
  private boolean awaitOtherRanks(ThreadContext context) {
    List<Integer> reasons = exitHook != null || mainThrew ? seen.recent() : List.of();
    reasons.forEach(channel -> failures.announceLeaving(context, channel));
    if (!reasons.isEmpty()) {
      progress.after(QUIET_WAIT, this::explainWait);
    }
    long seenHere = seen.covers(Failure.JOB) ? 1 : 0;
    return services.collectives().sum(context, Call.CLOSE, seenHere)[0] > 0;
  }

  /**
   * The program's exception is printed only after close returns, which a frozen rank could prevent,
   * so after a long wait this says what has failed.
   */
  private void explainWait() {
    Log.warn(
        ("rank " + services.rank() + " is waiting in World.close for the other ranks, after: ")
            + failures.latestMessage());
  }

  private void release(ThreadContext context, boolean together) {
    drain(services.messenger(), context, together ? ORDERLY_DRAIN : HASTY_DRAIN);
    progress.stop();
    tracing.close(!removeExitHook());
    services.messenger().close(context, together);
    contexts.close();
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

  /**
   * Ends a rank whose program has not seen a failure in time, and releases the ranks that wait for
   * it in close. In a shared JVM, {@link InProcessJob} then stops this one.
   */
  private void halt(Caller caller, Failure unseen) {
    boolean othersWait = !failures.isRankLost();
    if (exitHook != null) {
      Log.warn(
          "ending rank " + services.rank() + ", since the job has failed: " + unseen.fullText());
    }
    if (othersWait) {
      String message = "rank " + services.rank() + " was ended, too busy to see that ";
      failures.raiseLoss(caller, message + unseen.message(), null);
    }
    if (exitHook != null) {
      if (othersWait) {
        drain(services.messenger(), caller, HASTY_DRAIN);
        Threads.sleep(REPORTING_TIME);
      }
      Runtime.getRuntime().halt(1);
    }
  }

  private void onJvmExit() {
    JvmExit exit = JvmExit.CALLED;
    try {
      FullHeap.releaseReserve();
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
    services.recorder().signal(signal);
    saveTrace();
  }

  /**
   * Exits with status 1 if anything was lost. Only halting can change the status now, so this first
   * lets the program's own hooks finish.
   */
  private void onMainReturned() {
    JvmExit.awaitOtherHooks();
    if (state == State.CLOSED ? closeThrew : exitWithoutClosing()) {
      Runtime.getRuntime().halt(1);
    }
  }

  /** Says what is lost, and returns whether that is an error. */
  private boolean exitWithoutClosing() {
    runs.cutOff();
    boolean hasPeers = services.ranks() > 1;
    boolean firstCause = hasPeers && failures.find(Failure.JOB) == null;
    String message = "rank " + services.rank() + " exited without closing its World";
    List<String> losses = runs.losses();
    if (hasPeers) {
      ThreadContext context = contexts.attach(ThreadRole.USER, "exit");
      failures.raiseLoss(context, message, null);
      drain(services.messenger(), context, HASTY_DRAIN);
    }
    if (firstCause) {
      Log.warn(message);
    }
    losses.forEach(Log::warn);
    fullHeap.warnOfBacklog();
    saveTrace();
    if (firstCause) {
      // When this rank exits, MPICH's launcher kills the others and reports this rank's status,
      // which may be 0. Waiting lets one of them fail first.
      Threads.sleep(REPORTING_TIME);
    }
    return hasPeers || !losses.isEmpty();
  }

  private void saveTrace() {
    tracing.session.saveOpenChunks();
    if (services.rank() == 0) {
      tracing
          .recorder
          .claim()
          .directory()
          .ifPresent(path -> Log.info("the trace so far is in " + path));
    }
  }
}
