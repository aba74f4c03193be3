package dev.tasklight.internal.task;

import dev.tasklight.internal.schedule.Job;
import dev.tasklight.internal.schedule.Worker;
import org.jspecify.annotations.Nullable;

/**
 * The ready tasks of one flush, packed because its generator is far ahead of the workers. It stands
 * in their place in the queue, holds their units of work, and puts them back when its turn comes.
 */
final class Backlog extends Job {
  private static final int FEWEST_ROWS = 8;
  private static final int MOST_ROWS = 1 << 16;

  private final LiveGraph graph;

  /** The newest first. The rows from {@link #newest} to before {@link #end} are still here. */
  private final PackedTasks tasks;

  private int newest;
  private int end;

  private Backlog(LiveGraph graph, int rows) {
    this.graph = graph;
    tasks = new PackedTasks(graph, rows);
  }

  /** Packs what the worker has queued since it had {@code queuedBefore} jobs, if those are many. */
  static void packIfLong(LiveGraph graph, Worker worker, long queuedBefore) {
    int rows = (int) Math.min(MOST_ROWS, worker.queuedJobs() - queuedBefore);
    int workers = graph.services.scheduler().workers();
    if (rows >= FEWEST_ROWS && queuedBefore * workers >= PackedTasks.WORTHWHILE_PILE) {
      Backlog backlog = new Backlog(graph, rows);
      try {
        backlog.fill(worker, rows);
      } finally { // Even out of memory, since it holds units of work.
        worker.submit(backlog);
      }
    }
  }

  private void fill(Worker worker, int rows) {
    Job job = null;
    try {
      for (; end < rows; end++) {
        job = worker.takeBackNewest();
        // A flush that had to wait may have received work for another graph.
        if (!(job instanceof Instance task) || task.node.graph != graph) {
          return;
        }
        tasks.put(end, task);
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
    Instance next = null;
    try {
      // Several graphs give the oldest job a turn so often that every backlog would be unpacked.
      if (end - newest > 1 && graph.services.scheduler().runsSeveralGraphs() && !graph.hasEnded()) {
        next = tasks.take(newest);
        newest++;
        worker.submit(this);
        return next;
      }
      for (; end > newest && !graph.hasEnded(); end--) {
        worker.submit(tasks.take(end - 1));
      }
    } catch (RuntimeException | Error e) {
      graph.fail(worker, this, e);
    }
    for (; end > newest; end--) {
      tasks.clear(end - 1);
      graph.tally.close(worker);
    }
    return next;
  }

  @Override
  public String toString() {
    return "unpacking ready tasks";
  }
}
