package dev.tasklight.testing.synthetic;

import dev.tasklight.trace.Activity;
import dev.tasklight.trace.InputDefinition;
import dev.tasklight.trace.InputKind;
import dev.tasklight.trace.Measurement;
import dev.tasklight.trace.MessageKind;
import dev.tasklight.trace.Sources;
import dev.tasklight.trace.Step;
import dev.tasklight.trace.internal.format.Blocks;
import dev.tasklight.trace.internal.format.Chunks;
import dev.tasklight.trace.internal.format.EventWriter;
import dev.tasklight.trace.internal.format.SourceBits;
import dev.tasklight.trace.internal.format.Tags;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** One thread of a made-up run. Give it its events in time order. */
public final class SyntheticThread {
  /** A message on its way. */
  public record Message(int from, MessageKind kind, long sequence, long bytes) {}

  private final SyntheticRank rank;
  private final int stream;
  private final EventWriter writer;
  private final long[] ordinals = new long[SourceBits.REDUCTION + 1];
  private @Nullable ByteBuffer chunk;
  private long chunks;

  SyntheticThread(SyntheticRank rank, int stream, long startNs) {
    this.rank = rank;
    this.stream = stream;
    this.writer = new EventWriter(leastBytes -> nextChunk(), stream, startNs);
  }

  /** For the events that have no shorthand here. */
  public EventWriter writer() {
    return writer;
  }

  /** A new source of a kind in {@link SourceBits}. An unrecorded one stands for a cut. */
  public long newSource(int kind, boolean recorded) {
    return SourceBits.of(kind, recorded, stream, ordinals[kind]++);
  }

  /** A whole task. Returns its id, for others' sources. */
  public long task(int template, long key, long beginNs, long endNs, long... sources) {
    long id = taskBegin(template, key, beginNs, Sources.NONE, sources);
    end(endNs);
    return id;
  }

  /** Begins a task whose key is one number. A gathering input, the last, takes all that remain. */
  public long taskBegin(int template, long key, long timeNs, long cause, long... sources) {
    long id = newSource(SourceBits.TASK, true);
    writer.taskOpen(template, SourceBits.ordinal(id), 0);
    writer.keyLong(key);
    int next = 0;
    for (InputDefinition input : rank.trace.templateOf(template).inputs()) {
      if (input.kind() == InputKind.GATHERS) {
        writer.gatheredInputs(Arrays.copyOfRange(sources, next, sources.length));
      } else {
        writer.input(sources[next++]);
      }
    }
    checkOrder(timeNs);
    writer.taskBegin(timeNs, cause);
    return id;
  }

  /** Ends the innermost span, of whatever kind. */
  public SyntheticThread end(long timeNs) {
    writer.end(checkOrder(timeNs), false);
    return this;
  }

  @SuppressWarnings("EnumOrdinal")
  public SyntheticThread begin(Activity activity, long timeNs) {
    return begin(timeNs, Tags.ACTIVITY, activity.ordinal(), 0, false);
  }

  public SyntheticThread idle(long beginNs, long endNs) {
    return begin(Activity.IDLE, beginNs).end(endNs);
  }

  /** Begins a region or a phase. */
  public SyntheticThread regionBegin(int region, long timeNs) {
    return begin(timeNs, Tags.REGION, region, 0, true);
  }

  public SyntheticThread iterationBegin(int loop, long iteration, long timeNs) {
    return begin(timeNs, Tags.ITERATION, loop, iteration, false);
  }

  public SyntheticThread fenceBegin(long epoch, long timeNs) {
    return begin(timeNs, Tags.FENCE, rank.trace.name(SyntheticTrace.GRAPH), epoch, true);
  }

  public SyntheticThread gc(long beginNs, long endNs) {
    return begin(beginNs, Tags.GC, rank.trace.name("collector"), 0, false).end(endNs);
  }

  public SyntheticThread pause(long beginNs, long endNs) {
    return begin(beginNs, Tags.PAUSE, 0, 0, false).end(endNs);
  }

  public long seed(int template, int input, long timeNs) {
    long id = newSource(SourceBits.SEED, true);
    writer.seed(checkOrder(timeNs), SourceBits.ordinal(id), template, input);
    return id;
  }

  public Message send(int peer, long timeNs, long bytes, int edge, long cause) {
    return send(MessageKind.VALUE, peer, timeNs, bytes, edge, cause);
  }

  public Message send(MessageKind kind, int peer, long timeNs, long bytes, int edge, long cause) {
    Message message = sendUntraced(kind, peer, bytes);
    writer.sent(checkOrder(timeNs), kind, peer, message.sequence(), bytes, edge, cause);
    return message;
  }

  /** A send that is counted, and that its receiver takes for recorded, but whose event is lost. */
  public Message sendUntraced(MessageKind kind, int peer, long bytes) {
    return new Message(rank.rank, kind, rank.countSend(peer, kind, bytes), bytes);
  }

  /** Returns the source by which this rank's tasks name the message. */
  public long receive(Message message, long timeNs) {
    rank.countReceive(message.from(), message.kind());
    writer.received(
        checkOrder(timeNs),
        message.kind(),
        message.from(),
        message.sequence(),
        message.bytes(),
        true);
    return SourceBits.of(SourceBits.MESSAGE, true, message.from(), message.sequence());
  }

  /** A {@link Measurement.TaskTime}. The methods below give the other measurements. */
  public void taskTime(
      long timeNs,
      int template,
      long tasks,
      long cpuNs,
      long starvedNs,
      long lockNs,
      long blockedNs,
      long gcNs,
      long allocatedBytes,
      String lock) {
    int name = lock.isEmpty() ? EventWriter.NO_LOCK : rank.trace.name(lock);
    writer.taskTime(
        checkOrder(timeNs),
        template,
        name,
        tasks,
        cpuNs,
        starvedNs,
        lockNs,
        blockedNs,
        gcNs,
        allocatedBytes);
  }

  public void steps(
      long timeNs, Step step, int template, int input, long count, long totalNs, long bytes) {
    writer.steps(checkOrder(timeNs), step, template, input, count, totalNs, bytes, false);
  }

  public void slowStep(long beginNs, long endNs, Step step, int template, int input, long bytes) {
    writer.steps(checkOrder(endNs), step, template, input, 1, endNs - beginNs, bytes, true);
  }

  public void droppedSends(long timeNs, int template, String output, long count) {
    writer.droppedSends(checkOrder(timeNs), template, rank.trace.name(output), count);
  }

  public void backlog(long timeNs, int template, long ready, long waiting, long bytes, int input) {
    writer.backlog(checkOrder(timeNs), template, ready, waiting, bytes, input);
  }

  public void process(
      long timeNs, long heap, long live, long resident, long cpuNs, long compileNs) {
    writer.process(
        checkOrder(timeNs), new Measurement.ProcessUse(heap, live, resident, cpuNs, compileNs));
  }

  public void collective(long beginNs, long endNs, String call, long ordinal, long bytes) {
    writer.collective(beginNs, checkOrder(endNs), rank.trace.name(call), ordinal, bytes);
  }

  /** Call it just after {@link #taskBegin}. */
  public void limitWait(long readyNs, long cause) {
    writer.limitWait(readyNs, cause);
  }

  public void coreWait(long timeNs, long betweenNs, long idleNs) {
    writer.coreWait(timeNs, betweenNs, idleNs);
  }

  public void otherThreads(long beginNs, long endNs, String name, long cpuNs) {
    writer.otherThreads(checkOrder(endNs), rank.trace.name(name), cpuNs, endNs - beginNs);
  }

  public void creditWait(long beginNs, long endNs, int peer) {
    writer.creditWait(beginNs, endNs, peer, false);
  }

  /** A sample of another thread's stack, whose methods are given from the outermost on. */
  public void stack(
      long timeNs, SyntheticThread of, String lock, long waitedNs, String... methods) {
    int[] frames = new int[2 * methods.length];
    for (int i = 0; i < methods.length; i++) {
      frames[2 * i] = rank.trace.name(methods[methods.length - 1 - i]);
    }
    int name = lock.isEmpty() ? EventWriter.NO_LOCK : rank.trace.name(lock);
    writer.stack(checkOrder(timeNs), of.stream, name, waitedNs, frames);
  }

  /** A sample in one method of Java code. Those of {@link #stack} have no lines. */
  public void stackAtLine(long timeNs, SyntheticThread of, String method, int line) {
    int[] frames = {rank.trace.name(method), line};
    writer.stack(checkOrder(timeNs), of.stream, EventWriter.NO_LOCK, 0, frames);
  }

  /** Writes the open chunk, and returns how many there were in all. */
  long finish() {
    if (chunk != null) {
      byte[] block = new byte[Blocks.HEADER_BYTES + chunk.getInt(Chunks.STATE)];
      rank.write(block, Chunks.copyAsBlock(chunk, block, rank.run, rank.rank));
      chunk.putLong(Chunks.STATE, 0);
      chunks++;
    }
    return chunks;
  }

  private SyntheticThread begin(long timeNs, int tag, int id, long argument, boolean landmark) {
    writer.begin(checkOrder(timeNs), tag, id, argument, landmark);
    return this;
  }

  private long checkOrder(long timeNs) {
    if (timeNs < writer.lastNs()) {
      throw new IllegalArgumentException(timeNs + " is before this thread's " + writer.lastNs());
    }
    return timeNs;
  }

  private ByteBuffer nextChunk() {
    finish();
    if (chunk == null) {
      chunk = Blocks.wrap(new byte[rank.trace.chunkBytes]);
    }
    return chunk;
  }
}
