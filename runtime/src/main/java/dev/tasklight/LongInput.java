package dev.tasklight;

/**
 * An {@link Input} of a {@link LongTemplate}, such as {@code step.reads("token", Codecs.STRING)}.
 */
public interface LongInput<V> extends LongTarget<V> {
  V get(Task task);

  V orElse(Task task, V ifEmpty);
}
