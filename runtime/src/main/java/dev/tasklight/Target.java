package dev.tasklight;

/**
 * Something that values can be sent to by key: an input, a sink or a port. A task sends to it
 * through an edge, and the program through a seed.
 *
 * <pre>{@code
 * Target<Integer, Void> go = work.awaits("go");
 * Edge<Integer, Void> toWork = prepare.edgeTo(go);
 * prepare.body((k, t) -> toWork.signal(t, k));
 * }</pre>
 */
public interface Target<K, V> {}
