package dev.tasklight.internal.run;

import dev.tasklight.internal.schedule.Scheduler;
import dev.tasklight.internal.schedule.ThreadContext;
import dev.tasklight.internal.schedule.Worker;
import dev.tasklight.profile.internal.record.Recorder;
import dev.tasklight.trace.ThreadRole;
import java.util.Collections;
import java.util.Set;
import java.util.WeakHashMap;
import org.jspecify.annotations.Nullable;

/** Gives each of the program's threads its own {@link ThreadContext} on this rank. */
public final class ThreadContexts {
  /**
   * A context refers to its whole rank, including {@link #ofThread}, so that thread-local's entries
   * would never be collected. They are therefore holders, which {@link #close} empties.
   */
  private static final class Holder {
    @Nullable ThreadContext context;
  }

  private final Scheduler scheduler;
  private final Recorder recorder;
  private final ThreadLocal<Holder> ofThread = ThreadLocal.withInitial(Holder::new);
  private final Set<Holder> holders = Collections.newSetFromMap(new WeakHashMap<>());
  private boolean closed;

  public ThreadContexts(Scheduler scheduler, Recorder recorder) {
    this.scheduler = scheduler;
    this.recorder = recorder;
  }

  /** Makes the calling thread's context, which callbacks that run on that thread then find. */
  public ThreadContext attach(ThreadRole role, String name) {
    ThreadContext context = new ThreadContext(scheduler, recorder.attach(role, name));
    Holder holder = ofThread.get();
    synchronized (this) {
      if (!closed) {
        holder.context = context;
        holders.add(holder);
      }
    }
    return context;
  }

  /** Returns the calling thread's context, for a call that does not wait. */
  public ThreadContext any() {
    Worker worker = Scheduler.WorkerThread.currentWorker();
    return worker != null ? worker : ofOtherThread();
  }

  /**
   * The same for a future's callback, which a worker of another rank in this JVM may be running.
   */
  ThreadContext own() {
    Worker worker = Scheduler.WorkerThread.currentWorker();
    return worker != null && worker.scheduler == scheduler ? worker : ofOtherThread();
  }

  private ThreadContext ofOtherThread() {
    ThreadContext context = ofThread.get().context;
    return context != null ? context : attach(ThreadRole.USER, Thread.currentThread().getName());
  }

  /** Returns the calling thread's context, for a call that may wait and so is not for callbacks. */
  public ThreadContext outside(String call) {
    ThreadContext context = any();
    if (context instanceof Worker || context.isHandling()) {
      throw new IllegalStateException(
          call + " cannot be called from a body or another callback; send on an edge instead");
    }
    return context;
  }

  /** Takes the contexts from all threads, each of which would keep the rank for its whole life. */
  public synchronized void close() {
    closed = true;
    for (Holder holder : holders) {
      holder.context = null;
    }
  }
}
