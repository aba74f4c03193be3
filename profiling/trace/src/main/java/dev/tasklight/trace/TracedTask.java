package dev.tasklight.trace;

import java.util.Map;

/**
 * One execution of a template for one key, with the {@link Sources} of its inputs.
 *
 * <p>This is a view that the reader reuses, so that reading millions of tasks allocates nothing. It
 * is valid from {@code taskBegin} until {@code taskEnd} returns; copy whatever you keep.
 *
 * <pre>{@code
 * public void taskEnd(TracedThread thread, long timeNs, TracedTask task, Ending ending) {
 *   System.out.println(task.template().name() + task.key() + ": " + (timeNs - task.beginNs()));
 * }
 * }</pre>
 */
public interface TracedTask {
  /** No encoded key is longer. Longer strings and arrays are cut, and end in an ellipsis. */
  int MAX_KEY_BYTES = 4096;

  /** The {@link Sources source} by which the rank's other events name this task. */
  long id();

  TracedTemplate template();

  long priority();

  /** The time that was given to {@code taskBegin}. */
  long beginNs();

  /** Whether it really began before {@link #beginNs}. If so, it lists no inputs. */
  boolean isClipped();

  /** What let it start besides its inputs: an invoke, a gate's release or a task under a limit. */
  long cause();

  /** The number of sources: one for each input, but one for each value of a gathering input. */
  int sourceCount();

  long source(int index);

  /** The position in {@link TracedTemplate#inputs} of the input that a source fed. */
  int inputOf(int index);

  /** The key's components by name. Allocates. */
  Map<String, Object> key();

  /** Copies the key for a later {@link TracedTemplate#decodeKey}, and returns its length. */
  int copyKey(byte[] into);

  /** The number of users' counters that the task added to. Known at its end. */
  int counterCount();

  TracedCounter counter(int index);

  long counterDelta(int index);
}
