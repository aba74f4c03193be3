package dev.tasklight.profile.internal.services;

import dev.tasklight.profile.internal.config.CounterOptions;
import dev.tasklight.profile.internal.config.ProfileException;
import dev.tasklight.profile.internal.config.ReportOptions;
import dev.tasklight.profile.internal.control.CounterType;
import dev.tasklight.profile.internal.control.RankStatus;
import dev.tasklight.profile.internal.record.Recorder;
import dev.tasklight.profile.internal.services.counters.CounterPrinter;
import dev.tasklight.profile.internal.services.counters.CounterRegistry;
import dev.tasklight.profile.internal.services.counters.CounterServer;
import dev.tasklight.profile.internal.services.peers.Peers;
import dev.tasklight.profile.internal.services.peers.Request;
import dev.tasklight.trace.internal.format.FieldReader;
import dev.tasklight.trace.internal.format.FieldWriter;
import dev.tasklight.trace.internal.support.Log;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What a rank's profiler does besides recording: counters, the report, steering and the gather.
 * Every rank answers; rank 0 also does what the profile string asks for on behalf of all.
 */
public final class RankServices {
  private final Recorder recorder;
  private final @Nullable LiveProfile profile;
  private final CounterRegistry registry = new CounterRegistry();
  private final CounterServer counterServer;
  private final Peers peers;
  private volatile @Nullable CounterPrinter printer;
  private final List<Runnable> finishers = new ArrayList<>();

  /** {@code profile} is null unless a report is wanted. */
  public RankServices(Recorder recorder, @Nullable LiveProfile profile) {
    this.profile = profile;
    this.recorder = recorder;
    counterServer = new CounterServer(recorder, registry);
    peers = new Peers(recorder, this::answer);
    registry.addProvider(new BuiltInCounters(recorder));
  }

  public CounterRegistry registry() {
    return registry;
  }

  public Peers peers() {
    return peers;
  }

  public void reinitActive(boolean reset) {
    if (recorder.config().counters() != null) {
      peers.ask(0, Request.REINIT_ACTIVE, new FieldWriter().flag(reset));
    }
  }

  /**
   * Called once every rank can answer. Those of a stand-in that a rank took over may be running
   * already.
   */
  public synchronized void start() {
    recorder.claim().follow(recorder.timer());
    if (peers.rank() != 0 || !finishers.isEmpty()) {
      return;
    }
    Optional<Path> directory = recorder.claim().directory();
    if (directory.isPresent()) {
      ControlServer control = new ControlServer(directory.get(), peers, () -> reinitActive(false));
      control.start(recorder.timer());
      finishers.add(control::finish);
    }
    if (recorder.wantsEvents()) {
      finishers.add(() -> new UnusedFilters(recorder).warn(peers));
    }
    ReportOptions report = recorder.config().report();
    if (report != null) {
      ReportWriter writer = new ReportWriter(recorder, peers, report);
      writer.start();
      finishers.add(writer::finish);
    }
    CounterOptions counters = recorder.config().counters();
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

  /** On rank 0, once every rank has closed its recorder, but can still answer. */
  public void gatherAnd(Runnable merge) {
    recorder
        .claim()
        .directory()
        .ifPresent(
            directory -> orSayWhyNot(() -> new TraceGather(directory, peers).gatherAnd(merge)));
  }

  private void writeProfile(FieldWriter out) {
    if (profile != null) {
      recorder.flush();
      profile.writeTo(out);
    }
  }

  private RankStatus status() {
    registry.refresh();
    return new RankStatus(
        recorder.isOn(),
        recorder.rank().workers(),
        registry.total(CounterType.UPTIME),
        registry.total(CounterType.EXECUTED),
        registry.total(CounterType.IDLE_TIME),
        registry.total(CounterType.MESSAGES_SENT),
        registry.total(CounterType.BYTES_SENT),
        registry.total(CounterType.BYTES_RECEIVED),
        registry.total(CounterType.READY),
        registry.total(CounterType.WAITING),
        registry.total(CounterType.HEAP));
  }

  /** The profiler's failure must not become the program's. */
  private static void orSayWhyNot(Runnable step) {
    try {
      step.run();
    } catch (IllegalStateException e) {
      Log.warn("the profile is incomplete: " + ProfileException.reason(e));
    }
  }

  private void answer(Request request, FieldReader in, FieldWriter out) throws IOException {
    switch (request) {
      case FIND_COUNTERS -> counterServer.find(in, out);
      case READ_COUNTERS -> counterServer.read(in, out);
      case REINIT_COUNTERS -> counterServer.reinit(in);
      case REINIT_ACTIVE ->
          Optional.ofNullable(printer).ifPresent(active -> active.reinit(in.flag()));
      case PROFILE -> writeProfile(out);
      case USED_FILTERS -> new UnusedFilters(recorder).answer(out);
      case ON, OFF -> recorder.setOn(request == Request.ON);
      case STATUS -> out.text(status().line());
      case LIST_FILES, READ_FILE, REMOVE_FILES ->
          new TraceGather(recorder.claim().directory().orElseThrow(), peers)
              .answer(request, in, out);
    }
  }
}
