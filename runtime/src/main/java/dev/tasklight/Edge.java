package dev.tasklight;

/**
 * A way from one template's tasks to targets. What a body sends is delivered when it returns or
 * flushes. An object sent to many keys is encoded once and goes to each rank once. A key is a
 * snapshot, arrays included.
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
