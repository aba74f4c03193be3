package dev.tasklight;

/** An {@link Input} of a {@link LongTemplate}. */
public interface LongInput<V> extends LongTarget<V> {
  V get(Task task);

  V orElse(Task task, V ifEmpty);
}
