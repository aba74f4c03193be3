package dev.tasklight.internal.schedule;

import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * All of a rank's ready jobs. Each worker has a deque for priority 0, which is most jobs, and a
 * heap for the rest. Other threads share one queue for priority 0, and deal the rest to the heaps.
 */
final class ReadyQueues {
  private static final int STRIDE = 16;

  final WorkDeque[] deques;
  final PriorityHeap[] heaps;
  private final Queue<Job> shared = new ConcurrentLinkedQueue<>();

  /** A cache line or two for each worker, which only that worker writes. */
  private final AtomicLongArray steals;

  ReadyQueues(int workers) {
    steals = new AtomicLongArray((workers + 1) * STRIDE);
    deques = Stream.generate(WorkDeque::new).limit(workers).toArray(WorkDeque[]::new);
    heaps = Stream.generate(PriorityHeap::new).limit(workers).toArray(PriorityHeap[]::new);
  }

  void addFromOutside(Job job) {
    if (job.priority == 0) {
      shared.add(job);
    } else {
      heaps[ThreadLocalRandom.current().nextInt(heaps.length)].add(job);
    }
  }

  /** Takes the best job that a look at the worker's own queues and one other heap shows. */
  @Nullable Job take(int worker) {
    Job job = null;
    if (heaps[worker].best() > 0) {
      PriorityHeap other = heaps[ThreadLocalRandom.current().nextInt(heaps.length)];
      job = poll(other.best() > heaps[worker].best() ? other : heaps[worker], worker);
    }
    if (job == null) {
      job = deques[worker].pop();
    }
    return job != null ? job : takeAnywhere(worker);
  }

  /** Takes a job of priority 0 that has waited long. */
  @Nullable Job takeOldest(int worker) {
    Job job = ThreadLocalRandom.current().nextBoolean() ? shared.poll() : null;
    return job != null ? job : deques[worker].steal();
  }

  boolean isEmpty() {
    for (int i = 0; i < heaps.length; i++) {
      if (!deques[i].isEmpty() || !heaps[i].isEmpty()) {
        return false;
      }
    }
    return shared.isEmpty();
  }

  long steals(int worker) {
    return steals.get((worker + 1) * STRIDE);
  }

  private @Nullable Job poll(PriorityHeap heap, int worker) {
    return heap.equals(heaps[worker]) ? heap.poll() : countSteal(heap.poll(), worker);
  }

  private @Nullable Job countSteal(@Nullable Job job, int worker) {
    if (job != null) {
      steals.setRelease((worker + 1) * STRIDE, steals(worker) + 1);
    }
    return job;
  }

  private @Nullable Job takeAnywhere(int worker) {
    PriorityHeap best = heaps[worker];
    for (PriorityHeap heap : heaps) {
      if (!heap.isEmpty() && (best.isEmpty() || heap.best() > best.best())) {
        best = heap;
      }
    }
    Job job = best.best() > 0 ? poll(best, worker) : null;
    if (job == null) {
      job = shared.poll();
    }
    for (int i = 1; job == null && i < deques.length; i++) {
      job = countSteal(deques[(worker + i) % deques.length].steal(), worker);
    }
    return job != null ? job : poll(best, worker);
  }
}
