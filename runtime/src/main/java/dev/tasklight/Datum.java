package dev.tasklight;

/**
 * The name of one piece of a {@link Flow}'s data. Only a task that has declared it can see its
 * value.
 *
 * <pre>{@code
 * Datum<Long> count = counts.at("errors");
 * flow.task("count", line).updates(count).run(t -> count.set(t, count.get(t) + 1));
 * }</pre>
 */
public interface Datum<V> {
  /** The value, for a running task that reads or updates this datum. */
  V get(Task task);

  /**
   * Replaces the value, for a running task that updates this datum. A value that can change is
   * copied when the body returns, so it may be another datum's, or a buffer that is used again.
   */
  void set(Task task, V value);

  /**
   * Lets the ranks other than the owner free their copies, once the tasks so far have read them.
   * Otherwise a copy stays until the datum is next updated, since a later task might read it. Every
   * rank calls this at the same place in its loop.
   */
  void dropCopies();
}
