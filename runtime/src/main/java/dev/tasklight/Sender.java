package dev.tasklight;

/** A template of either kind, as the place where edges start. */
public interface Sender {
  /** The name, with those of the enclosing scopes. */
  String name();

  /** Declares an edge from this template's tasks. Several edges may feed one target. */
  <K, V> Edge<K, V> edgeTo(Target<K, V> target);

  <V> LongEdge<V> edgeTo(LongTarget<V> target);

  /** Declares an edge whose targets, any number, are named later by {@link Scope#connect}. */
  <K, V> Edge<K, V> output(String name, Class<K> keyType, Codec<V> codec);

  <V> LongEdge<V> longOutput(String name, Codec<V> codec);
}
