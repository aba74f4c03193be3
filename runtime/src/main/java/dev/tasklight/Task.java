package dev.tasklight;

/**
 * A running task, which its body passes to inputs and edges to say on whose behalf it reads or
 * sends. It is valid only on the body's thread, until the body returns. That of an {@linkplain
 * Template#asyncBody asynchronous body} is valid on any thread, until its stage completes.
 *
 * <pre>{@code
 * source.body((k, t) -> {
 *   for (int i = 0; i < 1_000_000; i++) {
 *     out.send(t, i, "item " + i);
 *     if (i % 1000 == 999) t.flush(); // The receivers start while this body goes on.
 *   }
 * });
 * }</pre>
 */
public interface Task {
  /** Delivers what was sent so far. The body may still read those values, but not change them. */
  void flush();
}
