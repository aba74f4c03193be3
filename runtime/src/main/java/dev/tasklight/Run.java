package dev.tasklight;

import java.util.Map;

/**
 * A started graph. Seeds start work from outside a task, on any rank and for any rank; they wait
 * while their destination is far behind. Any thread may seed, except during a fence.
 */
public interface Run extends AutoCloseable {
  /** Sends a snapshot of the value. */
  <K, V> void seed(Target<K, V> target, K key, V value);

  <V> void seed(LongTarget<V> target, long key, V value);

  /** Sends a snapshot of the value to one slot of a {@link Gather}. */
  <K, V> void seed(Target<K, V> target, K key, int slot, V value);

  <V> void seed(LongTarget<V> target, long key, int slot, V value);

  /** Starts a task that waits for no send: it has no inputs, or only pulls and counts of 0. */
  <K> void invoke(Template<K> template, K key);

  void invoke(LongTemplate template, long key);

  <K> void signal(Target<K, Void> target, K key);

  void signal(LongTarget<Void> target, long key);

  /** Tells a fold declared without a count how many values it gets. */
  <K> void expect(Target<K, ?> target, K key, long count);

  void expect(LongTarget<?> target, long key, long count);

  /**
   * Waits, with all ranks, until the graph is quiet everywhere. The bodies' writes are then
   * visible, and this rank runs no more of them until its own next seed or fence. A failed fence
   * throws on every rank and ends the run, once its bodies on this rank have stopped.
   *
   * @throws TaskFailedException if a body or another callback threw, or a fence was interrupted
   * @throws GraphStuckException if tasks are left that can never run
   */
  void fence();

  /** A fence that lets incomplete tasks, and those at a closed gate, keep waiting. */
  void quiesce();

  /** A fence that drops the tasks which are left waiting. */
  void cancel();

  /** Removes and returns this rank's results, as of the last fence. */
  <K, V> Map<K, V> take(Sink<K, V> sink);

  /** Collective: removes all ranks' results and returns them on the root; empty elsewhere. */
  <K, V> Map<K, V> gather(Sink<K, V> sink, int root);

  /** How many tasks have run on this rank. It is exact after a fence. */
  long tasksRun();

  /**
   * Ends the run on this rank, without waiting for the others. Bodies that are still running are
   * interrupted and waited for. Not for a body or another callback.
   *
   * @throws TaskFailedException if this rank has seeded work that no fence has covered, or if the
   *     run has a failure that no call has thrown
   */
  @Override
  void close();
}
