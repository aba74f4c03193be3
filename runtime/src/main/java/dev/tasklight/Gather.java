package dev.tasklight;

import java.util.List;

/**
 * An input that collects one value in each of several numbered slots. Use it where the number of
 * values depends on the key and their order matters.
 *
 * <pre>{@code
 * Gather<Integer, String> words = join.gathers("words", Codecs.STRING, k -> 3);
 * Edge<Integer, String> toJoin = word.edgeTo(words);
 * word.body((k, t) -> toJoin.send(t, k / 3, k % 3, "w" + k)); // To key k / 3, slot k % 3.
 * join.body((k, t) -> System.out.println(String.join(" ", words.get(t))));
 * }</pre>
 */
public interface Gather<K, V> extends Target<K, V> {
  /** Returns the values in slot order. Neither the list nor the values may be changed. */
  List<V> get(Task task);
}
