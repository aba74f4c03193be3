package dev.tasklight.internal.schedule;

import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * All of a rank's ready jobs. Each worker has a deque for priority 0, which is most jobs, and a
 * heap for the rest. Other threads share one queue for priority 0, and deal the rest to the heaps.
 * Messages that wait for a worker go before all these, since any of them may ready an urgent task.
 */
final class ReadyQueues {
  private static final int STRIDE = 16;

  /** A worker that has urgent jobs of its own compares them with at most so many heaps. */
  private static final int MOST_HEAPS_COMPARED = 8;

  final WorkDeque[] deques;
  final PriorityHeap[] heaps;
  private final Queue<Job> shared = new ConcurrentLinkedQueue<>();
  private final Queue<Job> deliveries = new ConcurrentLinkedQueue<>();

  /**
   * Counts the deliveries, and the heaps that have a job of positive priority. While it is 0,
   * nobody looks at either.
   */
  private final AtomicInteger urgent = new AtomicInteger();

  /** A cache line or two for each worker, which only that worker writes. */
  private final AtomicLongArray steals;

  ReadyQueues(int workers) {
    steals = new AtomicLongArray((workers + 1) * STRIDE);
    deques = Stream.generate(WorkDeque::new).limit(workers).toArray(WorkDeque[]::new);
    heaps =
        Stream.generate(() -> new PriorityHeap(urgent)).limit(workers).toArray(PriorityHeap[]::new);
  }

  void addFromOutside(Job job) {
    if (job.priority == 0) {
      shared.add(job);
    } else {
      heaps[ThreadLocalRandom.current().nextInt(heaps.length)].add(job);
    }
  }

  void addDelivery(Job job) {
    urgent.incrementAndGet();
    deliveries.add(job);
  }

  /**
   * Whether a worker should queue a job of this priority, since a better one may be queued.
   *
   * @param compare whether to look at other workers' heaps even if the job is urgent itself
   */
  boolean hasBetter(int worker, long priority, boolean compare) {
    return priority < 0 || (urgent.get() > 0 && hasMoreUrgent(worker, priority, compare));
  }

  private boolean hasMoreUrgent(int worker, long priority, boolean compare) {
    if (!deliveries.isEmpty() && priority != Job.DELIVERY) {
      return true;
    } else if (priority > 0 && !compare) {
      return heaps[worker].best() > priority;
    }
    return mostUrgent(worker).best() > priority;
  }

  /**
   * Takes a message, an urgent job of any worker's, the worker's own newest job, or else any.
   *
   * @param compare whether to look at other workers' heaps even if its own has an urgent job
   */
  @Nullable Job take(int worker, boolean compare) {
    Job job = urgent.get() > 0 ? takeUrgent(worker, compare) : null;
    if (job == null) {
      job = deques[worker].pop();
    }
    return job != null ? job : takeAnywhere(worker);
  }

  private @Nullable Job takeUrgent(int worker, boolean compare) {
    Job job = deliveries.poll();
    if (job != null) {
      urgent.decrementAndGet();
    } else if (!compare && heaps[worker].best() > 0) {
      job = heaps[worker].poll();
    }
    while (job == null) {
      PriorityHeap heap = mostUrgent(worker);
      if (heap.best() <= 0) {
        break;
      }
      job = poll(heap, worker);
    }
    return job;
  }

  /** Takes a job of priority 0 that has waited long. */
  @Nullable Job takeOldest(int worker) {
    Job job = ThreadLocalRandom.current().nextBoolean() ? shared.poll() : null;
    return job != null ? job : deques[worker].steal();
  }

  void forEach(Consumer<Job> action) {
    for (int i = 0; i < heaps.length; i++) {
      deques[i].forEach(action);
      heaps[i].forEach(action);
    }
    shared.forEach(action);
  }

  boolean isEmpty() {
    for (int i = 0; i < heaps.length; i++) {
      if (!deques[i].isEmpty() || !heaps[i].isEmpty()) {
        return false;
      }
    }
    return shared.isEmpty() && deliveries.isEmpty();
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

  /** Returns the heap with the best job. Among equals it is the worker's own. */
  private PriorityHeap mostUrgent(int worker) {
    PriorityHeap best = heaps[worker];
    int first = ThreadLocalRandom.current().nextInt(heaps.length);
    for (int i = 0; i < heaps.length && (i < MOST_HEAPS_COMPARED || best.best() <= 0); i++) {
      PriorityHeap heap = heaps[first + i < heaps.length ? first + i : first + i - heaps.length];
      if (heap.best() > best.best()) {
        best = heap;
      }
    }
    return best;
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
