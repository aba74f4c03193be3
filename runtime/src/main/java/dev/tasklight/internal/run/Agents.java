package dev.tasklight.internal.run;

import dev.tasklight.internal.schedule.Agent;
import dev.tasklight.internal.schedule.Scheduler;
import dev.tasklight.internal.schedule.Worker;
import dev.tasklight.profile.internal.record.Recorder;
import dev.tasklight.trace.ThreadRole;
import java.util.Collections;
import java.util.Set;
import java.util.WeakHashMap;
import org.jspecify.annotations.Nullable;

/** Gives each of the program's threads its own agent on this rank. */
public final class Agents {
  /**
   * An agent reaches its whole rank, and so {@link #ofThread}, whose entries therefore never
   * expire. A holder is what another thread can empty.
   */
  private static final class Holder {
    @Nullable Agent agent;
  }

  private final Scheduler scheduler;
  private final Recorder recorder;
  private final ThreadLocal<Holder> ofThread = ThreadLocal.withInitial(Holder::new);
  private final Set<Holder> holders = Collections.newSetFromMap(new WeakHashMap<>());
  private boolean closed;

  public Agents(Scheduler scheduler, Recorder recorder) {
    this.scheduler = scheduler;
    this.recorder = recorder;
  }

  /** Makes the calling thread's agent, which callbacks that run on that thread then find. */
  public Agent attach(ThreadRole role, String name) {
    Agent agent = new Agent(scheduler, recorder.attach(role, name));
    Holder holder = ofThread.get();
    synchronized (this) {
      if (!closed) {
        holder.agent = agent;
        holders.add(holder);
      }
    }
    return agent;
  }

  /** Returns the calling thread's agent, for a call that does not wait. */
  public Agent any() {
    Worker worker = Scheduler.WorkerThread.currentWorker();
    Agent agent = worker != null ? worker : ofThread.get().agent;
    return agent != null ? agent : attach(ThreadRole.USER, Thread.currentThread().getName());
  }

  /** Returns the calling thread's agent, for a call that may wait and so is not for callbacks. */
  public Agent outside(String call) {
    Agent agent = any();
    if (agent instanceof Worker || agent.isHandling()) {
      throw new IllegalStateException(
          call + " cannot be called from a body or another callback; send on an edge instead");
    }
    return agent;
  }

  /** Takes the agents from all threads, each of which would keep the rank for its whole life. */
  public synchronized void close() {
    closed = true;
    for (Holder holder : holders) {
      holder.agent = null;
    }
  }
}
