package dev.tasklight;

import java.util.concurrent.CompletionStage;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import java.util.function.ToIntFunction;
import java.util.function.ToLongFunction;

/**
 * A family of tasks, one per key. A task runs once each of its inputs has a value for its key, on
 * the rank that the keymap names. It exists from the moment that its first input arrives, and a key
 * may run again once it has run.
 *
 * <pre>{@code
 * record Ij(int i, int j) {}
 *
 * Template<Ij> cell = g.template("cell", Ij.class).keymap(k -> k.i() % world.ranks());
 * Input<Ij, Long> north = cell.reads("north", Codecs.LONG);
 * Input<Ij, Long> west = cell.reads("west", Codecs.LONG);
 * cell.body((k, t) -> System.out.println(k + ": " + (north.get(t) + west.get(t))));
 * }</pre>
 *
 * <p>Keymaps, priorities and counts may be called on any thread and more than once, so they should
 * be quick and depend only on the key.
 */
public interface Template<K> extends Sender {
  /** What a task does. */
  @FunctionalInterface
  interface Body<K> {
    void run(K key, Task task) throws Exception;
  }

  /** Starts what a task does, and returns the stage whose completion ends the task. */
  @FunctionalInterface
  interface AsyncBody<K> {
    CompletionStage<?> run(K key, Task task) throws Exception;
  }

  /** Places tasks, alike on every rank. The default is a well-mixed hash of the key. */
  Template<K> keymap(ToIntFunction<K> rankOf);

  /** Orders ready tasks: higher runs first. The default is 0. */
  Template<K> priority(ToLongFunction<K> priorityOf);

  /** Lets at most this many of the tasks run at once on a rank. */
  Template<K> limit(int tasks);

  /** Holds each ready task back until the gate has released its step on this rank. */
  Template<K> constrain(Gate gate, ToLongFunction<K> stepOf);

  /** Declares an input that the body does not change, and so can share with other readers. */
  <V> Input<K, V> reads(String name, Codec<V> codec);

  /** Declares an input that the body owns. It is moved if possible, else copied. */
  <V> Input<K, V> takes(String name, Codec<V> codec);

  /** Declares a read-only input of as many values as the key needs, none included. */
  <V> Gather<K, V> gathers(String name, Codec<V> codec, ToIntFunction<K> countOf);

  /** Declares an input that waits for one signal. */
  Target<K, Void> awaits(String name);

  /** Declares an input that waits for as many signals as the key needs, none included. */
  Target<K, Void> awaits(String name, ToLongFunction<K> countOf);

  /**
   * Declares an input that folds values as they arrive, in any order. The fold owns both its
   * arguments. The body owns the result.
   */
  <V> Input<K, V> reduces(
      String name, Codec<V> codec, BinaryOperator<V> fold, ToLongFunction<K> countOf);

  /** Declares a fold whose count comes from {@link Edge#expect} or {@link Edge#finish}. */
  <V> Input<K, V> reduces(String name, Codec<V> codec, BinaryOperator<V> fold);

  /**
   * Declares a read-only input that is fetched from the rank that holds it, as soon as the task has
   * any other input. {@code valueOf} runs on that rank, on any worker or seeding thread.
   */
  <V> Pull<V> pulls(String name, Codec<V> codec, ToIntFunction<K> ownerOf, Function<K, V> valueOf);

  void body(Body<K> body);

  /**
   * Sets a body that waits for I/O or a future without holding a worker. The task stays open until
   * the returned stage completes: a fence waits for it, a limit counts it, and callbacks on any
   * thread may read its inputs and send. Its sends leave at that point, or at a flush.
   *
   * <pre>{@code
   * fetch.asyncBody((k, t) -> store.get(k).thenAccept(bytes -> toHash.send(t, k, bytes)));
   * }</pre>
   *
   * <p>A stage that fails or is cancelled fails the task, and so does a send after it has
   * completed. If the run ends first, the stage is left alone and the task's sends are refused.
   */
  void asyncBody(AsyncBody<K> body);
}
