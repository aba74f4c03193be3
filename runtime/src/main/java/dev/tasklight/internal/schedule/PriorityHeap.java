package dev.tasklight.internal.schedule;

import java.util.PriorityQueue;
import java.util.Queue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Jobs by priority, for any thread. Its best priority can be read without its lock. */
public final class PriorityHeap {
  private final Queue<Job> jobs =
      new PriorityQueue<>((a, b) -> Long.compare(b.priority, a.priority));
  private volatile long best = Long.MIN_VALUE;
  private volatile boolean empty = true;

  /** Counts the heaps of a group whose best priority is positive. */
  private final AtomicInteger urgentHeaps;

  public PriorityHeap() {
    this(new AtomicInteger());
  }

  PriorityHeap(AtomicInteger urgentHeaps) {
    this.urgentHeaps = urgentHeaps;
  }

  /** The highest priority, or the lowest possible one if there are no jobs. */
  long best() {
    return best;
  }

  boolean isEmpty() {
    return empty;
  }

  public synchronized void add(Job job) {
    jobs.add(job);
    publish();
  }

  public @Nullable Job poll() {
    if (empty) {
      return null;
    }
    synchronized (this) {
      Job job = jobs.poll();
      publish();
      return job;
    }
  }

  public synchronized void forEach(Consumer<Job> action) {
    jobs.forEach(action);
  }

  private void publish() {
    Job first = jobs.peek();
    boolean wasUrgent = best > 0;
    best = first == null ? Long.MIN_VALUE : first.priority;
    if (wasUrgent != (best > 0)) {
      urgentHeaps.addAndGet(wasUrgent ? -1 : 1);
    }
    if (empty != (first == null)) {
      empty = first == null;
    }
  }
}
