package dev.tasklight.trace.internal.read;

import dev.tasklight.trace.Ending;
import dev.tasklight.trace.TraceVisitor;
import dev.tasklight.trace.TracedThread;
import dev.tasklight.trace.internal.clock.ClockMap;
import dev.tasklight.trace.internal.format.ChunkDecoder;
import dev.tasklight.trace.internal.format.Definitions;
import dev.tasklight.trace.internal.format.MalformedException;
import dev.tasklight.trace.internal.format.OpenSpan;
import dev.tasklight.trace.internal.format.Tags;
import dev.tasklight.trace.internal.format.TaskBatch;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.List;

/**
 * Steps through one stream within a window. Where records are passed over or lost, it supplies the
 * begins and ends that keep the visitor's spans balanced.
 */
final class StreamCursor {
  static final long DONE = Long.MAX_VALUE;

  /** Times stay below this, so that {@link #order} has two low bits free to break ties. */
  static final long MAX_TIME_NS = 1L << 60;

  private static final int TIE_BREAK_MASK = 3;
  private static final int TASKS_TIE_BREAK = 2;
  private static final TraceVisitor NOBODY = new TraceVisitor() {};

  /** What to read of a stream. {@code ending} is for the spans still open after its last chunk. */
  record Plan(
      TracedThread thread,
      Definitions definitions,
      ClockMap clock,
      List<ChunkRef> chunks,
      long fromNs,
      long toNs,
      Ending ending) {}

  private enum Next {
    RECORD,
    CLOSE_SPAN,
    OPEN_SPAN
  }

  private final Plan plan;
  private final ChunkLoader loader;
  private final ChunkDecoder decoder;
  private final ArrayDeque<OpenSpan> toOpen = new ArrayDeque<>();
  private byte[] block = new byte[0];
  private int nextChunk;
  private long chunkLastNs;

  /** How late a batch's task may end. In a chunk that the window cuts, none may. */
  private long lastRawNs;

  private int keepDepth = Integer.MAX_VALUE;
  private Ending ending = Ending.CUT_OFF;
  private boolean peeked;
  private boolean finished;

  /** Whether anything but the chunk's next record may be due. */
  private boolean unsettled = true;

  private Next next = Next.RECORD;
  private long timeNs = -MAX_TIME_NS;
  private long previousNs;
  private long order;

  StreamCursor(Plan plan, ChunkLoader loader) throws IOException {
    this.plan = plan;
    this.loader = loader;
    this.decoder = new ChunkDecoder(plan.thread(), plan.definitions());
    advance();
    while (order != DONE && timeNs < plan.fromNs()) {
      step(NOBODY);
    }
    if (decoder.depth() > 0) {
      reopenAtWindowStart();
    }
  }

  /** The place of the next event among those of all streams, or {@link #DONE}. */
  long order() {
    return order;
  }

  /**
   * Orders streams whose next events have the same {@link #order}: the one that moved last goes on.
   * Nothing is left to the merge's history, which depends on whether tasks come in batches.
   */
  int breakTie(StreamCursor other) {
    return previousNs != other.previousNs
        ? Long.compare(other.previousNs, previousNs)
        : Integer.compare(plan.thread().index(), other.plan.thread().index());
  }

  /** Visits the next event. */
  void step(TraceVisitor visitor) throws IOException {
    previousNs = timeNs;
    try {
      if (next == Next.RECORD) {
        peeked = false;
        decoder.dispatch(visitor, timeNs);
      } else if (next == Next.CLOSE_SPAN) {
        decoder.pop().end(visitor, plan.thread(), timeNs, ending);
      } else {
        decoder.reopen(toOpen.remove()).begin(visitor, plan.thread(), timeNs);
      }
    } catch (MalformedException e) {
      abandonChunk(e);
    }
    advance();
  }

  /** Adds the next event and the one after it to a batch, if they are a task that it can take. */
  boolean stepOverTask(TaskBatch batch) throws IOException {
    if ((order & TIE_BREAK_MASK) != TASKS_TIE_BREAK || !decoder.draftWholeTask(batch, lastRawNs)) {
      return false;
    }
    long beginNs = timeNs;
    timeNs = Math.max(timeNs, plan.clock().map(decoder.rawNs()));
    batch.keepDraft(plan.thread(), beginNs, timeNs);
    previousNs = timeNs;
    peeked = false;
    advance();
    return true;
  }

  private void advance() throws IOException {
    while (true) {
      try {
        if ((unsettled && settle()) || nextRecord()) {
          return;
        }
        nextChunk();
      } catch (MalformedException e) {
        abandonChunk(e);
      }
    }
  }

  /** Chooses a begin or an end that has no record, or the end of the stream, if one is due. */
  private boolean settle() {
    if (decoder.depth() > keepDepth) {
      return due(Next.CLOSE_SPAN, timeNs, 0);
    }
    keepDepth = Integer.MAX_VALUE;
    OpenSpan span = toOpen.peek();
    if (span != null) {
      long beginNs = plan.clock().map(span.rawBeginNs());
      if (beginNs <= plan.toNs()) {
        return due(Next.OPEN_SPAN, beginNs, 0);
      }
      finish(plan.toNs(), Ending.CLIPPED);
      return settle();
    }
    if (finished) {
      order = DONE;
      return true;
    }
    unsettled = false;
    return false;
  }

  private boolean nextRecord() {
    if (!peeked && !decoder.peek()) {
      return false;
    }
    if (decoder.rawNs() > chunkLastNs) {
      throw new MalformedException("a record is later than its chunk's end");
    }
    peeked = true;
    long recordNs = plan.clock().map(decoder.rawNs());
    if (recordNs > plan.toNs()) {
      finish(plan.toNs(), Ending.CLIPPED);
      return settle();
    }
    int tag = decoder.tag();
    boolean task = tag >= Tags.PLAIN_TASK || tag == Tags.TASK;
    return due(Next.RECORD, recordNs, task ? TASKS_TIE_BREAK : tag == Tags.RECEIVED ? 1 : 0);
  }

  private boolean due(Next what, long atNs, int tieBreak) {
    // A reference store costs a write barrier, and this one seldom changes.
    if (next != what) {
      next = what;
    }
    timeNs = Math.max(timeNs, atNs);
    order = timeNs << 2 | tieBreak;
    return true;
  }

  private void nextChunk() throws IOException {
    if (nextChunk == plan.chunks().size()) {
      long endNs = plan.thread().endNs();
      finish(Math.min(endNs, plan.toNs()), endNs > plan.toNs() ? Ending.CLIPPED : plan.ending());
      return;
    }
    ChunkRef chunk = plan.chunks().get(nextChunk++);
    chunkLastNs = chunk.lastNs;
    lastRawNs = plan.clock().map(chunkLastNs) <= plan.toNs() ? chunkLastNs : Long.MIN_VALUE;
    if (block.length < chunk.size) {
      block = new byte[chunk.size];
    }
    if (loader.load(chunk, block)) {
      reconcile(decoder.start(block, chunk.size));
    }
  }

  /** Brings the stack to what a chunk says was open. They differ only if a chunk was left out. */
  private void reconcile(List<OpenSpan> open) {
    int same = 0;
    while (same < Math.min(open.size(), decoder.depth())
        && open.get(same).isSameAs(decoder.span(same))) {
      same++;
    }
    keepDepth = same;
    toOpen.addAll(open.subList(same, open.size()));
    unsettled = true;
  }

  private void reopenAtWindowStart() throws IOException {
    while (decoder.depth() > 0) {
      toOpen.addFirst(decoder.pop().copy());
    }
    // What was found to be due next is chosen again, after these.
    timeNs = plan.fromNs();
    keepDepth = Integer.MAX_VALUE;
    finished = false;
    unsettled = true;
    advance();
  }

  private void finish(long atNs, Ending how) {
    timeNs = Math.max(timeNs, atNs);
    ending = how;
    keepDepth = 0;
    toOpen.clear();
    finished = true;
    unsettled = true;
  }

  private void abandonChunk(MalformedException cause) {
    loader.damaged(plan.chunks().get(nextChunk - 1), String.valueOf(cause.getMessage()));
    decoder.abandon();
    peeked = false;
  }
}
