package dev.tasklight.profile.internal.lifecycle;

import dev.tasklight.profile.CounterSet;
import dev.tasklight.profile.RankProfiler;
import dev.tasklight.profile.internal.config.ProfileConfig;
import dev.tasklight.profile.internal.config.ProfileException;
import dev.tasklight.profile.internal.config.TraceOptions;
import dev.tasklight.profile.internal.control.CounterType;
import dev.tasklight.profile.internal.control.Courier;
import dev.tasklight.profile.internal.record.Recorder;
import dev.tasklight.profile.internal.services.GcPauses;
import dev.tasklight.profile.internal.services.LiveProfile;
import dev.tasklight.profile.internal.services.RankServices;
import dev.tasklight.profile.internal.services.counters.CounterRegistry;
import dev.tasklight.profile.internal.services.counters.DistributedCounterSet;
import dev.tasklight.profile.internal.storage.RankInfo;
import dev.tasklight.profile.internal.storage.RunDirectory;
import dev.tasklight.profile.internal.storage.RunId;
import dev.tasklight.profile.internal.storage.RunLock;
import dev.tasklight.trace.ThreadRole;
import dev.tasklight.trace.internal.support.Launcher;
import dev.tasklight.trace.internal.support.Log;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.IntToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * One rank's profiler from its start to its end: a recorder, and the services around it.
 *
 * <pre>
 *              place                 close
 *   UNPLACED ---------> PLACED -------------------> CLOSED
 *      |                                              ^
 *      +----------------------------------------------+
 * </pre>
 *
 * <p>A rank's session is placed as it starts. Only the stand-in that {@link Sessions} makes for a
 * program with no rank stays unplaced for longer. A session whose profile is {@code off} goes
 * through the same states, and keeps only counters and metadata.
 */
public final class Session implements RankProfiler {
  private enum State {
    /** It belongs to no run yet, so whatever it records waits in memory. */
    UNPLACED,
    /** It knows its rank and its run, and has files if it writes a trace. */
    PLACED,
    /** Its files are sealed. Threads that still record do no harm. */
    CLOSED
  }

  private final ProfileConfig config;
  private final Recorder recorder;
  private final RankServices services;
  private final AtomicReference<State> state = new AtomicReference<>(State.UNPLACED);
  private volatile @Nullable RunId run;
  private @Nullable GcPauses gcPauses;

  /** Its trace begins at {@code startNs}. */
  Session(ProfileConfig config, long startNs) {
    this.config = config;
    LiveProfile profile = config.report() == null ? null : new LiveProfile();
    recorder = new Recorder(config, startNs, profile == null ? null : profile::accept);
    services = new RankServices(recorder, profile);
  }

  /** A session that records nothing and belongs to no rank. */
  public static Session disabled() {
    return new Session(ProfileConfig.OFF, System.nanoTime());
  }

  public Recorder recorder() {
    return recorder;
  }

  public RankServices services() {
    return services;
  }

  @Override
  public void on() {
    recorder.setOn(true);
  }

  @Override
  public void off() {
    recorder.setOn(false);
  }

  @Override
  public boolean isOn() {
    return recorder.isOn();
  }

  @Override
  public void metadata(String key, Object value) {
    recorder.metadata(key, String.valueOf(value));
  }

  @Override
  public void discardIfUnused() {
    recorder.claim().forgo();
  }

  @Override
  public void bindThread() {
    recorder.attach(ThreadRole.USER, Thread.currentThread().getName());
  }

  /** The counters that match any of the patterns, on any ranks. */
  public CounterSet counters(String... patterns) {
    return DistributedCounterSet.select(services.peers(), recorder.timer(), patterns);
  }

  /**
   * Lets this profiler ask those of the other ranks, and adds the runtime's counters to its own.
   */
  public void connect(Courier courier, Map<CounterType, IntToLongFunction> counts) {
    services.registry().addProvider(registry -> counts.forEach((t, of) -> offer(registry, t, of)));
    services.peers().connect(courier);
  }

  /** Takes what another rank's {@link Courier} sent. It never waits. */
  public void receive(int fromRank, byte[] bytes) {
    services.peers().receive(fromRank, bytes);
  }

  /** Starts steering and periodic printing, once every rank is connected. */
  public void startServices() {
    services.start();
  }

  /** Prints what is due at exit. The other ranks must still be able to answer. */
  public void finishServices() {
    services.finish();
  }

  /** Seals the rank's files. It goes on answering other ranks until {@link #disconnect}. */
  public void close() {
    if (state.getAndSet(State.CLOSED) == State.CLOSED) {
      return;
    }
    if (gcPauses != null) {
      gcPauses.close();
    }
    recorder.close();
    RunId placed = run;
    if (placed != null && config.trace() != null && recorder.rank().rank() == 0) {
      RunLock.markFinished(Path.of(placed.directory()), placed.id());
    }
    Sessions.remove(this);
  }

  /** On rank 0, once every rank has closed: fetches their files, merges them and says where. */
  public void gatherAndMerge() {
    services.gatherAnd(this::merge);
  }

  /** Stops asking and answering the other ranks. */
  public void disconnect() {
    services.peers().close();
  }

  /**
   * For a process that exits without closing: copies what is only in the rings to the run's
   * directory, which may outlast them. A program that never got to work leaves no files.
   */
  public void saveOpenChunks() {
    recorder.saveAtExit();
  }

  /** A stand-in that has files already keeps them when a rank takes it over. */
  void place(RankInfo rank, RunId id) {
    run = id;
    recorder.setRank(rank);
    if (state.compareAndSet(State.UNPLACED, State.PLACED)) {
      recorder.openFiles(id);
    }
  }

  void startRecording() {
    recorder.start();
    if (config.trace() != null) {
      gcPauses = new GcPauses(recorder);
      gcPauses.start();
    }
  }

  /** Makes a stand-in a run of its own, unless it has one. */
  void placeAlone() {
    if (state.get() == State.UNPLACED) {
      // The processes of a launcher know nothing of each other here, so each gets its own files.
      if (ThisProcess.isLaunched()) {
        config.separateOutputs("process-" + ProcessHandle.current().pid());
      }
      String job = Launcher.jobId(System.getenv());
      RankInfo rank =
          new RankInfo(0, 1, 0, "none", ThisProcess.programName(), job, ThisProcess.arguments());
      place(rank, RunId.reserve(config, rank));
      services.start();
    }
  }

  /** Ends a stand-in that no rank took over. What it recorded becomes a run of its own. */
  void finishAlone() {
    if (recorder.isEnabled() && placeAloneOrClose()) {
      recorder.claim().make();
      services.finish();
      close();
      merge();
    } else {
      close();
    }
  }

  boolean placeAloneOrClose() {
    try {
      placeAlone();
      return true;
    } catch (ProfileException e) {
      Log.warn(String.valueOf(e.getMessage()));
      close();
      return false;
    }
  }

  /** Takes over the metadata and the counters that the program gave before it had a rank. */
  void inherit(Session earlier) {
    earlier.recorder.metadata().forEach(recorder::metadata);
    services.registry().inherit(earlier.services.registry());
  }

  /** Whether this session records what a rank with that profile would. */
  boolean records(ProfileConfig other) {
    return recorder.isEnabled() && config.text().equals(other.text());
  }

  /** Null until it is placed. */
  @Nullable RunId run() {
    return run;
  }

  private void merge() {
    TraceOptions trace = config.trace();
    RunId placed = run;
    if (trace != null && placed != null && recorder.claim().directory().isPresent()) {
      RunDirectory.finish(Path.of(placed.directory()), placed.id(), !trace.mergeLater());
    }
  }

  /** {@code count} takes the number of a worker or a peer, if the type has such instances. */
  private void offer(CounterRegistry registry, CounterType type, IntToLongFunction count) {
    switch (type.instances) {
      case "" -> registry.offer(type, () -> count.applyAsLong(0));
      case "peer" -> registry.offerEach(type, "", recorder.rank().ranks(), count);
      default -> registry.offerEach(type, "", recorder.rank().workers(), count);
    }
  }
}
