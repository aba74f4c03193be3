package dev.tasklight;

/**
 * A way from one template's tasks to a target. A send names the receiving task by its key, and the
 * receiver's keymap decides which rank the value goes to. What a body sends is delivered when it
 * returns or {@linkplain Task#flush flushes}.
 *
 * <pre>{@code
 * Edge<Integer, double[]> toSolve = factor.edgeTo(pivot);
 * factor.body((k, t) -> toSolve.broadcast(t, List.of(k + 1, k + 2), new double[] {1, 2}));
 * }</pre>
 *
 * <p>Sending gives the value away, so use {@link #share} for a buffer that will be reused. An
 * object that is sent to many keys is encoded once and goes to each rank once. Keys are always
 * copied.
 */
public interface Edge<K, V> extends Output<K, V> {
  /** Gives away the value and all that it refers to: it may be sent again, but not changed. */
  void send(Task task, K key, V value);

  /** Gives a value to one slot of a {@link Gather}. */
  void send(Task task, K key, int slot, V value);

  /** Gives one value to many keys. */
  void broadcast(Task task, Iterable<? extends K> keys, V value);

  /** Sends a snapshot, so that the body may go on changing the value. */
  void share(Task task, K key, V value);

  void share(Task task, K key, int slot, V value);

  /** Signals an input declared with {@code awaits}. */
  void signal(Task task, K key);

  /** Tells a fold declared without a count how many values it gets, from all senders. */
  void expect(Task task, K key, long count);

  /** Tells a fold declared without a count that it gets just what this task has sent it. */
  void finish(Task task, K key);
}
