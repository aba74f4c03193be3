package dev.tasklight.internal.match;

import dev.tasklight.internal.schedule.Job;
import dev.tasklight.internal.schedule.PriorityHeap;
import dev.tasklight.internal.schedule.ThreadContext;
import dev.tasklight.internal.schedule.WorkCounter;
import dev.tasklight.internal.schedule.Worker;
import dev.tasklight.internal.task.Activation;

/** Lets only so many of a template's tasks be queued or running. The rest still count as work. */
final class Limit {
  private final PriorityHeap held = new PriorityHeap();
  private final WorkCounter work;
  private int vacancies;

  Limit(int tasks, WorkCounter work) {
    this.work = work;
    vacancies = tasks;
  }

  synchronized boolean tryEnter(Activation task, ThreadContext context) {
    if (vacancies > 0) {
      vacancies--;
      return true;
    }
    if (context.recorder.recorder().measures()) {
      task.extras().heldSinceNs = System.nanoTime();
      task.extras().causeBeforeLimit = task.extras().cause;
    }
    work.open(context);
    work.countSuspended(context, 1);
    held.add(task);
    return false;
  }

  /** Gives an ended task's place to the best of those held. */
  void leave(Worker worker, long endedTask) {
    Activation admitted;
    synchronized (this) {
      admitted = (Activation) held.poll();
      if (admitted == null) {
        vacancies++;
        return;
      }
    }
    work.countSuspended(worker, -1);
    admitted.extras().cause = endedTask;
    worker.submit(admitted);
  }

  /** Drops the held tasks without allocating, so that a fence no longer waits for them. */
  synchronized void clear() {
    for (Job dropped = held.poll(); dropped != null; dropped = held.poll()) {
      work.closeDropped(dropped);
    }
  }

  void addTo(Census census) {
    held.forEach(census::addReady);
  }
}
