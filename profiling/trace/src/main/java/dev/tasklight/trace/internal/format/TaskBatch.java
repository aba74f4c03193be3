package dev.tasklight.trace.internal.format;

import dev.tasklight.trace.TraceVisitor;
import dev.tasklight.trace.TracedTask;
import dev.tasklight.trace.TracedThread;
import java.util.Arrays;

/**
 * Tasks of any streams, in the order in which they began, with an array for each of their fields.
 * Loops over such columns are several times quicker than a call for each event, and the JIT
 * compiles them sooner. The fields mean what those of a {@link TracedTask} do. A batch is reused.
 */
public final class TaskBatch {
  public static final int MOST_TASKS = 4096;

  /** A batch ends early at this many sources, so that wide gathers do not fill the heap. */
  private static final int MANY_SOURCES = 4 * MOST_TASKS;

  /**
   * A visitor that takes tasks in batches where it can, and then gets no {@code taskBegin} or
   * {@code taskEnd} for them. Such a task is inside no span and ended normally, and its thread
   * recorded nothing while it ran.
   *
   * <p>A task comes at the place of its begin. So its end is known early: it may be later than the
   * events of other threads that follow.
   */
  public interface Visitor extends TraceVisitor {
    void tasks(TaskBatch batch);
  }

  /** Each task's {@link TracedThread#index}. */
  public final int[] threads = new int[MOST_TASKS];

  /** The index of each task's template. */
  public final int[] templates = new int[MOST_TASKS];

  public final long[] ids = new long[MOST_TASKS];
  public final long[] beginsNs = new long[MOST_TASKS];
  public final long[] endsNs = new long[MOST_TASKS];
  public final long[] priorities = new long[MOST_TASKS];
  public final long[] causes = new long[MOST_TASKS];

  /** Where each task's key starts in {@link #keys}. It ends where the next one's starts. */
  public final int[] firstKeyBytes = new int[MOST_TASKS + 1];

  /** The same for {@link #sources} and {@link #inputs}. */
  public final int[] firstSources = new int[MOST_TASKS + 1];

  private byte[] keys = new byte[8 * MOST_TASKS + TracedTask.MAX_KEY_BYTES];
  private long[] sources = new long[4 * MOST_TASKS];
  private int[] inputs = new int[4 * MOST_TASKS];
  private int size;

  public int size() {
    return size;
  }

  public boolean isFull() {
    return size == MOST_TASKS || firstSources[size] >= MANY_SOURCES;
  }

  public void clear() {
    size = 0;
  }

  /** The encoded keys, one after another. */
  public byte[] keys() {
    return keys;
  }

  public long[] sources() {
    return sources;
  }

  /** For each source, its {@link TracedTask#inputOf}. */
  public int[] inputs() {
    return inputs;
  }

  /** Becomes a batch of one task that has only begun, whose end is given as its begin. */
  public void setTo(TracedThread thread, TracedTask task) {
    size = 0;
    draft(task.template().index(), task.id(), task.priority(), task.cause());
    firstKeyBytes[1] = task.copyKey(keys);
    for (int i = 0; i < task.sourceCount(); i++) {
      setSource(i, task.source(i), task.inputOf(i));
    }
    firstSources[1] = task.sourceCount();
    keepDraft(thread, task.beginNs(), task.beginNs());
  }

  /** Starts the row after the last. It counts only after {@link #keepDraft}. */
  void draft(int template, long id, long priority, long cause) {
    templates[size] = template;
    ids[size] = id;
    priorities[size] = priority;
    causes[size] = cause;
  }

  void readKey(FieldReader in, Definitions.Shape shape) {
    int from = in.position();
    int length = Keys.skip(in, shape.key);
    int at = firstKeyBytes[size];
    if (at + length > keys.length) {
      keys = Arrays.copyOf(keys, 2 * keys.length);
    }
    in.copy(from, keys, at, length);
    firstKeyBytes[size + 1] = at + length;
  }

  void readInputs(FieldReader in, Definitions.Shape shape, long ownTasks, long ordinal) {
    int at = firstSources[size];
    boolean[] gathers = shape.gathers;
    for (int input = 0; input < gathers.length; input++) {
      for (int left = gathers[input] ? in.count() : 1; left > 0; left--) {
        setSource(at++, in.source(ownTasks, ordinal), input);
      }
    }
    firstSources[size + 1] = at;
  }

  private void setSource(int at, long source, int input) {
    if (at == sources.length) {
      sources = Arrays.copyOf(sources, 2 * at);
      inputs = Arrays.copyOf(inputs, 2 * at);
    }
    sources[at] = source;
    inputs[at] = input;
  }

  public void keepDraft(TracedThread thread, long beginNs, long endNs) {
    threads[size] = thread.index();
    beginsNs[size] = beginNs;
    endsNs[size++] = endNs;
  }
}
