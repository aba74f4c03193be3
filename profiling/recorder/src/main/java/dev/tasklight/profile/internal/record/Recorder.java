package dev.tasklight.profile.internal.record;

import dev.tasklight.profile.internal.Console;
import dev.tasklight.profile.internal.config.ProfileConfig;
import dev.tasklight.profile.internal.config.TraceOptions;
import dev.tasklight.profile.internal.lifecycle.Sessions;
import dev.tasklight.profile.internal.lifecycle.Standalone;
import dev.tasklight.profile.internal.services.GcPauses;
import dev.tasklight.profile.internal.services.LiveProfile;
import dev.tasklight.profile.internal.services.ProfileTree;
import dev.tasklight.profile.internal.services.RankServices;
import dev.tasklight.profile.internal.storage.BlockRouter;
import dev.tasklight.profile.internal.storage.Drainer;
import dev.tasklight.profile.internal.storage.RankFiles;
import dev.tasklight.profile.internal.storage.RankInfo;
import dev.tasklight.profile.internal.storage.RunDirectory;
import dev.tasklight.profile.internal.storage.RunId;
import dev.tasklight.profile.internal.storage.RunLock;
import dev.tasklight.trace.MessageKind;
import dev.tasklight.trace.NoteKind;
import dev.tasklight.trace.ThreadRole;
import dev.tasklight.trace.internal.format.DefinitionWriter;
import dev.tasklight.trace.internal.format.EventWriter;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Instant;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** The recorder of one rank. Thread-safe; each thread records through what it gets from attach. */
public final class Recorder {
  private static final int MAX_WARNINGS = 20;

  public final long startNs;
  public final ProfileConfig config;
  public final DefinitionIds names;
  final RecordingSwitch recording;
  final RecordingSwitch neverRecording;
  final EventWriter unusedWriter = new EventWriter(() -> ByteBuffer.allocate(0), 0, 0);
  final @Nullable LiveProfile profile;
  public final BlockRouter journal;
  public final Drainer drainer;
  public final AttachedThreads threads = new AttachedThreads();
  public final Secrets secrets = new Secrets();
  private final DefinitionWriter definitions;

  private final DirectoryClaim claim;
  private final Lanes lanes = new Lanes(this);
  private final SharedStream samples;
  private final Map<String, String> metadata = new LinkedHashMap<>();
  private final Set<String> unsavedMetadata = new LinkedHashSet<>();
  private final Set<String> warnings = new HashSet<>();
  private final AtomicBoolean closed = new AtomicBoolean();

  /** A paused run's {@code for=}, until recording is first switched on; else negative. */
  private final AtomicLong forNsOnceOn = new AtomicLong(-1);

  private final BackgroundTimer schedule = new BackgroundTimer("tasklight-schedule");
  private @Nullable RankServices services;
  private @Nullable GcPauses gcPauses;
  private volatile RankInfo rank = new RankInfo(0, 1, 0, "", "", "", List.of());
  private volatile @Nullable RunId run;

  public Recorder(ProfileConfig config) {
    this(config, System.nanoTime());
  }

  public Recorder(ProfileConfig config, long startNs) {
    this.startNs = startNs;
    this.config = config;
    profile = config.report() == null ? null : new LiveProfile();
    BlockRouter blocks = new BlockRouter(config.trace() != null, profile);
    journal = blocks;
    claim = new DirectoryClaim(blocks, config.isOff());
    definitions = new DefinitionWriter(0, 0, block -> blocks.append(block, block.length));
    drainer = new Drainer(journal, definitions, this::saveMetadata);
    names = new DefinitionIds(config, definitions, drainer.turnstile);
    SharedStream pauses = new SharedStream(drainer, ThreadRole.SYSTEM, "pauses", startNs);
    samples = new SharedStream(drainer, ThreadRole.SYSTEM, "counters", startNs);
    recording = new RecordingSwitch(pauses, config.trace() == null && config.report() == null);
    neverRecording = new RecordingSwitch(pauses, true);
  }

  /** A recorder that writes nothing and starts nothing. */
  public static Recorder off() {
    return new Recorder(ProfileConfig.OFF);
  }

  /**
   * Starts a rank's recorder, or continues the one that annotations started before the rank did.
   *
   * @throws ProfileException if the rank's files cannot be made
   */
  public static Recorder start(ProfileConfig config, RankInfo rank, RunId run) {
    Recorder early = Standalone.adopt(config, rank, run);
    Recorder recorder = early != null ? early : new Recorder(config);
    recorder.place(rank, run);
    if (early == null) {
      recorder.begin();
    }
    Sessions.register(recorder);
    return recorder;
  }

  /** As {@link #off()}, for a rank that has counters all the same, and so must be found. */
  public static Recorder off(RankInfo rank) {
    Recorder recorder = off();
    recorder.rank = rank;
    Sessions.register(recorder);
    return recorder;
  }

  /** Ranks whose ids are equal read the same clock, and need no probes. */
  public static String clockId() {
    return HostInfo.CLOCK_ID;
  }

  public boolean isEnabled() {
    return !config.isOff();
  }

  /** The calling thread's recorder. From now on, the thread's annotations go to this rank. */
  public ThreadRecorder attach(ThreadRole role, String name) {
    ThreadRecorder thread = threads.attach(this, role, name);
    Sessions.bind(thread);
    return thread;
  }

  public RecordedGraph defineGraph(String name) {
    return names.graph(name);
  }

  /** One ping-pong with rank 0. */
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

  /** Seals the rank's files. Threads that still record afterwards do no harm. */
  public void close() {
    if (closed.getAndSet(true)) {
      return;
    }
    claim.settleAlone();
    schedule.close();
    if (gcPauses != null) {
      gcPauses.close();
    }
    recording.stop();
    if (wantsEvents()) {
      saveMetadata();
      definitions.setup("clock_read_ns", Long.toString(HostInfo.clockReadNs()));
      drainer.close();
    }
    RunId placed = run;
    if (placed != null && rank.rank() == 0) {
      RunLock.markFinished(Path.of(placed.directory()), placed.id());
    }
    Sessions.unregister(this);
  }

  /** Called on rank 0 once every rank has closed. Says on stderr where the trace is. */
  public void mergeRun() {
    TraceOptions trace = config.trace();
    RunId placed = run;
    if (trace != null && placed != null && !claim.isDiscarded()) {
      RunDirectory.finish(Path.of(placed.directory()), placed.id(), !trace.mergeLater());
    }
  }

  /** The rank's hold on the trace's directory, which it takes only once the program is at work. */
  public DirectoryClaim claim() {
    return claim;
  }

  public ProfileConfig config() {
    return config;
  }

  public RankInfo rank() {
    return rank;
  }

  /** The run's directory, if a trace is written. */
  public Optional<Path> directory() {
    return Optional.ofNullable(run)
        .filter(id -> !id.directory().isEmpty() && !claim.isDiscarded())
        .map(id -> Path.of(id.directory()));
  }

  public BackgroundTimer schedule() {
    return schedule;
  }

  public boolean isOn() {
    return recording.on;
  }

  public void setOn(boolean on) {
    recording.set(on);
    long forNs = on ? forNsOnceOn.getAndSet(-1) : -1;
    if (forNs >= 0) {
      schedule.after(forNs, () -> setOn(false));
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

  public void laneSpan(String lane, RegionName region, long beginNs, long endNs) {
    claim.make();
    if (recording.on) {
      lanes.span(lane, region, beginNs, endNs);
    }
  }

  public void sample(String counter, String unit, double value) {
    if (recording.on && config.trace() != null) {
      int id = names.counter(counter, unit);
      samples.write(writer -> writer.sample(System.nanoTime(), id, value));
    }
  }

  /** Made at first use. */
  public synchronized RankServices services() {
    if (services == null) {
      services = new RankServices(this);
    }
    return services;
  }

  /** Takes over what the program said before it had a rank. */
  public void inherit(Recorder earlier) {
    earlier.metadata().forEach(this::metadata);
    services().registry().inherit(earlier.services().registry());
  }

  /** The rank's times so far, for {@code report}. */
  public ProfileTree profile() {
    drainer.turnstile.run(drainer::flush);
    return profile == null ? new ProfileTree() : profile.snapshot();
  }

  /** Gives the rank its place in a run, and so its files, if it has none yet. */
  public void place(RankInfo info, RunId id) {
    TraceOptions trace = config.trace();
    boolean hasFiles = run != null;
    rank = info;
    run = id;
    secrets.learnFrom(info.args());
    if (trace != null) {
      describe(info);
      if (!hasFiles) {
        journal.place(RankFiles.create(trace, info, id, definitions));
      }
    }
    claim.place(id);
  }

  private void describe(RankInfo info) {
    Instant now = Instant.now();
    long sinceStartNs = System.nanoTime() - startNs;
    long epochNs = now.getEpochSecond() * 1_000_000_000 + now.getNano() - sinceStartNs;
    definitions.rank(info.ranks(), info.workers(), clockId(), startNs, epochNs);
    HostInfo.describe(info, config, secrets, definitions);
  }

  public void begin() {
    config.metadata.forEach(this::metadata);
    threads.idleClock.start();
    TraceOptions trace = config.trace();
    if (wantsEvents()) {
      saveMetadata();
      drainer.start();
      recording.start(trace == null || (!trace.paused() && trace.afterNs() <= 0), startNs);
    }
    if (trace != null) {
      gcPauses = new GcPauses(this);
      gcPauses.start();
      if (trace.afterNs() > 0) {
        schedule.after(trace.afterNs(), () -> setOn(true));
      }
      if (trace.paused() && trace.afterNs() <= 0) {
        forNsOnceOn.set(trace.forNs());
      } else if (trace.forNs() >= 0) {
        long endNs = Math.max(0, trace.afterNs()) + trace.forNs();
        schedule.after(endNs, () -> setOn(false));
      }
    }
  }

  public boolean isClosed() {
    return closed.get();
  }

  public @Nullable RunId run() {
    return run;
  }

  public boolean wantsEvents() {
    return config.trace() != null || config.report() != null;
  }

  boolean wantsDetail() {
    TraceOptions trace = config.trace();
    return trace != null && trace.detail();
  }

  public SharedStream sharedStream(ThreadRole role, String name) {
    return new SharedStream(drainer, role, name, startNs);
  }

  public void warnOnce(String warning) {
    synchronized (warnings) {
      if (isClosed() || warnings.size() == MAX_WARNINGS || !warnings.add(warning)) {
        return;
      }
    }
    Console.say(rank.ranks() > 1 ? "rank " + rank.rank() + ": " + warning : warning);
    note(NoteKind.WARNING, warning);
  }

  /** Done by the drainer, so that a value which changes in a loop is not written each time. */
  private void saveMetadata() {
    synchronized (metadata) {
      unsavedMetadata.forEach(key -> definitions.metadata(key, metadata.getOrDefault(key, "")));
      unsavedMetadata.clear();
    }
  }
}
