package dev.tasklight.internal.route;

import dev.tasklight.internal.schedule.Scheduler;
import dev.tasklight.internal.schedule.Worker;
import dev.tasklight.internal.task.Activation;
import dev.tasklight.profile.internal.record.ThreadRecorder;
import java.lang.ref.WeakReference;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/**
 * A worker that runs tasks. It holds what only the running task needs, so that the many tasks that
 * are waiting need no room for it. Only its own thread uses these fields.
 */
public final class TaskWorker extends Worker {
  /** The running task's identity in the trace. */
  public long taskId;

  /** Null unless the running task was chosen to be checked. */
  public @Nullable MutationCheck check;

  @Nullable FinishCounts finishes;

  /** Whether the staged sends must go through {@link SendGroups}. */
  boolean needsGrouping;

  /** Whether a flush has given objects of the body's to readers, who may still hold them. */
  boolean hasLentValues;

  /** Weak, so that it keeps no value of the program's alive. */
  private WeakReference<@Nullable KnownList> knownList = new WeakReference<>(null);

  private long random = ThreadLocalRandom.current().nextLong();

  public TaskWorker(Scheduler scheduler, ThreadRecorder recorder, int index) {
    super(scheduler, recorder, index);
  }

  /** Returns the calling thread's worker, or throws unless that is in the body of this task. */
  public static TaskWorker inBodyOf(Activation task, String action) {
    if (Scheduler.WorkerThread.currentWorker() instanceof TaskWorker worker
        && worker.job() == task
        && task.running) {
      return worker;
    }
    throw task.misused(action);
  }

  /** Forgets the task that has just ended. Most set none of these, and reading is cheaper. */
  public void reset() {
    if (check != null || finishes != null || needsGrouping || hasLentValues) {
      check = null;
      finishes = null;
      needsGrouping = false;
      hasLentValues = false;
    }
  }

  /** A linear congruential generator, since even ThreadLocalRandom shows in a tiny task's time. */
  public int nextRandom() {
    random = random * 6364136223846793005L + 1442695040888963407L;
    return (int) (random >>> Integer.SIZE);
  }

  KnownList knownList() {
    KnownList known = knownList.get();
    if (known == null) {
      known = new KnownList();
      knownList = new WeakReference<>(known);
    }
    return known;
  }
}
