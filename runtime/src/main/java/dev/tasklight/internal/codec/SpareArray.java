package dev.tasklight.internal.codec;

import java.lang.ref.WeakReference;
import java.lang.reflect.Array;
import org.jspecify.annotations.Nullable;

/**
 * One worker's array for the next large value that it decodes. Zeroing a new array takes longer
 * than filling it, so a worker that keeps getting one shape makes the next while it is idle.
 */
public final class SpareArray {
  private static final long LEAST_BYTES = 128 << 10;

  /** Making a larger one would keep the worker from its next job for too long. */
  private static final long MOST_BYTES = 4 << 20;

  private Class<?> element = void.class;
  private int length;
  private boolean wanted;

  /** Weak, so that it is never what fills the heap. */
  private WeakReference<@Nullable Object> spare = new WeakReference<>(null);

  /** Returns a zeroed array that nothing else has used. */
  Object take(Class<?> newElement, int newLength, long bytes) {
    if (bytes < LEAST_BYTES || bytes > MOST_BYTES) {
      return Array.newInstance(newElement, newLength);
    }
    wanted = newElement == element && newLength == length;
    element = newElement;
    length = newLength;
    Object array = wanted ? spare.get() : null;
    spare.clear();
    return array != null ? array : Array.newInstance(element, length);
  }

  /** Makes a spare, if the last two large arrays were alike and the last spare was taken. */
  public void refill() {
    if (wanted) {
      wanted = false;
      try {
        spare = new WeakReference<>(Array.newInstance(element, length));
      } catch (OutOfMemoryError e) {
        // Whoever really needs the memory reports that, with the cause.
      }
    }
  }
}
