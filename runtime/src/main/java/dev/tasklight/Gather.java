package dev.tasklight;

import java.util.List;

/** An input that gives the body a value per slot. */
public interface Gather<K, V> extends Target<K, V> {
  /** Returns the values in slot order. Neither the list nor the values may be changed. */
  List<V> get(Task task);
}
