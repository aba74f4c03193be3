package dev.tasklight.internal.match;

import dev.tasklight.internal.schedule.Job;
import dev.tasklight.internal.schedule.Worker;
import dev.tasklight.internal.task.Activation;
import dev.tasklight.internal.task.RunStatus;
import dev.tasklight.internal.task.TemplateState;
import dev.tasklight.internal.task.Topology;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * The ready tasks of one flush, as {@link PackedTasks}, for when the body that sent them is far
 * ahead of the workers. This job takes their place in the queue and keeps their units of work open.
 * When it runs, it turns them into objects and queues them again.
 *
 * <p>Only tasks of priority 0 are packed, once a worker's deque holds its share of the threshold.
 * Tasks that a gate or a limit holds stay objects.
 */
public final class PackedReady extends Job {
  private static final int FEWEST_ROWS = 8;
  private static final int MOST_ROWS = 1 << 16;

  private final Topology topology;
  private final RunStatus status;

  /** The newest first. The rows from {@link #newest} to before {@link #end} are still here. */
  private final PackedTasks tasks;

  private int newest;
  private int end;

  private PackedReady(Topology topology, RunStatus status, int rows) {
    this.topology = topology;
    this.status = status;

    tasks = new PackedTasks(topology, rows);
  }

  /** Packs what the worker has queued since it had {@code queuedBefore} jobs, if those are many. */
  public static void packIfLong(
      Topology topology, RunStatus status, Worker worker, long queuedBefore) {
    int rows = (int) Math.min(MOST_ROWS, worker.queuedJobs() - queuedBefore);
    int workers = worker.scheduler.workers();
    if (rows >= FEWEST_ROWS && queuedBefore * workers >= PackedTasks.PACKING_THRESHOLD) {
      PackedReady packed = new PackedReady(topology, status, rows);
      try {
        packed.fill(worker, rows);
      } finally { // Even out of memory, since it holds units of work.
        worker.submit(packed);
      }
    }
  }

  /** Called from another thread, so a row may just have been taken. */
  void addTo(Census census) {
    IntFunction<@Nullable Activation> taskAt = tasks::get;
    for (int from = newest, rows = end, to = from; from < rows; from = to) {
      TemplateState template = tasks.template(from);
      do {
        to++;
      } while (to < rows && tasks.template(to) == template);
      Pile pile = census.of(template);
      pile.ready += to - from;
      pile.add(to - from, from, to, taskAt);
    }
  }

  private void fill(Worker worker, int rows) {
    Job job = null;
    try {
      for (; end < rows; end++) {
        job = worker.takeBackNewest();
        // A flush that had to wait may have received work for another graph.
        if (!(job instanceof Activation task) || !topology.contains(task.template)) {
          return;
        }
        tasks.put(end, task);
        status.work.discharge(task, worker); // A row has no room for its bytes.
        job = null;
      }
    } finally {
      if (job != null) {
        worker.submit(job);
      }
    }
  }

  @Override
  protected @Nullable Job run(Worker worker) {
    Activation next = null;
    try {
      // While several graphs run, workers often take the oldest job. Unpacking all rows each time
      // would soon leave nothing packed, so take just one.
      if (end - newest > 1 && worker.scheduler.runsSeveralGraphs() && !status.hasEnded()) {
        next = tasks.take(newest);
        newest++;
        worker.submit(this);
        return next;
      }
      for (; end > newest && !status.hasEnded(); end--) {
        worker.submit(tasks.take(end - 1));
      }
    } catch (RuntimeException | Error e) {
      status.fail(worker, this, e);
    }
    for (; end > newest; end--) {
      tasks.clear(end - 1);
      status.work.close(worker);
    }
    return next;
  }

  @Override
  public String toString() {
    return "unpacking ready tasks";
  }
}
