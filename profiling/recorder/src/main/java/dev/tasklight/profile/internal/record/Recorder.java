package dev.tasklight.profile.internal.record;

import dev.tasklight.profile.internal.config.ProfileConfig;
import dev.tasklight.profile.internal.config.ProfileException;
import dev.tasklight.profile.internal.config.TraceOptions;
import dev.tasklight.profile.internal.measure.RankMeter;
import dev.tasklight.profile.internal.measure.StackSampler;
import dev.tasklight.profile.internal.measure.TemplateBacklog;
import dev.tasklight.profile.internal.storage.BlockRouter;
import dev.tasklight.profile.internal.storage.Drainer;
import dev.tasklight.profile.internal.storage.RankFiles;
import dev.tasklight.profile.internal.storage.RankInfo;
import dev.tasklight.profile.internal.storage.RunId;
import dev.tasklight.trace.Measurement;
import dev.tasklight.trace.MessageKind;
import dev.tasklight.trace.NoteKind;
import dev.tasklight.trace.ThreadRole;
import dev.tasklight.trace.internal.format.DefinitionWriter;
import dev.tasklight.trace.internal.format.EventWriter;
import dev.tasklight.trace.internal.format.Tags;
import dev.tasklight.trace.internal.support.Log;
import java.nio.ByteBuffer;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.ObjIntConsumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The event sink of one rank. Thread-safe. A thread records its own events through what it gets
 * from {@link #attach}; this class takes what belongs to the rank as a whole.
 */
public final class Recorder {
  private static final int MAX_WARNINGS = 20;

  final long startNs;
  final ProfileConfig config;
  final DefinitionIds ids;
  final RecordingSwitch recording;
  final RecordingSwitch neverRecording;
  final EventWriter unusedWriter = new EventWriter(ByteBuffer::allocate, 0, 0);
  final Drainer drainer;
  final AttachedThreads threads = new AttachedThreads();
  final Secrets secrets = new Secrets();

  /** Null unless a trace is written. */
  final @Nullable RankMeter meter;

  /** Null unless {@code sample} was asked for. */
  final @Nullable StackSampler sampler;

  private final BlockRouter router;
  private final DefinitionWriter definitions;
  private final DirectoryClaim claim;
  private final BackgroundTimer timer = new BackgroundTimer("tasklight-schedule");
  private final Lanes lanes = new Lanes(this);
  private final SharedStream samples;
  private final SharedStream collections;
  private final Map<String, String> metadata = new LinkedHashMap<>();
  private final Set<String> unsavedMetadata = new LinkedHashSet<>();
  private final Set<String> warnings = new HashSet<>();
  private volatile RankInfo rank = new RankInfo(0, 1, 0, "", "", "", List.of());
  private volatile boolean closed;

  /** If there is a {@code blockListener}, it is shown each block and its size, for the report. */
  public Recorder(
      ProfileConfig config, long startNs, @Nullable ObjIntConsumer<byte[]> blockListener) {
    this.startNs = startNs;
    this.config = config;
    BlockRouter blocks = new BlockRouter(config.trace() != null, blockListener);
    router = blocks;
    claim = new DirectoryClaim(blocks, config.isOff());
    definitions = new DefinitionWriter(0, 0, block -> blocks.append(block, block.length));
    drainer = new Drainer(router, definitions, this::saveMetadata);
    ids = new DefinitionIds(config, definitions, drainer.turnstile);
    samples = sharedStream(ThreadRole.SYSTEM, "counters");
    collections = sharedStream(ThreadRole.SYSTEM, "gc");
    SharedStream pauses = sharedStream(ThreadRole.SYSTEM, "pauses");
    recording = new RecordingSwitch(pauses, timer, !wantsEvents());
    neverRecording = new RecordingSwitch(pauses, timer, true);
    meter =
        config.trace() == null
            ? null
            : new RankMeter(
                sharedStream(ThreadRole.SYSTEM, "measurements")::write, ids::name, this::isOn);
    sampler =
        config.samplePeriodNs() == 0
            ? null
            : new StackSampler(
                config.samplePeriodNs(),
                sharedStream(ThreadRole.SYSTEM, "samples")::write,
                ids::name,
                this::warnOnce);
  }

  /** A recorder that writes nothing and starts nothing. */
  public static Recorder off() {
    return new Recorder(ProfileConfig.OFF, System.nanoTime(), null);
  }

  /** Ranks whose ids are equal read the same clock, and need no probes. */
  public static String clockId() {
    return HostInfo.CLOCK_ID;
  }

  public boolean isEnabled() {
    return !config.isOff();
  }

  /** Whether a trace or a report is wanted. Counters alone need no events. */
  public boolean wantsEvents() {
    return config.trace() != null || config.report() != null;
  }

  /** The calling thread's recorder. From now on, the thread's annotations go to this rank. */
  public ThreadRecorder attach(ThreadRole role, String name) {
    ThreadRecorder thread = threads.attach(this, role, name);
    ThreadBinding.bind(thread);
    return thread;
  }

  /** For a thread's first annotation. */
  public ThreadRecorder attachAndClaim() {
    ThreadRecorder thread = attach(ThreadRole.USER, Thread.currentThread().getName());
    // The first claim takes a lock, which a burst of new threads would all block on.
    drainer.turnstile.run(claim::make);
    return thread;
  }

  public RecordedGraph defineGraph(String name) {
    return ids.graph(name);
  }

  /** Whether the steps of the runtime are measured, unless recording is paused. */
  public boolean measures() {
    return meter != null;
  }

  /** Whether stacks are sampled. */
  public boolean samples() {
    return sampler != null;
  }

  /** Adds something that counts tasks that this rank holds. A background thread calls it. */
  public void watchBacklog(Supplier<List<TemplateBacklog>> census) {
    if (meter != null) {
      meter.watchBacklog(census);
    }
  }

  public void unwatchBacklog(Supplier<List<TemplateBacklog>> census) {
    if (meter != null) {
      meter.unwatchBacklog(census);
    }
  }

  /** Counts those tasks now, since they are about to be dropped. */
  public void measureBacklog() {
    if (meter != null && isOn()) {
      meter.measureBacklog();
    }
  }

  /** Notes that rank 0's clock showed a time between two readings of this rank's. */
  public void clockProbe(long sentNs, long rankZeroNs, long receivedNs) {
    definitions.probe(sentNs, rankZeroNs, receivedNs);
  }

  /** Writes down up to 64 KiB of text, even during a pause. */
  public void note(NoteKind kind, String text) {
    if (config.trace() == null) {
      return;
    }
    if (kind != NoteKind.FAILURE) {
      claim.expectUnlessDisplacing();
    }
    definitions.note(System.nanoTime(), kind, secrets.inMessage(text));
  }

  /** Writes down that the process got a signal, such as SIGTERM, even during a pause. */
  public void signal(String name) {
    if (config.trace() != null) {
      claim.expectUnlessDisplacing();
      definitions.signal(System.nanoTime(), name);
    }
  }

  /** The runtime's own count of messages, for {@code check} to hold the trace against. */
  public void messageTotals(int peer, MessageKind kind, long sent, long sentBytes, long received) {
    definitions.total(peer, kind, sent, sentBytes, received);
  }

  public void laneSpan(String lane, RegionName region, long beginNs, long endNs) {
    claim.make();
    if (recording.on) {
      lanes.span(lane, region, beginNs, endNs);
    }
  }

  public void sample(String counter, String unit, double value) {
    if (recording.on && config.trace() != null) {
      int id = ids.counter(counter, unit);
      samples.write(writer -> writer.sample(System.nanoTime(), id, value));
    }
  }

  /** A pause of the garbage collector. Its times are estimates, so an overlap is cut off. */
  public void gcPause(String collector, long beginNs, long endNs) {
    if (recording.on && endNs > startNs) {
      long fromNs = Math.max(collections.lastNs(), beginNs);
      collections.span(Tags.GC, ids.name(collector), fromNs, Math.max(fromNs, endNs), false);
    }
  }

  public void metadata(String key, String value) {
    String shown = secrets.inValue(key, value);
    synchronized (metadata) {
      if (!shown.equals(metadata.put(key, shown))) {
        unsavedMetadata.add(key);
      }
    }
  }

  public Map<String, String> metadata() {
    synchronized (metadata) {
      return new LinkedHashMap<>(metadata);
    }
  }

  /** Tells the user and notes it in the trace, unless the same has been said before. */
  public void warnOnce(String warning) {
    synchronized (warnings) {
      if (closed || warnings.size() == MAX_WARNINGS || !warnings.add(warning)) {
        return;
      }
    }
    Log.warn(rank.ranks() > 1 ? "rank " + rank.rank() + ": " + warning : warning);
    note(NoteKind.WARNING, warning);
  }

  public boolean isOn() {
    return recording.on;
  }

  public void setOn(boolean on) {
    recording.set(on);
  }

  public DirectoryClaim claim() {
    return claim;
  }

  // The rest is for this module's lifecycle and services, not for comm or the runtime.

  public ProfileConfig config() {
    return config;
  }

  public RankInfo rank() {
    return rank;
  }

  public BackgroundTimer timer() {
    return timer;
  }

  public AttachedThreads threads() {
    return threads;
  }

  public long uptimeNs() {
    return System.nanoTime() - startNs;
  }

  /** The names of the templates that have tasks, each at its {@link RecordedTemplate#counter}. */
  public List<String> templateNames() {
    return ids.templateNames();
  }

  /** How much has been recorded that has no files to go to yet. */
  public long waitingBytes() {
    return router.waitingBytes();
  }

  public void learnSecretsFrom(List<String> args) {
    if (isEnabled()) {
      secrets.learnFrom(args);
    }
  }

  /** Says which rank this is, and describes it in the trace. */
  public void setRank(RankInfo info) {
    rank = info;
    learnSecretsFrom(info.args());
    if (config.trace() != null) {
      HostInfo.describe(this, definitions);
    }
  }

  /** Throws {@link ProfileException} if a trace is wanted, and its files cannot be made. */
  public void openFiles(RunId run) {
    TraceOptions trace = config.trace();
    if (trace != null) {
      router.place(RankFiles.create(trace, rank, run, definitions));
      claim.place(run);
    }
  }

  public void start() {
    config.metadata().forEach(this::metadata);
    if (isEnabled()) {
      threads.idleClock().start();
    }
    if (wantsEvents()) {
      saveMetadata();
      drainer.start();
      startSampling();
      recording.start(config.trace(), startNs);
    }
    if (meter != null) {
      meter.start();
    }
  }

  /** Passes on all that has been recorded so far. */
  public void flush() {
    drainer.turnstile.run(drainer::flush);
  }

  /** As {@link #flush}, but without the turnstile, which allocates: the heap may be full. */
  public void saveAtExit() {
    claim.settleAlone();
    drainer.flush();
  }

  /** Seals the rank's files. Threads that still record afterwards do no harm. */
  public void close() {
    if (sampler != null) {
      sampler.close();
    }
    closed = true;
    claim.settleAlone();
    timer.close();
    if (meter != null) {
      meter.close();
    }
    recording.stop();
    if (wantsEvents()) {
      saveMetadata();
      definitions.setup("clock_read_ns", Long.toString(HostInfo.clockReadNs()));
      drainer.close();
    }
  }

  boolean isClosed() {
    return closed;
  }

  SharedStream sharedStream(ThreadRole role, String name) {
    return new SharedStream(drainer, role, name, startNs);
  }

  private void startSampling() {
    if (sampler != null && sampler.start()) {
      recording.listener = sampler::switched;
      definitions.measured(List.of(Measurement.Kind.STACKS));
      timer.every(StackSampler.COLLECTION_PERIOD_NS, sampler::collectIfDue);
    }
  }

  /** Done by the drainer, so that a value which changes in a loop is not written each time. */
  private void saveMetadata() {
    synchronized (metadata) {
      unsavedMetadata.forEach(key -> definitions.metadata(key, metadata.getOrDefault(key, "")));
      unsavedMetadata.clear();
    }
  }
}
