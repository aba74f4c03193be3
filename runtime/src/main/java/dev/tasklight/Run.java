package dev.tasklight;

import java.util.Map;

/**
 * A started graph. The program seeds it with the first values, tasks then send each other the rest,
 * and a fence waits until no rank has anything left to do. It can be seeded and fenced many times.
 *
 * <pre>{@code
 * try (Run run = g.start()) {
 *   if (world.rank() == 0) run.seed(sum, 100, 0L);
 *   run.fence();
 *   Map<Integer, Long> totals = run.gather(results, 0);
 * }
 * }</pre>
 *
 * <p>Any thread on any rank may seed a task on any rank, except during a fence. A seed waits while
 * its destination has too many tasks to run.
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
