package dev.tasklight.internal.run;

import dev.tasklight.internal.schedule.Agent;
import dev.tasklight.internal.schedule.Scheduler;
import dev.tasklight.internal.schedule.Worker;
import dev.tasklight.profile.internal.Recorder;
import dev.tasklight.trace.ThreadRole;

/** Gives each of the program's threads its own agent on this rank. */
public final class Agents {
  private final ThreadLocal<Agent> ofThread;

  public Agents(Scheduler scheduler, Recorder recorder) {
    ofThread =
        ThreadLocal.withInitial(
            () ->
                new Agent(
                    scheduler, recorder.attach(ThreadRole.USER, Thread.currentThread().getName())));
  }

  /** Names the agent of a thread of the runtime's own, on which callbacks may run. */
  public void adopt(Agent agent) {
    ofThread.set(agent);
  }

  /** Drops the calling thread's agent, which would keep its whole rank for the thread's life. */
  public void forgetCaller() {
    ofThread.remove();
  }

  /** Returns the calling thread's agent, for a call that does not wait. */
  public Agent any() {
    Worker worker = Scheduler.WorkerThread.currentWorker();
    return worker != null ? worker : ofThread.get();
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
}
