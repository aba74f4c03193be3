package dev.tasklight.internal.run;

import dev.tasklight.comm.internal.failure.Failures;
import dev.tasklight.comm.internal.message.Caller;
import dev.tasklight.internal.match.Census;
import dev.tasklight.internal.match.Matcher;
import dev.tasklight.internal.schedule.Scheduler;
import dev.tasklight.internal.schedule.WorkCounter;
import dev.tasklight.internal.task.RunStatus;
import dev.tasklight.profile.internal.record.Recorder;
import dev.tasklight.trace.internal.support.Log;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Recovery from a full heap, so that the job reports an {@link OutOfMemoryError} and does not hang.
 *
 * <ol>
 *   <li>Each run starts by setting a reserve of memory aside.
 *   <li>Whichever thread meets the error calls {@link #recover}. That frees the reserve, notes the
 *       largest backlog, and drops the waiting tasks of every run on this rank, which leaves room
 *       to send the failure.
 *   <li>A run that has lost tasks fails at its next fence, so it never gives a partial result.
 *   <li>The next run starts only once the workers have dropped the ready tasks too.
 *   <li>If there is not even room to report the error, {@link #halt} ends the process.
 * </ol>
 */
public final class FullHeap {
  /** At least two of G1's regions, which is the unit in which freed memory helps. */
  private static final int RESERVE_BYTES =
      (int) Math.max(2 << 20, Math.min(64 << 20, Runtime.getRuntime().maxMemory() / 1024));

  // Static, because the heap is the JVM's and not a rank's.
  private static final AtomicReference<byte @Nullable []> RESERVE = new AtomicReference<>();

  private static final int PROBE_BYTES = 4096;
  private static final long NAP_NS = 20_000_000;
  private static final int MOST_NAPS = 10;

  /** Storing the probe keeps the JIT from dropping its allocation. */
  private static final AtomicReference<byte @Nullable []> PROBE = new AtomicReference<>();

  private static final Duration PATIENCE_WITH_READY_TASKS = Duration.ofSeconds(2);

  /** One open run, whose waiting tasks may be dropped. */
  final class Guard {
    private final RunStatus status;
    private final Matcher matcher;
    private volatile @Nullable Throwable lostTasksTo;

    private Guard(RunStatus status, Matcher matcher) {
      this.status = status;
      this.matcher = matcher;
    }

    boolean hasLostTasks() {
      return lostTasksTo != null;
    }

    /** Fails the run, and throws, if it has lost tasks. */
    void check(Caller caller) {
      Throwable cause = lostTasksTo;
      if (cause != null) {
        String what = "graph '" + status.graphName + "' lost its waiting tasks on rank ";
        failures.raise(caller, status.channel.id(), what + status.rank + ": " + cause, cause);
        failures.check(status.channel.id());
      }
    }

    void close() {
      remove(this);
      if (hasLostTasks()) {
        stillDropping.add(status.work);
      }
    }
  }

  private final Failures failures;
  private final Scheduler scheduler;
  private final Recorder recorder;
  private final int rank;

  /** An array that is replaced for each change, so that going through it needs no memory. */
  @SuppressWarnings("VolatileArrayField")
  private volatile Guard[] guards = {};

  /** The work of closed runs that lost tasks. Their ready tasks may still be queued. */
  private final Queue<WorkCounter> stillDropping = new ConcurrentLinkedQueue<>();

  /** Made in advance, since there will be no room for it when it is needed. */
  private final byte[] haltMessage;

  private volatile boolean backlogNamed;

  public FullHeap(Services services) {
    scheduler = services.scheduler();
    failures = services.failures();
    recorder = services.recorder();
    rank = services.rank();
    String reason = "java.lang.OutOfMemoryError, with the heap too full to tell the program";
    haltMessage =
        ("tasklight: a worker failed on rank " + rank + ": " + reason + "\n")
            .getBytes(StandardCharsets.US_ASCII);
  }

  public static void releaseReserve() {
    RESERVE.set(null);
  }

  /** Frees the reserve if the heap is full, since closing may be the program's answer to that. */
  public static void makeRoom() {
    try {
      PROBE.set(new byte[PROBE_BYTES]);
    } catch (OutOfMemoryError full) {
      releaseReserve();
    }
  }

  /** Frees memory, at the cost of every open run. */
  public synchronized void recover(Throwable outOfMemory) {
    // The other workers would go on to use the reserve up, with the values of their next tasks.
    for (Guard guard : guards) {
      guard.status.hold();
    }
    try {
      if (!backlogNamed) {
        awaitOtherAllocators();
      }
      releaseReserve();
      nameLargestBacklog();
      for (Guard guard : guards) {
        guard.lostTasksTo = outOfMemory;
        guard.matcher.dropWaiting();
      }
    } finally {
      for (Guard guard : guards) {
        guard.status.release();
      }
    }
  }

  /**
   * Gives the threads that are still allocating time to meet the error too, and to queue up behind
   * this one. They would otherwise use the reserve up. Each of them first causes a collection, so
   * the wait goes on for as long as those prolong a nap.
   */
  private static void awaitOtherAllocators() {
    for (int i = 0; i < MOST_NAPS; i++) {
      long beginNs = System.nanoTime();
      LockSupport.parkNanos(NAP_NS);
      if (Math.abs(System.nanoTime() - beginNs - NAP_NS) < NAP_NS / 4) {
        return;
      }
    }
  }

  /** Counts the tasks of all open runs. */
  public Census census() {
    List<Matcher> matchers = new ArrayList<>();
    for (Guard guard : guards) {
      matchers.add(guard.matcher);
    }
    return new Census(scheduler, matchers);
  }

  /** Only the first thread to meet the error still finds the tasks. */
  private void nameLargestBacklog() {
    try {
      if (!backlogNamed) {
        backlogNamed = true;
        failures.explainFullHeap(census().describeLargest(Runtime.getRuntime().maxMemory() / 50));
        recorder.measureBacklog();
      }
    } catch (OutOfMemoryError | LinkageError noRoomToCount) {
      // The failure is reported without it.
    }
  }

  /**
   * Names a backlog that takes much of the heap, as the program gives its tasks up. The program's
   * own code may have run out of memory, which the runtime never sees. This has to be a warning,
   * since the JVM's error takes no suppressed exceptions.
   */
  public void warnOfBacklog() {
    Runtime jvm = Runtime.getRuntime();
    if (jvm.totalMemory() - jvm.freeMemory() < jvm.maxMemory() / 2) {
      return;
    }
    releaseReserve();
    try {
      String backlog = census().describeLargest(jvm.maxMemory() / 3);
      if (!backlog.isEmpty()) {
        recorder.measureBacklog();
        Log.warn(String.format("unfinished tasks filled the heap of rank %s; %s", rank, backlog));
      }
    } catch (OutOfMemoryError | LinkageError noRoomToCount) {
      // The run is closed without it.
    }
  }

  /** Says that a worker ran out of memory, and ends the process, without allocating. */
  public void halt() {
    System.err.write(haltMessage, 0, haltMessage.length);
    Runtime.getRuntime().halt(1);
  }

  /** Waits a while for the workers to drop the ready tasks of earlier runs that lost tasks. */
  void awaitDroppedWork() {
    long deadlineNs = System.nanoTime() + PATIENCE_WITH_READY_TASKS.toNanos();
    for (WorkCounter work = stillDropping.poll(); work != null; work = stillDropping.poll()) {
      while (work.pending() > 0 && System.nanoTime() - deadlineNs < 0) {
        LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(1));
      }
    }
  }

  /** Sets the reserve aside, if there is room for it. */
  public static void takeReserve() {
    try {
      if (RESERVE.get() == null) {
        RESERVE.set(new byte[RESERVE_BYTES]);
      }
    } catch (OutOfMemoryError stillFull) {
      // The graph may well fit, and the next one's start tries again.
      return;
    }
  }

  synchronized Guard guard(RunStatus status, Matcher matcher) {
    backlogNamed = false;
    failures.explainFullHeap("");
    Guard guard = new Guard(status, matcher);
    Guard[] more = Arrays.copyOf(guards, guards.length + 1);
    more[guards.length] = guard;
    guards = more;
    return guard;
  }

  private synchronized void remove(Guard guard) {
    List<Guard> others = new ArrayList<>(Arrays.asList(guards));
    others.remove(guard);
    guards = others.toArray(new Guard[0]);
  }
}
