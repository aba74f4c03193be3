package dev.tasklight;

/**
 * An {@link Edge} whose keys are {@code long} and never boxed, as in {@code next.send(t, k + 1,
 * v)}. Its methods mean the same as those of {@code Edge}. {@link LongTemplate} has a whole
 * example.
 */
public interface LongEdge<V> extends Output<Long, V> {
  void send(Task task, long key, V value);

  void send(Task task, long key, int slot, V value);

  void broadcast(Task task, long[] keys, V value);

  void share(Task task, long key, V value);

  void share(Task task, long key, int slot, V value);

  void signal(Task task, long key);

  void expect(Task task, long key, long count);

  void finish(Task task, long key);
}
