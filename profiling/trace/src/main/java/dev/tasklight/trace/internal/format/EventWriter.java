package dev.tasklight.trace.internal.format;

import dev.tasklight.trace.Detail;
import dev.tasklight.trace.MessageKind;

/** Encodes the events of one stream, at the times given. For one thread at a time. */
public final class EventWriter extends MeasurementWriter {
  private static final int MAX_TEXT_BYTES = 1024;

  private final ChunkSink sink;

  public EventWriter(ChunkSink sink, int stream, long startNs) {
    super(sink, stream, startNs);
    this.sink = sink;
  }

  public ChunkSink sink() {
    return sink;
  }

  /** What the running task added to a counter. Written just before its end. */
  public void counterDelta(int counter, long delta) {
    commit(Tags.COUNTER_DELTA, lastNs(), fields.clear().unsigned(counter).signed(delta));
  }

  public void sent(
      long timeNs, MessageKind kind, int peer, long sequence, long bytes, int edge, long cause) {
    message(kind, peer, sequence, bytes).signed(edge);
    commit(Tags.SENT, timeNs, source(cause));
  }

  public void received(
      long timeNs, MessageKind kind, int peer, long sequence, long bytes, boolean sendRecorded) {
    commit(Tags.RECEIVED, timeNs, message(kind, peer, sequence, bytes).flag(sendRecorded));
  }

  public void seed(long timeNs, long ordinal, int template, int input) {
    commit(Tags.SEED, timeNs, fields.clear().unsigned(ordinal).unsigned(template).signed(input));
  }

  public void flush(long timeNs, long ordinal, long task) {
    fields.clear().unsigned(ordinal);
    commit(Tags.FLUSH, timeNs, source(task));
  }

  /** An asynchronous task's wait ended at {@code endNs}. Its ordinal counts among the flushes. */
  public void awaited(long timeNs, long ordinal, long previous, long endNs, boolean failed) {
    fields.clear().unsigned(ordinal);
    commit(
        Tags.AWAITED, timeNs, source(previous).unsigned(Math.max(0, timeNs - endNs)).flag(failed));
  }

  public void pull(long timeNs, long ordinal, int template, int input, long cause) {
    fields.clear().unsigned(ordinal).unsigned(template).signed(input);
    commit(Tags.PULL, timeNs, source(cause));
  }

  public void release(long timeNs, long ordinal, int gate, long step, long cause) {
    fields.clear().unsigned(ordinal).unsigned(gate).signed(step);
    commit(Tags.RELEASE, timeNs, source(cause));
  }

  public void contribution(long timeNs, long reduction, long source) {
    fields.clear();
    source(reduction);
    commit(Tags.CONTRIBUTION, timeNs, source(source));
  }

  public void expectation(long timeNs, long reduction, long source, long count) {
    fields.clear();
    source(reduction);
    commit(Tags.EXPECTATION, timeNs, source(source).signed(count));
  }

  public void value(long timeNs, int name, long value) {
    commit(Tags.LONG_VALUE, timeNs, fields.clear().unsigned(name).signed(value));
  }

  public void value(long timeNs, int name, double value) {
    commit(Tags.DOUBLE_VALUE, timeNs, fields.clear().unsigned(name).real(value));
  }

  public void value(long timeNs, int name, String value) {
    commit(Tags.TEXT_VALUE, timeNs, fields.clear().unsigned(name).text(value, MAX_TEXT_BYTES));
  }

  public void mark(long timeNs, String name) {
    commit(Tags.MARK, timeNs, fields.clear().text(name, MAX_TEXT_BYTES));
    flagLandmark();
  }

  public void sample(long timeNs, int counter, double value) {
    commit(Tags.SAMPLE, timeNs, fields.clear().unsigned(counter).real(value));
  }

  /**
   * Writes a whole span, which may lie anywhere in the past. A stream that has these must have
   * nothing else, since the reader replaces it by rows in time order.
   */
  public void lateSpan(long nowNs, int region, long beginNs, long endNs) {
    long timeNs = Math.max(lastNs(), Math.max(nowNs, endNs));
    flagEachChunk(Chunks.HAS_LATE_SPANS);
    fields.clear().unsigned(region).unsigned(timeNs - endNs).unsigned(endNs - beginNs);
    commit(Tags.LATE_SPAN, timeNs, fields);
  }

  public void resumed(long timeNs) {
    commit(Tags.RESUMED, timeNs);
  }

  @SuppressWarnings("EnumOrdinal") // The format fixes the order, and a test holds it.
  public void detail(long beginNs, long endNs, Detail what, int template, long amount) {
    fields.clear().unsigned(what.ordinal()).signed(template);
    commit(Tags.DETAIL, endNs, fields.unsigned(Math.max(0, endNs - beginNs)).signed(amount));
  }

  /** Writes any record, such as one of a type that this version does not know. */
  public void record(long timeNs, int tag, FieldWriter recordFields) {
    commit(tag, timeNs, recordFields);
  }

  private FieldWriter message(MessageKind kind, int peer, long sequence, long bytes) {
    return fields.clear().unsigned(kind.code()).unsigned(peer).unsigned(sequence).unsigned(bytes);
  }

  private FieldWriter source(long source) {
    return fields.source(source, ownTasks, lastOrdinal);
  }
}
