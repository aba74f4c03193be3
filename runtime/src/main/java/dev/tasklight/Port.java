package dev.tasklight;

/**
 * A named junction on the border of a sub-graph. What is sent to it goes to all that it is
 * connected to. It is resolved when the graph starts, and costs no task and no message.
 *
 * <pre>{@code
 * Port<Integer, String> lines = scope.port("lines", Integer.class, Codecs.STRING);
 * scope.connect(lines, count.reads("line", Codecs.STRING));
 * scope.connect(lines, index.reads("line", Codecs.STRING));
 * }</pre>
 */
public interface Port<K, V> extends Target<K, V>, Output<K, V> {}
