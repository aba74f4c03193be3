package dev.tasklight.internal.task;

import dev.tasklight.internal.schedule.Agent;
import dev.tasklight.internal.schedule.Job;
import dev.tasklight.internal.schedule.PriorityHeap;
import dev.tasklight.internal.schedule.Worker;

/** Lets only so many of a template's tasks be queued or running. The rest still count as work. */
final class Limit {
  private final PriorityHeap held = new PriorityHeap();
  private int vacancies;

  Limit(int tasks) {
    vacancies = tasks;
  }

  synchronized boolean tryEnter(Instance task, Agent agent) {
    if (vacancies > 0) {
      vacancies--;
      return true;
    }
    task.node.graph.tally.open(agent);
    held.add(task);
    return false;
  }

  /** Gives an ended task's place to the best of those held. */
  void leave(Worker worker, long endedTask) {
    Instance admitted;
    synchronized (this) {
      admitted = (Instance) held.poll();
      if (admitted == null) {
        vacancies++;
        return;
      }
    }
    admitted.rest().cause = endedTask;
    worker.submit(admitted);
  }

  /** Drops the held tasks, for which a fence then waits no longer. It allocates nothing. */
  synchronized void clear() {
    for (Job dropped = held.poll(); dropped != null; dropped = held.poll()) {
      ((Instance) dropped).node.graph.tally.closeDropped();
    }
  }
}
