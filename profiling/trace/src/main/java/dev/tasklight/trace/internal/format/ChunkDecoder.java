package dev.tasklight.trace.internal.format;

import dev.tasklight.trace.Detail;
import dev.tasklight.trace.Ending;
import dev.tasklight.trace.Sources;
import dev.tasklight.trace.TraceVisitor;
import dev.tasklight.trace.TracedCounter;
import dev.tasklight.trace.TracedEdge;
import dev.tasklight.trace.TracedRegion;
import dev.tasklight.trace.TracedTemplate;
import dev.tasklight.trace.TracedThread;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Decodes the chunks of one stream, a record at a time, and keeps its stack of open spans. */
public final class ChunkDecoder {
  private static final Detail[] DETAILS = Detail.values();
  private static final int MAX_SPILLED_BYTES = 1 << 30;

  private final TracedThread thread;
  private final Definitions definitions;
  private final long ownTasks;
  private final FieldReader in = FieldReader.empty();
  private OpenSpan[] stack = new OpenSpan[0];
  private int depth;
  private @Nullable TaskView task;
  private boolean inTask;
  private long lastOrdinal;
  private byte[] spilled = new byte[0];
  private int spilledBytes;
  private long visitedChunk = -1;
  private int tag;
  private long rawNs;

  public ChunkDecoder(TracedThread thread, Definitions definitions) {
    this.thread = thread;
    this.definitions = definitions;
    this.ownTasks = SourceBits.of(SourceBits.TASK, true, thread.stream(), 0);
  }

  /** Visits a stream's next chunk, or what was added to the last one, in its rank's own time. */
  public void visit(byte[] block, int size, TraceVisitor visitor) {
    long chunk = Blocks.wrap(block).getLong(Blocks.HEADER_BYTES + Chunks.SEQUENCE);
    if (chunk == visitedChunk) {
      in.reset(block, in.position(), size);
    } else {
      start(block, size);
      visitedChunk = chunk;
    }
    while (peek()) {
      dispatch(visitor, rawNs);
    }
  }

  /** Ends the spans that are still open. */
  public void endAll(TraceVisitor visitor, long timeNs, Ending ending) {
    while (depth > 0) {
      pop().end(visitor, thread, timeNs, ending);
    }
  }

  /** Turns to a chunk, and returns the spans that were open at its start, outermost first. */
  public List<OpenSpan> start(byte[] block, int size) {
    ByteBuffer header = Blocks.wrap(block);
    rawNs = header.getLong(Blocks.HEADER_BYTES + Chunks.FIRST_NS);
    lastOrdinal = header.getLong(Blocks.HEADER_BYTES + Chunks.BASE_ORDINAL);
    in.reset(block, Blocks.HEAD_BYTES, size);
    List<OpenSpan> open = new ArrayList<>();
    for (int left = in.below(Chunks.MAX_DEPTH + 1); left > 0; left--) {
      open.add(readOpenSpan());
    }
    return open;
  }

  /** Gives up on the rest of the chunk. */
  public void abandon() {
    in.reset(new byte[0], 0, 0);
  }

  /** Reads the tag and time of the next record, if the chunk has one. */
  public boolean peek() {
    if (!in.hasMore()) {
      return false;
    }
    tag = in.oneByte();
    rawNs += in.unsigned();
    return true;
  }

  public int tag() {
    return tag;
  }

  public long rawNs() {
    return rawNs;
  }

  public int depth() {
    return depth;
  }

  public OpenSpan span(int level) {
    return stack[level];
  }

  public OpenSpan pop() {
    if (depth == 0) {
      throw new MalformedException("a span ends that never began");
    }
    OpenSpan span = stack[--depth];
    inTask &= span.tag != Tags.TASK;
    return span;
  }

  /** Puts a span on the stack whose begin record was not read. */
  public OpenSpan reopen(OpenSpan span) {
    OpenSpan slot = nextSlot();
    slot.set(span.tag, span.id, span.argument, span.rawBeginNs, span.subject);
    if (span.subject instanceof TaskView running) {
      running.clip();
      task = running;
      inTask = true;
    }
    depth++;
    return slot;
  }

  /** Reads the fields of the record that {@link #peek} found, and visits it. */
  public void dispatch(TraceVisitor visitor, long timeNs) {
    if (tag >= Tags.PLAIN_TASK) {
      beginTask(visitor, timeNs, tag - Tags.PLAIN_TASK, lastOrdinal + 1, 0, Sources.NONE, 0);
    } else if (tag == Tags.END) {
      pop().end(visitor, thread, timeNs, Ending.NORMAL);
    } else if (tag >= Tags.ACTIVITY && tag <= Tags.PAUSE) {
      OpenSpan span = nextSlot();
      span.set(tag, in.id(), Tags.hasArgument(tag) ? in.signed() : 0, rawNs, definitions);
      depth++;
      span.begin(visitor, thread, timeNs);
    } else {
      dispatchGraphEvent(visitor, timeNs);
    }
  }

  /**
   * Reads the task that {@link #peek} found, and its end, into a batch's draft. It does so only if
   * the task is inside no span, and its end is the next record and at most {@code lastRawNs}.
   * Otherwise nothing is consumed.
   */
  public boolean draftWholeTask(TaskBatch batch, long lastRawNs) {
    if (depth > 0) {
      return false;
    }
    int start = in.position();
    try {
      if (tryWholeTask(batch, lastRawNs)) {
        return true;
      }
    } catch (MalformedException dispatchWillMeetIt) {
      // The events before the damage are then visited one by one.
    }
    in.rewind(start);
    return false;
  }

  private boolean tryWholeTask(TaskBatch batch, long lastRawNs) {
    boolean plain = tag >= Tags.PLAIN_TASK;
    Definitions.Shape shape = definitions.shapes.get(plain ? tag - Tags.PLAIN_TASK : in.id());
    long ordinal = lastOrdinal + 1 + (plain ? 0 : in.unsigned());
    long priority = plain ? 0 : in.signed();
    long cause = plain ? Sources.NONE : in.source(ownTasks, ordinal);
    if (!plain && in.id() != 0) {
      return false; // Its inputs were spilled.
    }
    batch.draft(shape.template.index(), ownTasks | SourceBits.ordinal(ordinal), priority, cause);
    batch.readKey(in, shape);
    batch.readInputs(in, shape, ownTasks, ordinal);
    if (!in.hasMore() || in.oneByte() != Tags.END) {
      return false;
    }
    long endNs = rawNs + in.unsigned();
    if (endNs > lastRawNs) {
      return false;
    }
    rawNs = endNs;
    lastOrdinal = ordinal;
    return true;
  }

  private void dispatchGraphEvent(TraceVisitor visitor, long timeNs) {
    switch (tag) {
      case Tags.TASK -> beginUnusualTask(visitor, timeNs);
      case Tags.FAILED -> pop().end(visitor, thread, timeNs, Ending.FAILED);
      case Tags.INPUTS -> readSpilledInputs();
      case Tags.SENT ->
          visitor.messageSent(
              thread,
              timeNs,
              Definitions.messageKind(in),
              peer(),
              in.unsigned(),
              in.unsigned(),
              edge(),
              source());
      case Tags.RECEIVED ->
          visitor.messageReceived(
              thread,
              timeNs,
              Definitions.messageKind(in),
              peer(),
              in.unsigned(),
              in.unsigned(),
              in.flag());
      case Tags.SEED -> {
        long id = ownId(SourceBits.SEED);
        TracedTemplate template = definitions.shapes.get(in.id()).template;
        visitor.seed(thread, timeNs, id, template, Definitions.input(in, template));
      }
      case Tags.FLUSH -> visitor.flush(thread, timeNs, ownId(SourceBits.FLUSH), source());
      case Tags.AWAITED ->
          visitor.awaited(
              thread,
              timeNs,
              ownId(SourceBits.FLUSH),
              source(),
              Blocks.checkTime(timeNs - in.unsigned()),
              in.flag());
      case Tags.PULL -> {
        long id = ownId(SourceBits.PULL);
        TracedTemplate template = definitions.shapes.get(in.id()).template;
        visitor.pull(thread, timeNs, id, template, Definitions.input(in, template), source());
      }
      case Tags.RELEASE ->
          visitor.release(thread, timeNs, ownId(SourceBits.RELEASE), name(), in.signed(), source());
      case Tags.CONTRIBUTION -> visitor.contribution(thread, timeNs, source(), source());
      case Tags.EXPECTATION -> visitor.expectation(thread, timeNs, source(), source(), in.signed());
      default -> dispatchAnnotation(visitor, timeNs);
    }
  }

  private void dispatchAnnotation(TraceVisitor visitor, long timeNs) {
    switch (tag) {
      case Tags.COUNTER_DELTA -> {
        TracedCounter counter = definitions.counters.get(in.id());
        long delta = in.signed();
        if (task != null) {
          task.addDelta(counter, delta);
        }
      }
      case Tags.LONG_VALUE -> visitor.value(thread, timeNs, name(), in.signed());
      case Tags.DOUBLE_VALUE -> visitor.value(thread, timeNs, name(), in.real());
      case Tags.TEXT_VALUE -> visitor.value(thread, timeNs, name(), in.text());
      case Tags.MARK -> visitor.mark(thread, timeNs, in.text());
      case Tags.SAMPLE ->
          visitor.counterSample(thread, timeNs, definitions.counters.get(in.id()), in.real());
      case Tags.LATE_SPAN -> visitLateSpan(visitor, timeNs);
      case Tags.RESUMED -> visitor.threadResumed(thread, timeNs);
      case Tags.RING_WAIT -> visitor.ringWait(thread, timeNs, timeNs + in.unsigned());
      case Tags.DETAIL -> {
        Detail what = in.oneOf(DETAILS);
        long id = in.signed();
        TracedTemplate template = id < 0 ? null : definitions.shapes.get(id).template;
        visitor.detail(thread, timeNs - in.unsigned(), timeNs, what, template, in.signed());
      }
      default -> {
        if (MeasurementDecoder.knows(tag)) {
          MeasurementDecoder decoder = new MeasurementDecoder(in, definitions);
          visitor.measurement(thread, timeNs, decoder.read(tag, ownTasks, lastOrdinal));
        } else {
          definitions.skipUnknown(tag, in);
        }
      }
    }
  }

  /** Only the live report and {@code LateSpans} see these; neither needs them in time order. */
  private void visitLateSpan(TraceVisitor visitor, long timeNs) {
    TracedRegion region = definitions.regions.get(in.id());
    long endNs = Blocks.checkTime(timeNs - in.unsigned());
    long beginNs = Blocks.checkTime(endNs - in.unsigned());
    visitor.regionBegin(thread, beginNs, region, 0);
    visitor.regionEnd(thread, endNs, region, 0, Ending.NORMAL);
  }

  private void beginUnusualTask(TraceVisitor visitor, long timeNs) {
    int template = in.id();
    long ordinal = lastOrdinal + 1 + in.unsigned();
    long priority = in.signed();
    beginTask(visitor, timeNs, template, ordinal, priority, in.source(ownTasks, ordinal), in.id());
  }

  private void beginTask(
      TraceVisitor visitor,
      long timeNs,
      int template,
      long ordinal,
      long priority,
      long cause,
      int spill) {
    if (inTask) {
      throw new MalformedException("a task begins inside another");
    }
    Definitions.Shape shape = definitions.shapes.get(template);
    if (task == null) {
      task = new TaskView(shape);
    }
    TaskView view = task;
    view.read(shape, ownTasks | SourceBits.ordinal(ordinal), priority, cause, in);
    if (spill == 0) {
      view.readInputs(in, ownTasks);
    } else if (spill == spilledBytes) {
      view.readInputs(new FieldReader(spilled, 0, spill), ownTasks);
      spilled = new byte[0];
      spilledBytes = 0;
    } else {
      view.clip();
    }
    lastOrdinal = ordinal;
    nextSlot().set(Tags.TASK, template, ordinal, rawNs, view);
    depth++;
    inTask = true;
    view.beginNs = timeNs;
    visitor.taskBegin(thread, timeNs, view);
  }

  private void readSpilledInputs() {
    int offset = in.below(MAX_SPILLED_BYTES);
    int length = in.id() >> 1;
    int from = in.skip(length);
    if (offset == 0 || offset == spilledBytes) {
      if (offset + length > spilled.length) {
        spilled = Arrays.copyOf(spilled, offset + offset / 2 + length);
      }
      in.copy(from, spilled, offset, length);
      spilledBytes = offset + length;
    }
  }

  private OpenSpan readOpenSpan() {
    OpenSpan span = new OpenSpan();
    int spanTag = in.id();
    int id = in.id();
    long argument = in.signed();
    long beginNs = rawNs - in.unsigned();
    if (spanTag == Tags.TASK) {
      Definitions.Shape shape = definitions.shapes.get(id);
      TaskView view = new TaskView(shape);
      view.read(shape, ownTasks | SourceBits.ordinal(argument), in.signed(), Sources.NONE, in);
      span.set(spanTag, id, argument, beginNs, view);
    } else {
      span.set(spanTag, id, argument, beginNs, definitions);
    }
    return span;
  }

  private OpenSpan nextSlot() {
    if (depth == stack.length) {
      if (depth == Chunks.MAX_DEPTH) {
        throw new MalformedException("spans nest too deeply");
      }
      stack = Arrays.copyOf(stack, depth + 1);
      stack[depth] = new OpenSpan();
    }
    return stack[depth];
  }

  private int peer() {
    return in.below(definitions.ranks());
  }

  private @Nullable TracedEdge edge() {
    long id = in.signed();
    return id < 0 ? null : definitions.edges.get(id);
  }

  private String name() {
    return definitions.names.get(in.id());
  }

  private long source() {
    return in.source(ownTasks, lastOrdinal);
  }

  private long ownId(int kind) {
    return SourceBits.of(kind, true, thread.stream(), in.unsigned());
  }
}
