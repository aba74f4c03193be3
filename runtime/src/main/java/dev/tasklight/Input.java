package dev.tasklight;

/** An input that gives the body one value. */
public interface Input<K, V> extends Target<K, V> {
  /** Returns the task's value. Throws for a fold of no values. */
  V get(Task task);

  /** Returns the task's value, or {@code ifEmpty} for a fold of no values. */
  V orElse(Task task, V ifEmpty);
}
