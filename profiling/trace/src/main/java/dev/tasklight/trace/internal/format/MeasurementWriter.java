package dev.tasklight.trace.internal.format;

import dev.tasklight.trace.Measurement;
import dev.tasklight.trace.Step;
import java.util.Arrays;

/**
 * Encodes each {@link Measurement}, with ids in place of its template and its names. {@link
 * MeasurementDecoder} reads them.
 */
public abstract class MeasurementWriter extends SpanWriter {
  /** The id of no name. */
  public static final int NO_LOCK = -1;

  /** The outer calls of a deeper stack are left out, so that its record fits a chunk. */
  private static final int MOST_FRAMES = 512;

  MeasurementWriter(ChunkSink sink, int stream, long startNs) {
    super(sink, stream, startNs);
  }

  /** {@code figures} are the numbers of a {@link Measurement.TaskTime}, in its order. */
  public final void taskTime(long timeNs, int template, int lock, long... figures) {
    fields.clear().unsigned(template);
    commit(Tags.TASK_TIME, timeNs, with(figures).signed(lock));
  }

  @SuppressWarnings("EnumOrdinal") // The format fixes the order, and a test holds it.
  public final void steps(
      long timeNs,
      Step step,
      int template,
      int input,
      long count,
      long ns,
      long bytes,
      boolean single) {
    fields.clear().unsigned(step.ordinal()).unsigned(template).signed(input);
    commit(Tags.STEPS, timeNs, fields.unsigned(count).unsigned(ns).unsigned(bytes).flag(single));
  }

  public final void droppedSends(long timeNs, int template, int output, long count) {
    fields.clear().unsigned(template).unsigned(output);
    commit(Tags.DROPPED_SENDS, timeNs, fields.unsigned(count));
  }

  public final void backlog(
      long timeNs, int template, long ready, long waiting, long bytes, int input) {
    fields.clear().unsigned(template);
    commit(Tags.BACKLOG, timeNs, with(ready, waiting, bytes).signed(input));
  }

  public final void process(long timeNs, Measurement.ProcessUse use) {
    fields.clear().unsigned(use.heapBytes()).unsigned(use.liveBytes());
    commit(Tags.PROCESS, timeNs, with(use.residentBytes(), use.cpuNs(), use.compileNs()));
  }

  public final void collective(long beginNs, long endNs, int call, long ordinal, long bytes) {
    fields.clear().unsigned(call);
    commit(Tags.COLLECTIVE, endNs, with(ordinal, endNs - beginNs, bytes));
  }

  /** Written just after the begin of the task that was held. */
  public final void limitWait(long readyNs, long cause) {
    fields.clear().unsigned(Math.max(0, lastNs() - readyNs));
    commit(Tags.LIMIT_WAIT, lastNs(), fields.source(cause, ownTasks, lastOrdinal));
  }

  public final void creditWait(long beginNs, long endNs, int peer, boolean inSend) {
    commit(
        Tags.CREDIT_WAIT,
        endNs,
        fields.clear().unsigned(peer).unsigned(endNs - beginNs).flag(inSend));
  }

  public final void coreWait(long timeNs, long betweenNs, long idleNs) {
    commit(Tags.CORE_WAIT, timeNs, fields.clear().unsigned(betweenNs).unsigned(idleNs));
  }

  public final void otherThreads(long timeNs, int name, long cpuNs, long periodNs) {
    fields.clear().unsigned(name);
    commit(Tags.OTHER_THREADS, timeNs, with(cpuNs, periodNs));
  }

  public final void regionCounter(long timeNs, int counter, long amount) {
    commit(Tags.REGION_COUNTER, timeNs, fields.clear().unsigned(counter).signed(amount));
  }

  /** {@code frames} has the id of a name and a line for each call, the innermost first. */
  public final void stack(long timeNs, int stream, int lock, long waitedNs, int... frames) {
    FieldWriter calls = new FieldWriter();
    Arrays.stream(frames).limit(2 * MOST_FRAMES).forEach(calls::unsigned);
    fields.clear().unsigned(stream).signed(lock).unsigned(waitedNs).unsigned(calls.size() << 1);
    commit(Tags.STACK, timeNs, fields.append(calls, 0, calls.size()));
  }

  private FieldWriter with(long... numbers) {
    for (long number : numbers) {
      fields.unsigned(number);
    }
    return fields;
  }
}
