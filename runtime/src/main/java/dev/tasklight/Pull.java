package dev.tasklight;

/** An input that the runtime fetches, instead of waiting for a send. */
public interface Pull<V> {
  /** Fetches only once all other inputs are in, which holds less memory but hides no latency. */
  Pull<V> lazily();

  V get(Task task);
}
