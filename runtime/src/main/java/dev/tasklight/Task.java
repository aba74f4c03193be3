package dev.tasklight;

/** A running task. It is valid only on its body's thread, until the body returns. */
public interface Task {
  /** Delivers what was sent so far. The body may still read those values, but not change them. */
  void flush();
}
