package dev.tasklight.profile.internal.record;

import dev.tasklight.profile.internal.config.TraceOptions;
import dev.tasklight.profile.internal.measure.RankMeter;
import dev.tasklight.profile.internal.measure.StepTimer;
import dev.tasklight.profile.internal.measure.ThreadMeter;
import dev.tasklight.profile.internal.measure.WorkerMeter;
import dev.tasklight.profile.internal.storage.Drainer;
import dev.tasklight.trace.Activity;
import dev.tasklight.trace.Detail;
import dev.tasklight.trace.MessageKind;
import dev.tasklight.trace.Step;
import dev.tasklight.trace.ThreadRole;
import dev.tasklight.trace.TracedRegion;
import dev.tasklight.trace.internal.format.Chunks;
import dev.tasklight.trace.internal.format.EventWriter;
import dev.tasklight.trace.internal.format.SourceBits;
import dev.tasklight.trace.internal.format.Tags;
import org.jspecify.annotations.Nullable;

/**
 * Records the events of one thread, and is used by that thread only. An event that fits the open
 * chunk takes no lock and allocates nothing, and while recording is off an event costs one flag
 * read.
 */
public final class ThreadRecorder {
  public final CollectiveTimer collective;
  public final RingReserve reserve;
  final Recorder recorder;
  final CounterTotals counterTotals = new CounterTotals();
  private final RecordingSwitch recording;
  private final DefinitionIds ids;
  private final EventWriter writer;
  private final SpanStack spans;
  private final WorkerLoad load;
  private final int stream;
  private final boolean hasStream;
  private final boolean detailed;
  private final long[] ordinals = new long[SourceBits.REDUCTION + 1];
  private final @Nullable RankMeter rankMeter;

  /** Null unless this is a worker in a traced job. */
  private final @Nullable WorkerMeter workerMeter;

  /** Made at its first use, since most of a program's threads never need one. */
  private @Nullable ThreadMeter meter;

  /** The account of the task that this thread is helping just now. */
  @Nullable HelperAccount helped;

  /** The account of the running task, once that has asked for it. */
  private @Nullable HelperAccount helpers;

  private final CounterDeltas taskDeltas = new CounterDeltas();
  private int runningTemplate;

  private long tasks;
  private long taskOpenedNs;
  private boolean inRecordedTask;

  /**
   * Whether a pause hid a task or an activity of this thread, and no later event marks its end yet.
   */
  private boolean missedSpan;

  ThreadRecorder(
      Recorder recorder, ThreadRole role, Drainer.@Nullable Opened opened, WorkerLoad load) {
    this.load = load;
    this.recorder = recorder;
    ids = recorder.ids;
    hasStream = opened != null;
    recording = opened != null ? recorder.recording : recorder.neverRecording;
    stream = opened != null ? opened.stream() : 0;
    writer = opened != null ? opened.writer() : recorder.unusedWriter;
    reserve = new RingReserve(hasStream ? writer.sink() : null);
    spans = new SpanStack(recorder, writer);
    TraceOptions trace = recorder.config.trace();
    detailed = trace != null && trace.detail();
    rankMeter = hasStream ? recorder.meter : null;
    workerMeter =
        rankMeter != null && role == ThreadRole.WORKER ? rankMeter.newWorker(writer) : null;
    meter = workerMeter;
    collective = new CollectiveTimer(recorder, rankMeter, writer);
  }

  /**
   * Returns the task's id. If {@link Source#isRecorded} says so, the fields of its key must follow,
   * then its inputs, {@link #taskBegin} and {@link #taskEnd}. The task's time runs from here.
   */
  public long taskOpen(RecordedTemplate template, long priority) {
    long ordinal = tasks++;
    load.countTask(template.counter());
    if (recording.on) {
      if (template.excluded()) {
        return SourceBits.of(SourceBits.TASK, false, stream, ordinal);
      }
      long nowNs =
          workerMeter == null ? System.nanoTime() : workerMeter.beforeTask(System.nanoTime());
      if (recording.on) {
        markIfResumed(nowNs);
        runningTemplate = template.counter();
        taskOpenedNs = nowNs;
        if (workerMeter != null) {
          workerMeter.taskBegin(template.id());
        }
        writer.taskOpen(template.id(), ordinal, priority);
        return SourceBits.of(SourceBits.TASK, true, stream, ordinal);
      }
    }
    missedSpan = true;
    return SourceBits.of(SourceBits.TASK, false, stream, ordinal);
  }

  /** An integer, boolean, character, enum ordinal, or the raw bits of a double. */
  public void keyLong(long value) {
    writer.keyLong(value);
  }

  public void keyString(String value) {
    writer.keyString(value);
  }

  public void keyLongs(long[] value) {
    writer.keyLongs(value);
  }

  public void input(long source) {
    writer.input(source);
  }

  public void gatheredInputs(long[] sources) {
    writer.gatheredInputs(sources);
  }

  /** {@code cause} is what let the task start besides its inputs, and mostly none. */
  public void taskBegin(long cause) {
    writer.taskBegin(taskOpenedNs, cause);
    spans.push(SpanStack.TASK, true);
    inRecordedTask = true;
  }

  public void taskEnd(boolean failed) {
    inRecordedTask = false;
    if (helpers != null) {
      helpers.settleInto(taskDeltas);
      helpers = null;
    }
    if (!taskDeltas.isEmpty()) {
      taskDeltas.writeForTask(writer, ids);
    }
    spans.pop(SpanStack.TASK, failed);
    if (workerMeter != null) {
      workerMeter.taskEnd(writer.lastNs());
    }
  }

  /** Follows {@link #taskBegin} if a limit held the task. {@code cause} is what that replaced. */
  public void limitWait(long readyNs, long cause) {
    writer.limitWait(readyNs, cause);
  }

  /** Records that flow control has held work for a peer back until now. */
  public void creditWait(int peer, long sinceNs, boolean inSend) {
    if (recording.on) {
      writer.creditWait(sinceNs, System.nanoTime(), peer, inSend);
    }
  }

  /** Begins a step for a template. {@code input} is -1 for a function of the key. */
  public StepTimer beginStep(Step step, RecordedTemplate template, int input) {
    ThreadMeter own = recording.on && !template.excluded() ? meter() : null;
    return own == null ? StepTimer.OFF : own.beginStep(step, template.id(), input);
  }

  /** Counts a send to an output that feeds no input. */
  public void droppedSend(RecordedTemplate sender, String output) {
    ThreadMeter own = recording.on ? meter() : null;
    if (own != null) {
      own.droppedSend(sender.id(), ids.name(output));
    }
  }

  /** {@code input} is -1 for an invoke. */
  public long seed(int template, int input) {
    long id = newSource(SourceBits.SEED);
    if (Source.isRecorded(id)) {
      writer.seed(System.nanoTime(), SourceBits.ordinal(id), template, input);
    }
    return id;
  }

  public long flush(long task) {
    long id = newSource(SourceBits.FLUSH);
    if (Source.isRecorded(id)) {
      writer.flush(System.nanoTime(), SourceBits.ordinal(id), task);
    }
    return id;
  }

  /** Ends an asynchronous task's wait, which began with the end of {@code previous}. */
  public long awaited(long previous, long endNs, boolean failed) {
    long id = newSource(SourceBits.FLUSH);
    if (Source.isRecorded(id)) {
      writer.awaited(System.nanoTime(), SourceBits.ordinal(id), previous, endNs, failed);
    }
    return id;
  }

  public long pull(int template, int input, long cause) {
    long id = newSource(SourceBits.PULL);
    if (Source.isRecorded(id)) {
      writer.pull(System.nanoTime(), SourceBits.ordinal(id), template, input, cause);
    }
    return id;
  }

  public long release(int gate, long step, long cause) {
    long id = newSource(SourceBits.RELEASE);
    if (Source.isRecorded(id)) {
      writer.release(System.nanoTime(), SourceBits.ordinal(id), gate, step, cause);
    }
    return id;
  }

  public long newReduction() {
    return newSource(SourceBits.REDUCTION);
  }

  /** A reduction that began recorded gets all of its contributions, even during a pause. */
  public void contribution(long reduction, long source) {
    if (wantsEventsOf(reduction)) {
      writer.contribution(System.nanoTime(), reduction, source);
    }
  }

  public void expectation(long reduction, long source, long count) {
    if (wantsEventsOf(reduction)) {
      writer.expectation(System.nanoTime(), reduction, source, count);
    }
  }

  /** Returns whether it was recorded, which the message must tell its receiver. */
  public boolean messageSent(
      MessageKind kind, int peer, long sequence, long bytes, int edge, long cause) {
    boolean on = recording.on;
    if (on) {
      collective.sentBytes += kind.isWork() ? 0 : bytes;
      writer.sent(System.nanoTime(), kind, peer, sequence, bytes, edge, cause);
    }
    return on;
  }

  public boolean isRecording() {
    return recording.on;
  }

  /** A recorded send always gets its receive, even during a pause. */
  public long messageReceived(
      MessageKind kind, int peer, long sequence, long bytes, boolean sendRecorded) {
    boolean recorded = recording.on || (sendRecorded && hasStream);
    if (recorded) {
      writer.received(System.nanoTime(), kind, peer, sequence, bytes, sendRecorded);
    }
    return SourceBits.of(SourceBits.MESSAGE, recorded, peer, sequence);
  }

  @SuppressWarnings("EnumOrdinal") // The format fixes the order.
  public void begin(Activity activity) {
    if (activity == Activity.IDLE) {
      load.beginIdle();
    }
    if (hasStream) {
      beginOwnSpan(activity, Tags.ACTIVITY, activity.ordinal(), 0);
      if (activity == Activity.IDLE && workerMeter != null) {
        workerMeter.idleBegin(writer.lastNs());
      }
    }
  }

  public void end(Activity activity) {
    if (activity == Activity.IDLE) {
      load.endIdle();
    }
    if (hasStream) {
      endOwnSpan(activity);
    }
  }

  public void fenceBegin(int graph, long epoch) {
    if (hasStream) {
      beginOwnSpan(SpanStack.FENCE, Tags.FENCE, graph, epoch);
    }
  }

  public void fenceEnd(int graph, long epoch) {
    if (rankMeter != null) {
      rankMeter.atFenceEnd();
    }
    if (hasStream) {
      endOwnSpan(SpanStack.FENCE);
    }
  }

  public boolean wantsDetail() {
    return detailed && recording.on;
  }

  /** Records a step that ends now. {@code template} may be -1. */
  public void detail(Detail what, int template, long beginNs, long bytesOrCount) {
    if (wantsDetail()) {
      writer.detail(beginNs, System.nanoTime(), what, template, bytesOrCount);
    }
  }

  public Recorder recorder() {
    return recorder;
  }

  public void enter(RegionName region, long iteration) {
    if (!hasStream) {
      return;
    }
    int id = recording.on ? ids.region(region) : DefinitionIds.EXCLUDED;
    boolean recorded = id != DefinitionIds.EXCLUDED && hasRoomForRegion();
    if (recorded) {
      long nowNs = System.nanoTime();
      recorded = recording.on;
      if (recorded) {
        spans.beforeRecordedRegion(nowNs);
        int tag = region.kind == TracedRegion.Kind.LOOP ? Tags.ITERATION : Tags.REGION;
        writer.begin(nowNs, tag, id, iteration, region.kind == TracedRegion.Kind.PHASE);
      }
    }
    spans.push(region, recorded);
  }

  public void exit(RegionName region) {
    if (hasStream) {
      spans.pop(region, false);
    }
  }

  public void value(RegionName region, String name, long value) {
    if (spans.isInnermostRecorded(region)) {
      writer.value(System.nanoTime(), ids.name(name), value);
    }
  }

  public void value(RegionName region, String name, double value) {
    if (spans.isInnermostRecorded(region)) {
      writer.value(System.nanoTime(), ids.name(name), value);
    }
  }

  public void value(RegionName region, String name, String value) {
    if (spans.isInnermostRecorded(region)) {
      writer.value(System.nanoTime(), ids.name(name), recorder.secrets.inRegionValue(name, value));
    }
  }

  public void mark(String name) {
    if (recording.on) {
      writer.mark(System.nanoTime(), recorder.secrets.withoutKnown(name));
    }
  }

  public void add(CounterName counter, long amount) {
    counterTotals.add(counter, amount);
    spans.addToRegion(counter, amount);
    if (helped != null) {
      helped.add(counter, amount);
    } else if (inRecordedTask) {
      taskDeltas.add(counter, amount);
    }
  }

  /**
   * The account of the task that this thread runs or helps. Outside any, it names only the rank.
   */
  public HelperAccount account() {
    if (helped != null) {
      return helped;
    } else if (!inRecordedTask) {
      return new HelperAccount(this, null);
    } else if (helpers == null) {
      helpers = new HelperAccount(this, ids.templateName(runningTemplate));
    }
    return helpers;
  }

  /** Makes this ready for another thread, once its own has died. */
  void resetForReuse() {
    inRecordedTask = false;
    spans.popAll();
  }

  private @Nullable ThreadMeter meter() {
    if (meter == null && rankMeter != null) {
      meter = rankMeter.newThread(writer);
    }
    return meter;
  }

  private long newSource(int kind) {
    return SourceBits.of(kind, recording.on, stream, ordinals[kind]++);
  }

  private boolean wantsEventsOf(long reduction) {
    return recording.on || (Source.isRecorded(reduction) && hasStream);
  }

  private void beginOwnSpan(Object subject, int tag, int id, long argument) {
    boolean recorded = recording.on && writer.depth() < Chunks.MAX_DEPTH - 1;
    if (recorded) {
      long nowNs = System.nanoTime();
      markIfResumed(nowNs);
      writer.begin(nowNs, tag, id, argument, tag == Tags.FENCE);
    }
    spans.push(subject, recorded);
  }

  private void endOwnSpan(Object subject) {
    if (!spans.pop(subject, false)) {
      missedSpan = true;
      if (recording.on) {
        markIfResumed(System.nanoTime());
      }
    }
  }

  /** Tells readers up to when this thread was busy with something that a pause hid. */
  private void markIfResumed(long nowNs) {
    if (missedSpan) {
      missedSpan = false;
      writer.resumed(nowNs);
    }
  }

  private boolean hasRoomForRegion() {
    if (writer.depth() < SpanStack.MAX_REGION_DEPTH) {
      return true;
    }
    recorder.warnOnce(
        "regions nest more than "
            + SpanStack.MAX_REGION_DEPTH
            + " deep; the inner ones are left out");
    return false;
  }
}
