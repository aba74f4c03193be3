package dev.tasklight.internal.schedule;

import dev.tasklight.comm.internal.message.Backoff;
import dev.tasklight.comm.internal.message.Messenger;
import dev.tasklight.comm.internal.wire.WireReader;
import dev.tasklight.internal.codec.SpareArray;
import dev.tasklight.profile.internal.record.ThreadRecorder;
import dev.tasklight.trace.Activity;
import java.lang.invoke.VarHandle;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * One thread that runs jobs in short time slices, and drives the transport between slices and when
 * it has no job. It knows a graph only by that graph's {@link WorkCounter}. A subclass adds the
 * state that its kind of job needs while it runs.
 */
public abstract class Worker extends ThreadContext {
  private static final int MOST_JOBS_PER_SLICE = 4096;

  /** About how long a worker runs jobs before it looks at the transport and at other graphs. */
  private static final long SLICE_NS = 30_000;

  /**
   * Workers that all have urgent jobs compare them after each slice, and within a slice only this
   * often. Fighting over the best one would take longer than running such tiny jobs.
   */
  private static final int JOBS_PER_COMPARISON = 1 << 5;

  private static final long LONGEST_SLICE_NS = 500_000;

  /** Longer than a quick exchange of messages leaves a worker idle. */
  private static final long LULL_NS = 100_000;

  /**
   * Shows other threads which job is running. Each slice has a new one, because a store into a
   * young object skips the costly part of the collector's write barrier.
   */
  private static final class TimeSlice {
    @Nullable Job job;
  }

  private final Thread thread = Thread.currentThread();
  private final ReadyQueues queues;
  private final WorkDeque deque;
  private final PriorityHeap heap;
  private final Messenger messenger;
  private final boolean alone;
  private final boolean hasColleagues;
  private final Backoff backoff;
  private final SpareArray spareArray = new SpareArray();
  private int jobsPerSlice = 1;
  private long lastUnflushed;
  private boolean idle;

  /** The first job that this worker has received while idle, which it runs without queueing it. */
  private @Nullable Job received;

  private boolean deliveryYields;
  private TimeSlice slice = new TimeSlice();

  /** Guards leaving a {@link #graph}, so that an interrupt reaches only that graph's bodies. */
  private final Object graphLock = new Object();

  private volatile @Nullable WorkCounter graph;

  protected Worker(Scheduler scheduler, ThreadRecorder recorder, int index) {
    super(scheduler, recorder, index);
    queues = scheduler.queues;
    deque = queues.deques[index];
    heap = queues.heaps[index];
    messenger = scheduler.messenger;
    backoff = messenger.idlePolicy().ofIdleWorker();
    alone = messenger.ranks() == 1;
    hasColleagues = scheduler.workers() > 1;
  }

  @Override
  public final void submit(Job job) {
    if (!keeps(job)) {
      enqueue(job);
    }
  }

  @Override
  public final void submitDelivery(Job job) {
    if (!keeps(job)) {
      super.submitDelivery(job);
    }
  }

  private boolean keeps(Job job) {
    if (!idle || received != null) {
      return false;
    }
    received = job;
    return true;
  }

  private void enqueue(Job job) {
    if (job.priority == 0) {
      deque.push(job);
    } else {
      heap.add(job);
    }
    wakeWorker();
  }

  @Override
  final void wakeWorker() {
    if (!idle && hasColleagues) {
      scheduler.wakeOne();
    }
  }

  @Override
  public final SpareArray spareArray() {
    return spareArray;
  }

  @Override
  public final boolean isWorker() {
    return true;
  }

  @Override
  protected final boolean isIdleWorker() {
    return idle && received == null;
  }

  /** Has this worker drive the transport while the reader lacks a piece, until it may give up. */
  public final void awaitPiecesOf(WireReader in, BooleanSupplier givesUp) {
    in.waitWith(come -> messenger.await(this, () -> come.getAsBoolean() || givesUp.getAsBoolean()));
  }

  /** How many jobs of priority 0 this worker has queued. Others may be stealing some. */
  public long queuedJobs() {
    return deque.size();
  }

  /** Takes the last job of priority 0 that this worker submitted and that is still queued. */
  public @Nullable Job takeBackNewest() {
    return deque.pop();
  }

  /**
   * Declares that this worker is about to run a body of the graph. The caller checks that the graph
   * has not ended only after this, so whoever ends it either stops the body or sees the worker.
   */
  public void enter(WorkCounter newGraph) {
    if (graph == null) { // Then no interrupt can be on its way, so the lock is not needed.
      Thread.interrupted();
      graph = newGraph;
    } else if (graph != newGraph) {
      switchTo(newGraph);
    }
  }

  /** Declares that this worker runs no body until it next calls {@link #enter}. */
  public void leave() {
    if (graph != null) {
      switchTo(null);
    }
  }

  /** Only for this worker's own thread. */
  public boolean isIn(WorkCounter someGraph) {
    return graph == someGraph;
  }

  /** The job that is running. Another thread may see it a moment late. */
  public final @Nullable Job job() {
    return slice.job;
  }

  /** Whether this worker may be in a body of the graph. Any thread may ask. */
  boolean mayRun(WorkCounter someGraph) {
    synchronized (graphLock) {
      return graph == someGraph;
    }
  }

  void interruptIfIn(WorkCounter someGraph) {
    synchronized (graphLock) {
      if (graph == someGraph) {
        thread.interrupt();
      }
    }
  }

  void work() {
    Job next = null;
    while (!scheduler.isStopped()) {
      if (next == null) {
        next = queues.take(index, true);
      }
      boolean waits = next == null;
      if (waits) {
        next = idleUntilJob();
      }
      if (next != null) {
        next = shareTurns(runTimedSlice(next, waits ? backoff.recentNs() : System.nanoTime()));
      }
    }
  }

  /** Runs jobs until the slice ends or there are none. Returns the one that is due next. */
  private @Nullable Job runSlice(Job first) {
    TimeSlice current = new TimeSlice();
    slice = current;
    Job job = first;
    for (int left = jobsPerSlice; left > 0 && job != null; left--) {
      current.job = job;
      job = job.run(this);
      boolean compare = (left & (JOBS_PER_COMPARISON - 1)) == 1;
      if (job != null && queues.hasBetter(index, job.priority, compare)) {
        submit(job);
        job = null;
      }
      if (job == null) {
        job = queues.take(index, compare);
      }
      if (unflushedBytes() != 0) {
        flushUnlessMoreFollows(job != null);
      }
    }
    current.job = null;
    return job;
  }

  /** Fits the next slice to how long jobs take, so that tiny ones share one look at the clock. */
  private @Nullable Job runTimedSlice(Job first, long beginNs) {
    Job next = runSlice(first);
    if (next != null) {
      long endNs = System.nanoTime();
      long sliceNs = SLICE_NS;
      if (receive()) {
        // Receiving faster than running would only pile up tasks that no cache can hold.
        sliceNs = Math.min(LONGEST_SLICE_NS, SLICE_NS + 2 * (System.nanoTime() - endNs));
      }
      long fitting = jobsPerSlice * sliceNs / Math.max(1, endNs - beginNs);
      jobsPerSlice =
          (int) Math.max(1, Math.min(fitting, Math.min(2L * jobsPerSlice, MOST_JOBS_PER_SLICE)));
      if (queues.hasBetter(index, next.priority, true)) {
        submit(next);
        return null;
      }
    }
    return next;
  }

  /**
   * While several graphs run, swaps the next job for the oldest. Always taking the newest would let
   * one graph keep another waiting for as long as it runs.
   */
  private @Nullable Job shareTurns(@Nullable Job next) {
    if (next == null || !scheduler.runsSeveralGraphs()) {
      return next;
    }
    // Messages go before tasks, so only every other one gives way, or it might never have a turn.
    deliveryYields = next.priority == Job.DELIVERY && !deliveryYields;
    if (next.priority != 0 && !deliveryYields) {
      return next;
    }
    Job oldest = queues.takeOldest(index);
    if (oldest == null) {
      return next;
    }
    if (next.priority == 0) {
      submit(next);
    } else {
      submitDelivery(next);
    }
    return oldest;
  }

  private void switchTo(@Nullable WorkCounter newGraph) {
    synchronized (graphLock) {
      graph = newGraph;
      Thread.interrupted(); // An interrupt that was meant for the last graph must not hit the next.
    }
  }

  /** Handles what has arrived, which may be any graph's. Returns whether anything moved. */
  private boolean receive() {
    if (alone) {
      return false;
    }
    leave();
    return messenger.progress(this) > 0;
  }

  private void flushUnlessMoreFollows(boolean hasJob) {
    if (!hasJob || unflushedBytes() == lastUnflushed) {
      messenger.flush(this);
    } else {
      messenger.flushUnlessBursting(this);
    }
    lastUnflushed = unflushedBytes();
  }

  private @Nullable Job idleUntilJob() {
    recorder.begin(Activity.IDLE);
    leave();
    // Pairs with a fence's wait: it sees the units that we closed, or we see that it waits.
    VarHandle.fullFence();
    scheduler.counters.forEach(WorkCounter::wakeIfQuiet);
    idle = true;
    lastUnflushed = 0;
    Job job = null;
    while (job == null && !scheduler.isStopped()) {
      if (scheduler.beginSearch()) {
        job = search();
        scheduler.endSearch();
      } else {
        scheduler.sleep(index, Scheduler.UNTIL_WOKEN);
        job = queues.take(index, true);
      }
    }
    idle = false;
    // More jobs may be queued: a submitter wakes only one worker, and an idle worker wakes none for
    // the jobs that it receives.
    scheduler.wakeOneIfNeeded();
    recorder.end(Activity.IDLE);
    return job;
  }

  /** Polls the transport and the queues, ever less often, until there is a job or a stop. */
  private @Nullable Job search() {
    backoff.reset();
    while (!scheduler.isStopped()) {
      boolean moved = (!backoff.isSpinning() || messenger.mayHaveArrivals()) && receive();
      Job job = takeReceivedOrQueued();
      if (job != null) {
        return job;
      } else if (moved) {
        backoff.reset();
      } else {
        spareArray.refill();
        long parkNs = backoff.spinOrYield();
        if (backoff.hasWaited(LULL_NS)) {
          scheduler.counters.forEach(WorkCounter::wakeIfInLull);
        }
        if (parkNs > 0) {
          // With no other rank there is nothing to poll, and whoever queues a job wakes a worker.
          scheduler.sleep(index, alone ? Scheduler.UNTIL_WOKEN : parkNs);
        }
      }
    }
    return null;
  }

  private @Nullable Job takeReceivedOrQueued() {
    Job job = received;
    if (job != null) {
      received = null;
      if (!queues.hasBetter(index, job.priority, true)) {
        return job;
      }
      enqueue(job);
    }
    return queues.take(index, true);
  }
}
