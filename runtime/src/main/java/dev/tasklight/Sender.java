package dev.tasklight;

/**
 * A {@link Template} or a {@link LongTemplate}, as the place where edges start. Only its own tasks
 * can send on its edges, as in {@code producer.edgeTo(consumer.reads("in", Codecs.INT))}.
 */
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
