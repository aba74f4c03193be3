package dev.tasklight.internal.schedule;

import dev.tasklight.comm.internal.message.Messenger;
import java.lang.invoke.VarHandle;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** A rank's workers: starts them, puts them to sleep and wakes them, and stops them. */
public final class Scheduler {
  /** A worker's thread. */
  public static final class WorkerThread extends Thread {
    /** Set by this thread as it starts. Other threads read it only after the start-up latch. */
    private @Nullable Worker worker;

    private WorkerThread(Runnable work, String name) {
      super(work, name);
    }

    /** The worker that the calling thread is, of any rank; or null. */
    public static @Nullable Worker currentWorker() {
      return Thread.currentThread() instanceof WorkerThread thread ? thread.worker : null;
    }

    /** The job that is running, or null. */
    public @Nullable Job job() {
      Worker running = worker;
      return running == null ? null : running.job();
    }
  }

  static final long UNTIL_WOKEN = Long.MAX_VALUE;

  /** More idle workers than this sleep, and do not poll the queues and the transport. */
  private static final int MOST_SEARCHERS = 4;

  final ReadyQueues queues;
  final Messenger messenger;
  final List<WorkCounter> counters = new CopyOnWriteArrayList<>();

  /** How many workers are waiting for credit in a send. */
  final AtomicInteger blockedWorkers = new AtomicInteger();

  private final Semaphore searches = new Semaphore(MOST_SEARCHERS);
  private final List<WorkerThread> threads = new ArrayList<>();
  private final AtomicIntegerArray asleep;
  private final AtomicInteger sleepers = new AtomicInteger();
  private final StartLatch started = new StartLatch();
  private volatile boolean stopped;

  public Scheduler(Messenger messenger, int workers) {
    this.messenger = messenger;
    queues = new ReadyQueues(workers);
    asleep = new AtomicIntegerArray(workers);
  }

  /**
   * Starts the workers, and throws if one cannot start. Later, a worker's own failure, such as
   * running out of memory, ends it.
   *
   * @param workerOf makes the worker of an index, and is called on that worker's own thread
   */
  public void start(IntFunction<Worker> workerOf, BiConsumer<ThreadContext, Throwable> onFailure) {
    for (int i = 0; i < workers(); i++) {
      int index = i;
      String name = "tasklight-" + messenger.rank() + "-worker-" + index;
      threads.add(new WorkerThread(() -> work(index, workerOf, onFailure), name));
    }
    for (Thread thread : threads) {
      thread.setDaemon(true);
      thread.start();
    }
    started.await(workers(), "a worker", messenger.rank());
  }

  /** Ends the workers, interrupting bodies, and waits a while for those that take no notice. */
  public void stop(Duration patience) {
    stopped = true;
    threads.forEach(LockSupport::unpark);
    Threads.join(threads, patience.dividedBy(10));
    threads.forEach(Thread::interrupt);
    Threads.join(threads, patience);
  }

  /** Interrupts the workers that are in a body of the graph, which must have ended. */
  public void interruptBodiesOf(WorkCounter graph) {
    for (int i = 0; i < threads.size(); i++) {
      Worker worker = threads.get(i).worker;
      if (worker != null) {
        worker.interruptIfIn(graph);
      }
    }
  }

  /** Returns a thread that is still in a body of the graph, or null. It allocates nothing. */
  public @Nullable WorkerThread findBodyOf(WorkCounter graph) {
    for (int i = 0; i < threads.size(); i++) {
      WorkerThread thread = threads.get(i);
      Worker worker = thread.worker;
      if (worker != null && worker.mayRun(graph) && thread.isAlive()) {
        return thread;
      }
    }
    return null;
  }

  public int workers() {
    return asleep.length();
  }

  public List<WorkerThread> threads() {
    return Collections.unmodifiableList(threads);
  }

  /** Queues a job from any thread, even one that has no context. */
  public void submit(Job job) {
    queues.addFromOutside(job);
    wakeOne();
  }

  /** Starts counting a graph's work. */
  public WorkCounter openCounter() {
    WorkCounter work = new WorkCounter(workers());
    counters.add(work);
    return work;
  }

  public void closeCounter(WorkCounter work) {
    counters.remove(work);
    work.wakeWaiter();
  }

  /** About how many jobs are ready or running. */
  public long backlog() {
    long jobs = counters.stream().mapToLong(WorkCounter::pending).sum();
    // A seed that waits for the backlog to shrink holds a unit of work, but is no part of it.
    return Math.max(0, jobs - messenger.waitingThreads());
  }

  /** Visits the queued jobs from any thread. Those that come or go meanwhile may be missed. */
  public void forEachQueued(Consumer<Job> action) {
    queues.forEach(action);
  }

  /** How many jobs a worker has taken from the queues of others. */
  public long steals(int worker) {
    return queues.steals(worker);
  }

  boolean isStopped() {
    return stopped;
  }

  public boolean runsSeveralGraphs() {
    return counters.size() > 1;
  }

  /** Returns whether an idle worker may poll for jobs. If so, it must call {@link #endSearch}. */
  boolean beginSearch() {
    return workers() <= MOST_SEARCHERS || searches.tryAcquire();
  }

  /** The last worker to stop polling wakes another, so that an idle one watches the transport. */
  void endSearch() {
    if (workers() > MOST_SEARCHERS) {
      searches.release();
      if (searches.availablePermits() == MOST_SEARCHERS && messenger.ranks() > 1) {
        wakeOne();
      }
    }
  }

  /** Wakes a parked worker, if there is one, for a job that the caller has just queued. */
  void wakeOne() {
    // Pairs with sleep: either we see the sleeper, or it sees the job.
    VarHandle.fullFence();
    if (sleepers.get() == 0) {
      return;
    }
    for (int index = 0; index < asleep.length(); index++) {
      if (asleep.get(index) == 1 && asleep.compareAndSet(index, 1, 0)) {
        sleepers.decrementAndGet();
        LockSupport.unpark(threads.get(index));
        return;
      }
    }
  }

  void wakeOneIfNeeded() {
    if (sleepers.get() > 0 && !queues.isEmpty()) {
      wakeOne();
    }
  }

  void sleep(int index, long longestNs) {
    asleep.set(index, 1);
    sleepers.incrementAndGet();
    Thread.interrupted(); // A callback may have left the flag set, and then nothing would park.
    if (queues.isEmpty() && !stopped) {
      if (longestNs == UNTIL_WOKEN) {
        LockSupport.park();
      } else {
        LockSupport.parkNanos(longestNs);
      }
    }
    if (asleep.compareAndSet(index, 1, 0)) {
      sleepers.decrementAndGet();
    }
  }

  private void work(
      int index, IntFunction<Worker> workerOf, BiConsumer<ThreadContext, Throwable> onFailure) {
    WorkerThread thread = threads.get(index);
    Worker worker = started.attempt(() -> thread.worker = workerOf.apply(index));
    if (worker == null) {
      return;
    }
    try {
      worker.work();
    } catch (RuntimeException | Error e) {
      onFailure.accept(worker, e);
    }
  }
}
