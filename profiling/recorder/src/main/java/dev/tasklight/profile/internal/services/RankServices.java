package dev.tasklight.profile.internal.services;

import dev.tasklight.profile.internal.Console;
import dev.tasklight.profile.internal.config.ProfileException;
import dev.tasklight.profile.internal.record.Recorder;

import dev.tasklight.profile.CounterSet;
import dev.tasklight.profile.RankProfiler;
import dev.tasklight.profile.internal.config.CounterOptions;
import dev.tasklight.profile.internal.config.ReportOptions;
import dev.tasklight.profile.internal.services.counters.CounterPrinter;
import dev.tasklight.profile.internal.services.counters.CounterRegistry;
import dev.tasklight.profile.internal.services.counters.CounterServer;
import dev.tasklight.profile.internal.services.counters.DistributedCounterSet;
import dev.tasklight.profile.internal.services.peers.Peers;
import dev.tasklight.profile.internal.control.RankStatus;
import dev.tasklight.profile.internal.services.peers.Request;
import dev.tasklight.trace.ThreadRole;
import dev.tasklight.trace.internal.format.FieldReader;
import dev.tasklight.trace.internal.format.FieldWriter;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What a rank's profiler does besides recording: counters, the report, steering and the gather.
 * Every rank answers; rank 0 also does what the profile string asks for on behalf of all.
 */
public final class RankServices implements RankProfiler {
  private final Recorder recorder;
  private final CounterRegistry registry = new CounterRegistry();
  private final Peers peers;
  private volatile @Nullable CounterPrinter printer;
  private final List<Runnable> finishers = new ArrayList<>();

  public RankServices(Recorder recorder) {
    this.recorder = recorder;
    peers = new Peers(recorder, this::answer);
    registry.addProvider(new BuiltInCounters(recorder));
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
  public void bindThread() {
    recorder.attach(ThreadRole.USER, Thread.currentThread().getName());
  }

  public CounterRegistry registry() {
    return registry;
  }

  public Peers peers() {
    return peers;
  }

  public CounterSet counters(String... patterns) {
    return DistributedCounterSet.select(peers, recorder.schedule(), patterns);
  }

  public void reinitActive(boolean reset) {
    if (recorder.config.counters() != null) {
      peers.ask(0, Request.REINIT_ACTIVE, new FieldWriter().flag(reset));
    }
  }

  /** Called once every rank can answer. An adopted recorder's services may be running already. */
  public synchronized void start() {
    recorder.claim().follow(recorder.schedule());
    if (peers.rank() != 0 || !finishers.isEmpty()) {
      return;
    }
    recorder
        .directory()
        .ifPresent(
            directory -> {
              ControlServer control =
                  new ControlServer(directory, peers, () -> reinitActive(false));
              control.start(recorder.schedule());
              finishers.add(control::finish);
            });
    if (recorder.wantsEvents()) {
      finishers.add(() -> new UnusedFilters(recorder).warn(peers));
    }
    ReportOptions report = recorder.config.report();
    if (report != null) {
      ReportWriter writer = new ReportWriter(recorder, peers, report);
      writer.start();
      finishers.add(writer::finish);
    }
    CounterOptions counters = recorder.config.counters();
    if (counters != null) {
      CounterPrinter started = new CounterPrinter(recorder, peers, counters);
      started.start();
      finishers.add(started::finish);
      printer = started;
    }
  }

  /** Prints what is due at exit. The other ranks must still be able to answer. */
  public synchronized void finish() {
    finishers.forEach(RankServices::orSayWhyNot);
    finishers.clear();
  }

  /**
   * For a process that is exiting: copies what is only in the rings to the run's directory, which
   * may outlast them. A program that never got to work leaves no files.
   */
  public void saveOpenChunks() {
    recorder.claim().settleAlone();
    recorder.drainer.flush();
  }

  /** On rank 0, once every rank has closed its recorder, but can still answer. */
  public void gatherAndMerge() {
    recorder
        .directory()
        .ifPresent(
            directory ->
                orSayWhyNot(() -> new TraceGather(directory, peers).gatherAnd(recorder::mergeRun)));
  }

  /** The profiler's failure must not become the program's. */
  private static void orSayWhyNot(Runnable step) {
    try {
      step.run();
    } catch (IllegalStateException e) {
      Console.say("the profile is incomplete: " + ProfileException.reason(e));
    }
  }

  private void answer(Request request, FieldReader in, FieldWriter out) throws IOException {
    switch (request) {
      case FIND_COUNTERS -> new CounterServer(recorder, registry).find(in, out);
      case READ_COUNTERS -> new CounterServer(recorder, registry).read(in, out);
      case REINIT_COUNTERS -> new CounterServer(recorder, registry).reinit(in);
      case REINIT_ACTIVE ->
          Optional.ofNullable(printer).ifPresent(active -> active.reinit(in.flag()));
      case PROFILE -> recorder.profile().writeTo(out);
      case USED_FILTERS -> new UnusedFilters(recorder).answer(out);
      case ON -> on();
      case OFF -> off();
      case STATUS -> out.text(RankStatus.lineOf(recorder, registry));
      case LIST_FILES, READ_FILE, REMOVE_FILES ->
          new TraceGather(recorder.directory().orElseThrow(), peers).answer(request, in, out);
    }
  }
}
