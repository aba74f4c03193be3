package dev.tasklight.trace;

import org.jspecify.annotations.Nullable;

/**
 * Receives the events of a trace in time order. Override the methods that you need.
 *
 * <p>An event is either an instant, such as a message or a mark, or one end of a span. Spans
 * (tasks, activities, regions, fences, pauses and collections) nest on their thread, and every
 * begin is followed by its end, even in a window or after a crash. So a stack for each thread is
 * enough to follow them. Where threads tie in time, receives come after other events, and task
 * begins come last. Parameters named {@code id}, {@code source} and {@code cause} are {@link
 * Sources}, and refer to the rank of {@code thread}.
 *
 * <pre>{@code
 * trace.read(new TraceVisitor() {
 *   public void mark(TracedThread thread, long timeNs, String name) {
 *     System.out.println(name + " on rank " + thread.rank() + " at " + timeNs + " ns");
 *   }
 * });
 * }</pre>
 */
public interface TraceVisitor {
  /** A task starts. The object is reused once {@link #taskEnd} has returned. */
  default void taskBegin(TracedThread thread, long timeNs, TracedTask task) {}

  default void taskEnd(TracedThread thread, long timeNs, TracedTask task, Ending ending) {}

  default void activityBegin(TracedThread thread, long timeNs, Activity activity) {}

  default void activityEnd(TracedThread thread, long timeNs, Activity activity, Ending ending) {}

  default void fenceBegin(TracedThread thread, long timeNs, String graph, long epoch) {}

  default void fenceEnd(
      TracedThread thread, long timeNs, String graph, long epoch, Ending ending) {}

  /** A message leaves. With the two ranks, {@code sequence} identifies it. */
  default void messageSent(
      TracedThread thread,
      long timeNs,
      MessageKind kind,
      int peer,
      long sequence,
      long bytes,
      @Nullable TracedEdge edge,
      long cause) {}

  /** A message arrives. {@code sendRecorded} is false if its sender was paused. */
  default void messageReceived(
      TracedThread thread,
      long timeNs,
      MessageKind kind,
      int peer,
      long sequence,
      long bytes,
      boolean sendRecorded) {}

  /** Work is started from outside a task. {@code input} is -1 for an invoke. */
  default void seed(
      TracedThread thread, long timeNs, long id, TracedTemplate template, int input) {}

  /** A running task delivers what it has sent so far. */
  default void flush(TracedThread thread, long timeNs, long id, long task) {}

  /**
   * A worker takes up an asynchronous task, whose stage completed or whose callback flushed at
   * {@code endNs}. The task's sends then name {@code id} as their source. Unless overridden, this
   * is visited as a {@link #flush}.
   *
   * @param previous the task or, if it has flushed since its body returned, its previous wait
   * @param failed whether the stage failed or was cancelled
   */
  default void awaited(
      TracedThread thread, long timeNs, long id, long previous, long endNs, boolean failed) {
    flush(thread, timeNs, id, previous);
  }

  /** The owner of a pulled value evaluates it. */
  default void pull(
      TracedThread thread, long timeNs, long id, TracedTemplate template, int input, long cause) {}

  default void release(
      TracedThread thread, long timeNs, long id, String gate, long step, long cause) {}

  /** One value is folded into a reduction, or one signal is counted. */
  default void contribution(TracedThread thread, long timeNs, long reduction, long source) {}

  /** A reduction learns how many values to wait for. */
  default void expectation(
      TracedThread thread, long timeNs, long reduction, long source, long count) {}

  /** A region, phase or loop iteration starts. {@code iteration} is 0 unless it is a loop's. */
  default void regionBegin(TracedThread thread, long timeNs, TracedRegion region, long iteration) {}

  default void regionEnd(
      TracedThread thread, long timeNs, TracedRegion region, long iteration, Ending ending) {}

  /** A Long, Double or String is attached to the thread's innermost open region. */
  default void value(TracedThread thread, long timeNs, String name, Object value) {}

  default void mark(TracedThread thread, long timeNs, String name) {}

  default void counterSample(
      TracedThread thread, long timeNs, TracedCounter counter, double value) {}

  /** The garbage collector stops every thread of the rank. */
  default void gcBegin(TracedThread thread, long timeNs, String collector) {}

  default void gcEnd(TracedThread thread, long timeNs, String collector) {}

  /** Recording is switched off on the whole rank. Spans that are open still get their ends. */
  default void pauseBegin(TracedThread thread, long timeNs) {}

  default void pauseEnd(TracedThread thread, long timeNs) {}

  /**
   * The thread was in a task or an activity that began during a pause, so its time from the end of
   * that pause until now is unrecorded too.
   */
  default void threadResumed(TracedThread thread, long timeNs) {}

  /** The thread waited for room in its ring. Ordered by {@code beginNs}. */
  default void ringWait(TracedThread thread, long beginNs, long endNs) {}

  /** A step of the runtime's own work, under {@code trace(detail)}. Ordered by {@code endNs}. */
  default void detail(
      TracedThread thread,
      long beginNs,
      long endNs,
      Detail what,
      @Nullable TracedTemplate template,
      long bytesOrCount) {}

  /** A sum, a level or a single figure that the thread's rank measured. */
  default void measurement(TracedThread thread, long timeNs, Measurement measurement) {}
}
