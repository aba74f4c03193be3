package dev.tasklight;

/**
 * An input that gives the body one value. It is both the target that other tasks send to, and the
 * handle through which the body reads what its own task was sent.
 *
 * <pre>{@code
 * Input<Integer, Long> total = add.reduces("total", Codecs.LONG, Long::sum, k -> k);
 * add.body((k, t) -> System.out.println(total.orElse(t, 0L)));
 * }</pre>
 */
public interface Input<K, V> extends Target<K, V> {
  /** Returns the task's value. Throws for a fold of no values. */
  V get(Task task);

  /** Returns the task's value, or {@code ifEmpty} for a fold of no values. */
  V orElse(Task task, V ifEmpty);
}
