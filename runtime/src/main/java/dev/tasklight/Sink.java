package dev.tasklight;

import java.util.function.ToIntFunction;

/**
 * A place for results: an input with a keymap and no body. It owns the values that it gets, one per
 * key, until {@link Run#take} or {@link Run#gather} removes them after a fence. A sink that was
 * declared with a fold combines any number of values for a key.
 *
 * <pre>{@code
 * Sink<Integer, Integer> squares = g.sink("squares", Integer.class, Codecs.INT);
 * Edge<Integer, Integer> out = square.edgeTo(squares);
 * square.body((k, t) -> out.send(t, k, k * k));
 * }</pre>
 */
public interface Sink<K, V> extends Target<K, V> {
  Sink<K, V> keymap(ToIntFunction<K> rankOf);
}
