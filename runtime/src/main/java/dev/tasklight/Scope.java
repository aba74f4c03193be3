package dev.tasklight;

import java.util.function.BinaryOperator;

/**
 * A graph, or a named part of one. A method that builds into a scope is a reusable sub-graph, which
 * its caller joins to the rest through {@linkplain Port ports} and {@linkplain Output outputs}.
 *
 * <pre>{@code
 * Template<Integer> first = g.scope("left").template("sort", Integer.class); // "left/sort"
 * Template<Integer> second = g.scope("right").template("sort", Integer.class); // "right/sort"
 * }</pre>
 */
public interface Scope {
  /**
   * Declares a family of tasks, one per key.
   *
   * @param keyType a box, {@code String}, an enum, {@code UUID}, {@code byte[]}, {@code int[]} or
   *     {@code long[]}; or a record of primitives, those types and such records. Keys compare by
   *     content and hold no null.
   */
  <K> Template<K> template(String name, Class<K> keyType);

  /** Declares a template whose keys are never boxed. */
  LongTemplate longTemplate(String name);

  /** Declares a place for results. */
  <K, V> Sink<K, V> sink(String name, Class<K> keyType, Codec<V> codec);

  /**
   * Declares a sink that folds all the values of a key into one, however many come and in any
   * order. The fold owns both its arguments. Taking a key's result starts that key afresh.
   */
  <K, V> Sink<K, V> sink(String name, Class<K> keyType, Codec<V> codec, BinaryOperator<V> fold);

  /** Declares an input or an output of this scope. */
  <K, V> Port<K, V> port(String name, Class<K> keyType, Codec<V> codec);

  Gate gate(String name);

  /**
   * Declares a gate that opens by itself, for one step at a time. Whenever none of the tasks that
   * it has released is left on this rank, it releases those of the lowest step that is waiting.
   */
  Gate orderedGate(String name);

  /** Opens a part whose members are named {@code name/member}. */
  Scope scope(String name);

  /** Makes all that is sent on an output go to one more target. */
  <K, V> void connect(Output<K, V> output, Target<K, V> target);

  <V> void connect(Output<Long, V> output, LongTarget<V> target);
}
