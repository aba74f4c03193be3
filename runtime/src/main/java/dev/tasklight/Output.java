package dev.tasklight;

/**
 * Something whose values can be connected to targets: an edge or a port. A sub-graph returns one so
 * that its caller can decide where the results go.
 *
 * <pre>{@code
 * Output<Integer, String> lines = read.output("lines", Integer.class, Codecs.STRING);
 * g.connect(lines, print.reads("line", Codecs.STRING));
 * }</pre>
 */
public interface Output<K, V> {}
