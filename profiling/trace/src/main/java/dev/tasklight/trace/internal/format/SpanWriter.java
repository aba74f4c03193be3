package dev.tasklight.trace.internal.format;

import dev.tasklight.trace.TracedTask;
import java.util.Arrays;

/** Writes tasks and the other spans of one stream, and knows which of them are open. */
public abstract class SpanWriter extends ChunkWriter {
  /** Later components of a key are left out, so that its size has a bound. */
  static final int MAX_KEY_FIELDS = 96;

  static final int MAX_PIECE_BYTES = 2048;
  private static final int MAX_COMPONENT_BYTES = 1024;
  private static final int VARIABLE_KEY_BYTES = TracedTask.MAX_KEY_BYTES - 10 * MAX_KEY_FIELDS;

  /** What a later chunk must repeat of a span that has not ended. */
  private static final class Open {
    int tag;
    int id;
    long argument;
    long beginNs;
    boolean landmark;
  }

  final FieldWriter fields = FieldWriter.small();
  final long ownTasks;
  long lastOrdinal = -1;

  /** The key and inputs of the task that is being opened; then its key, while it runs. */
  private final FieldWriter task = FieldWriter.small();

  private final FieldWriter spans = FieldWriter.small();
  private Open[] open = {};
  private int depth;
  private int template;
  private long ordinal;
  private long priority;
  private int keyFields;
  private int keyBytes;

  SpanWriter(ChunkSink sink, int stream, long startNs) {
    super(sink, stream, startNs);
    ownTasks = SourceBits.of(SourceBits.TASK, true, stream, 0);
  }

  /** How many spans are open. No caller may go beyond {@link Chunks#MAX_DEPTH}. */
  public final int depth() {
    return depth;
  }

  /** Starts to describe a task: its key follows, then its inputs, then {@link #taskBegin}. */
  public final void taskOpen(int newTemplate, long newOrdinal, long newPriority) {
    template = newTemplate;
    ordinal = newOrdinal;
    priority = newPriority;
    keyFields = 0;
    keyBytes = 0;
    task.clear();
  }

  public final void keyLong(long value) {
    if (keyFields++ < MAX_KEY_FIELDS) {
      keyBytes = task.signed(value).size();
    }
  }

  public final void keyString(String value) {
    if (keyFields++ < MAX_KEY_FIELDS) {
      keyBytes = task.text(value, componentRoom()).size();
    }
  }

  public final void keyLongs(long[] values) {
    if (keyFields++ < MAX_KEY_FIELDS) {
      int count = Math.min(values.length, componentRoom() / 10);
      task.unsigned(count << 1 | (count < values.length ? 1 : 0));
      for (int i = 0; i < count; i++) {
        task.signed(values[i]);
      }
      keyBytes = task.size();
    }
  }

  public final void input(long source) {
    task.source(source, ownTasks, ordinal);
  }

  public final void gatheredInputs(long[] sources) {
    task.unsigned(sources.length);
    for (long source : sources) {
      input(source);
    }
  }

  public final void taskBegin(long timeNs, long cause) {
    boolean plain = (priority | cause | ordinal - lastOrdinal - 1) == 0;
    if (plain && template < Tags.PLAIN_TASK && task.size() <= MAX_PIECE_BYTES) {
      commit(Tags.PLAIN_TASK + template, timeNs, task);
    } else {
      beginUnusualTask(timeNs, cause);
    }
    lastOrdinal = ordinal;
    push(Tags.TASK, template, ordinal, false);
  }

  /** Opens a span other than a task. {@code argument} is an iteration or an epoch. */
  public final void begin(long timeNs, int tag, int id, long argument, boolean landmark) {
    if (Tags.hasArgument(tag)) {
      commit(tag, timeNs, fields.clear().unsigned(id).signed(argument));
    } else {
      commit(tag, timeNs, id);
    }
    push(tag, id, argument, landmark);
    if (landmark) {
      flagLandmark();
    }
  }

  /** Ends the innermost open span. */
  public final void end(long timeNs, boolean failed) {
    commit(failed ? Tags.FAILED : Tags.END, timeNs);
    if (open[--depth].landmark) {
      flagLandmark();
    }
  }

  @Override
  final long baseOrdinal() {
    return lastOrdinal;
  }

  @Override
  final FieldWriter openSpans(long chunkStartNs) {
    spans.clear().unsigned(depth);
    for (int i = 0; i < depth; i++) {
      Open span = open[i];
      spans.unsigned(span.tag).unsigned(span.id).signed(span.argument);
      spans.unsigned(chunkStartNs - span.beginNs);
      if (span.tag == Tags.TASK) {
        spans.signed(priority).append(task, 0, keyBytes);
      }
    }
    return spans;
  }

  private void push(int tag, int id, long argument, boolean landmark) {
    if (depth == open.length) {
      open = Arrays.copyOf(open, depth + 1);
      open[depth] = new Open();
    }
    Open span = open[depth++];
    span.tag = tag;
    span.id = id;
    span.argument = argument;
    span.beginNs = lastNs();
    span.landmark = landmark;
  }

  private int componentRoom() {
    return Math.max(0, Math.min(MAX_COMPONENT_BYTES, VARIABLE_KEY_BYTES - keyBytes - 2));
  }

  private void beginUnusualTask(long timeNs, long cause) {
    int inputBytes = task.size() - keyBytes;
    int spilled = inputBytes > MAX_PIECE_BYTES ? inputBytes : 0;
    for (int offset = 0; offset < spilled; offset += MAX_PIECE_BYTES) {
      int length = Math.min(MAX_PIECE_BYTES, spilled - offset);
      fields.clear().unsigned(offset).unsigned(length << 1).append(task, keyBytes + offset, length);
      commit(Tags.INPUTS, timeNs, fields);
    }
    fields.clear().unsigned(template).unsigned(ordinal - lastOrdinal - 1).signed(priority);
    fields.source(cause, ownTasks, ordinal).unsigned(spilled);
    commit(Tags.TASK, timeNs, fields.append(task, 0, task.size() - spilled));
    task.truncate(keyBytes);
  }
}
