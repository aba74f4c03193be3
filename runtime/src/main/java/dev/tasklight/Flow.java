package dev.tasklight;

import java.util.function.Function;
import java.util.function.ToIntFunction;

/**
 * A sequential loop whose steps run as tasks. Each task says which data it reads and which it
 * updates, and the result is that of running the tasks one after another, in the order of the loop.
 *
 * <pre>{@code
 * try (Flow flow = world.flow("prefix sums")) {
 *   var x = flow.data("x", Integer.class, Codecs.LONG, i -> i % world.ranks(), i -> (long) i);
 *   for (int i = 1; i < 100; i++) {
 *     var left = x.at(i - 1);
 *     var own = x.at(i);
 *     flow.task("add", i).reads(left).updates(own).run(t -> own.set(t, left.get(t) + own.get(t)));
 *   }
 *   flow.fence();
 *   Map<Integer, Long> sums = x.gather(0);
 * }
 * }</pre>
 *
 * <p>Every rank runs the same loop, on one thread. Ranks whose loops differ get a {@link
 * TaskFailedException}, at the next fence at the latest.
 */
public interface Flow extends AutoCloseable {
  /** What a task does. An exception fails the flow on every rank. */
  @FunctionalInterface
  interface Body {
    void run(Task task) throws Exception;
  }

  /**
   * A task that is being described. It runs on the owner of the first datum that it updates, or
   * else of the first that it reads. A task without data is placed by a hash of its key.
   */
  interface TaskBuilder {
    /** The body gets these data as the earlier tasks left them, and must not change them. */
    TaskBuilder reads(Datum<?>... data);

    /** The body may change these data in place, or {@linkplain Datum#set replace} them. */
    TaskBuilder updates(Datum<?>... data);

    /** Among ready tasks, higher runs first. The default is 0. */
    TaskBuilder priority(long priority);

    /** Submits the task. This waits only if the loop is far ahead of the workers or of a rank. */
    void run(Body body);
  }

  /**
   * Declares a family of data, one for each key.
   *
   * @param owner the rank that keeps a datum; it must give the same on every rank
   * @param load makes a datum's first value, which then belongs to the flow, so no two data may
   *     share anything changeable. A worker of the owner calls it when a task first names the datum
   */
  <K, V> Data<K, V> data(
      String name,
      Class<K> keyType,
      Codec<V> codec,
      ToIntFunction<? super K> owner,
      Function<? super K, ? extends V> load);

  /**
   * Begins to describe the next task. The name is its template in a trace, and the key tells it
   * from the others in errors and traces. All keys of one name must be of one class.
   */
  TaskBuilder task(String name, Object key);

  /**
   * Waits, with all ranks, until every submitted task has run. More may be submitted afterwards.
   *
   * @throws TaskFailedException if a task failed on any rank, or the ranks' loops differ
   */
  void fence();

  /**
   * Frees the data.
   *
   * @throws TasklightException if tasks were submitted after the last fence, or if the flow has a
   *     failure that no call has thrown
   */
  @Override
  void close();
}
