package dev.tasklight.internal.schedule;

import dev.tasklight.comm.internal.message.Backoff;
import dev.tasklight.comm.internal.message.Messenger;
import dev.tasklight.profile.internal.record.ThreadRecorder;
import dev.tasklight.trace.Activity;
import org.jspecify.annotations.Nullable;

/** One thread that runs jobs, and drives the transport between them and when it has none. */
public final class Worker extends Agent {
  private static final int MOST_JOBS_PER_STINT = 4096;

  /** About how long a worker runs jobs before it looks at the transport and at other graphs. */
  private static final long STINT_NS = 30_000;

  private static final long LONGEST_STINT_NS = 500_000;

  /** Longer than a quick exchange of messages leaves a worker idle. */
  private static final long LULL_NS = 100_000;

  /**
   * Shows other threads which job is running. Each stint has a new one, because a store into a
   * young object skips the costly part of the collector's write barrier.
   */
  private static final class Stint {
    @Nullable Job job;
  }

  private final Thread thread = Thread.currentThread();
  private final ReadyQueues queues;
  private final WorkDeque deque;
  private final PriorityHeap heap;
  private final Messenger messenger;
  private final boolean alone;
  private final Backoff backoff;
  private int jobsPerStint = 1;
  private long lastUnflushed;
  private boolean idle;
  private Stint stint = new Stint();

  /** Guards changes to {@link #graph}, so that an interrupt reaches only that graph's bodies. */
  private final Object graphLock = new Object();

  private @Nullable Object graph;
  private long taskId;

  Worker(Scheduler scheduler, ThreadRecorder recorder, int index) {
    super(scheduler, recorder, index);
    queues = scheduler.queues;
    deque = queues.deques[index];
    heap = queues.heaps[index];
    messenger = scheduler.messenger;
    backoff = messenger.idlePolicy().ofIdleWorker();
    alone = messenger.ranks() == 1;
  }

  @Override
  public void submit(Job job) {
    if (job.priority == 0) {
      deque.push(job);
    } else {
      heap.add(job);
    }
    if (!idle) {
      scheduler.wakeOne();
    }
  }

  /** How many jobs of priority 0 this worker has queued. Others may be stealing some. */
  public long queuedJobs() {
    return deque.size();
  }

  /** Takes the last job of priority 0 that this worker submitted and that is still queued. */
  public @Nullable Job takeBackNewest() {
    return deque.pop();
  }

  public boolean isCurrentThread() {
    return thread.equals(Thread.currentThread());
  }

  /**
   * Declares that this worker is about to run a body of the graph. The caller checks that the graph
   * has not ended only after this, so whoever ends it either stops the body or sees the worker.
   */
  public void enter(Object newGraph) {
    if (graph != newGraph) {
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
  public boolean isIn(Object someGraph) {
    return graph == someGraph;
  }

  /** Notes the running task's identity in the trace, for its body's calls. */
  public void setTaskId(long id) {
    taskId = id;
  }

  public long taskId() {
    return taskId;
  }

  /** The job that is running. Another thread may see it a moment late. */
  @Nullable Job job() {
    return stint.job;
  }

  /** Whether this worker may be in a body of the graph. Any thread may ask. */
  boolean mayRun(Object someGraph) {
    synchronized (graphLock) {
      return graph == someGraph;
    }
  }

  void interruptIfIn(Object someGraph) {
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
        next = queues.take(index);
      }
      if (next == null) {
        next = idleUntilJob();
      }
      if (next != null) {
        next = shareTurns(runTimedStint(next));
      }
    }
  }

  /** Runs jobs until the stint ends or there are none. Returns the one that is due next. */
  private @Nullable Job runStint(Job first) {
    Stint current = new Stint();
    stint = current;
    Job job = first;
    for (int left = jobsPerStint; left > 0 && job != null; left--) {
      current.job = job;
      job = job.run(this);
      if (job != null && (job.priority < heap.best() || job.priority < 0)) {
        submit(job);
        job = null;
      }
      if (job == null) {
        job = queues.take(index);
      }
      if (unflushedBytes() != 0) {
        flushUnlessMoreFollows(job != null);
      }
    }
    current.job = null;
    return job;
  }

  /** Fits the next stint to how long jobs take, so that tiny ones share one look at the clock. */
  private @Nullable Job runTimedStint(Job first) {
    long beginNs = System.nanoTime();
    Job next = runStint(first);
    if (next != null) {
      long endNs = System.nanoTime();
      long stintNs = STINT_NS;
      if (receive()) {
        // Receiving faster than running would only pile up tasks that no cache can hold.
        stintNs = Math.min(LONGEST_STINT_NS, STINT_NS + 2 * (System.nanoTime() - endNs));
      }
      long fitting = jobsPerStint * stintNs / Math.max(1, endNs - beginNs);
      jobsPerStint =
          (int) Math.max(1, Math.min(fitting, Math.min(2L * jobsPerStint, MOST_JOBS_PER_STINT)));
      if (next.priority < heap.best()) {
        submit(next);
        return null;
      }
    }
    return next;
  }

  /** Newest first would let one graph keep another waiting for as long as it runs. */
  private @Nullable Job shareTurns(@Nullable Job next) {
    if (next == null || next.priority != 0 || !scheduler.runsSeveralGraphs()) {
      return next;
    }
    Job oldest = queues.takeOldest(index);
    if (oldest == null) {
      return next;
    }
    submit(next);
    return oldest;
  }

  private void switchTo(@Nullable Object newGraph) {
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
    scheduler.wakeQuietGraphs();
    idle = true;
    lastUnflushed = 0;
    backoff.reset();
    Job job = null;
    while (job == null && !scheduler.isStopped()) {
      boolean moved = receive();
      job = queues.take(index);
      if (moved) {
        backoff.reset();
      } else if (job == null) {
        long parkNs = backoff.spinOrYield();
        if (backoff.hasWaited(LULL_NS)) {
          scheduler.wakeGraphsInLull();
        }
        scheduler.sleep(index, parkNs);
      }
    }
    idle = false;
    // Whoever woke this worker woke only one, and what it received itself woke nobody.
    scheduler.wakeOneIfNeeded();
    recorder.end(Activity.IDLE);
    return job;
  }
}
