package dev.tasklight.profile.internal.measure;

import dev.tasklight.trace.Measurement;
import dev.tasklight.trace.internal.format.EventWriter;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/** Makes the meters of a rank's threads, and writes the rank's sums and levels. Thread-safe. */
public final class RankMeter {
  // A short run needs its figures often, and a long one should not fill its trace with them.
  private static final long SHORTEST_PERIOD_NS = 20_000_000;
  private static final long LONGEST_PERIOD_NS = 100_000_000;
  private static final int PERIODS_PER_UPTIME = 50;
  private static final int REST_PER_CENSUS = 50;

  /** Fences that follow each other faster than this share their sums. */
  private static final long FENCE_PERIOD_NS = 1_000_000;

  private final Consumer<Consumer<EventWriter>> stream;
  private final BooleanSupplier isRecording;
  private final ToIntFunction<String> names;
  private final Sums sums;
  private final List<WorkerMeter> workers = new CopyOnWriteArrayList<>();
  private final Map<String, Long> collectives = new HashMap<>();
  private final long startNs = System.nanoTime();
  private final List<Supplier<List<TemplateBacklog>>> censuses = new CopyOnWriteArrayList<>();
  private Set<Integer> templatesWithBacklog = Set.of();
  private long dueNs = startNs;
  private long censusDueNs = startNs;
  private long lastCensusCostNs;
  private volatile long fenceDueNs = startNs;
  private boolean closed;

  /**
   * Makes a meter that is not yet started.
   *
   * @param stream runs an action with the writer of the rank's stream of measurements
   * @param names gives the id of a name
   */
  public RankMeter(
      Consumer<Consumer<EventWriter>> stream,
      ToIntFunction<String> names,
      BooleanSupplier isRecording) {
    this.stream = stream;
    this.isRecording = isRecording;
    this.names = names;
    sums = new Sums(names);
  }

  /** What every trace of this JVM measures. */
  public static Set<Measurement.Kind> kinds() {
    Set<Measurement.Kind> kinds = EnumSet.complementOf(EnumSet.of(Measurement.Kind.STACKS));
    if (!RunQueueClock.isAvailable()) {
      kinds.remove(Measurement.Kind.CORE_WAIT);
    }
    return kinds;
  }

  public void start() {
    Ticker.add(this);
  }

  public ThreadMeter newThread(EventWriter writer) {
    return new ThreadMeter(sums.changes, writer);
  }

  /** Called on the worker's own thread. */
  public WorkerMeter newWorker(EventWriter writer) {
    WorkerMeter worker = new WorkerMeter(sums.changes, writer);
    workers.add(worker);
    return worker;
  }

  /** Adds something that counts tasks of the rank. It is called on the ticker's thread. */
  public void watchBacklog(Supplier<List<TemplateBacklog>> census) {
    censuses.add(census);
  }

  public void unwatchBacklog(Supplier<List<TemplateBacklog>> census) {
    censuses.remove(census);
  }

  /** Writes the levels on the calling thread, without waiting for a tick. */
  public void measureBacklog() {
    writeLevels(ProcessMeter.read(), backlogs());
  }

  /** Counts a collective call, and returns how many of its name came before. */
  public long countCollective(String call) {
    synchronized (collectives) {
      return collectives.merge(call, 1L, Long::sum) - 1;
    }
  }

  /** Writes the sums, so that they fall into the epoch whose work they are. */
  public void atFenceEnd() {
    long nowNs = System.nanoTime();
    if (nowNs - fenceDueNs >= 0) {
      fenceDueNs = nowNs + FENCE_PERIOD_NS;
      writeSums();
    }
  }

  public synchronized void close() {
    Ticker.remove(this);
    writeSums();
    closed = true;
    censuses.clear();
    workers.forEach(worker -> worker.clocks.runQueue.close());
  }

  void tick() {
    long nowNs = System.nanoTime();
    lookAtWorkers();
    if (nowNs - dueNs >= 0) {
      long periodNs = (nowNs - startNs) / PERIODS_PER_UPTIME;
      dueNs = nowNs + Math.max(SHORTEST_PERIOD_NS, Math.min(LONGEST_PERIOD_NS, periodNs));
      if (isRecording.getAsBoolean()) {
        // Read before the lock is taken, so that no fence waits for them.
        writeLevels(ProcessMeter.read(), nowNs - censusDueNs >= 0 ? census() : null);
      }
      writeSums(true);
    }
  }

  void addWorkerIdsTo(Set<String> ids) {
    for (WorkerMeter worker : workers) {
      ids.add(worker.threadId);
    }
  }

  /** Returns false if this rank is not recording, so that another rank of the JVM has to. */
  synchronized boolean write(List<Measurement.OtherThreads> used) {
    if (closed || !isRecording.getAsBoolean()) {
      return false;
    }
    for (Measurement.OtherThreads each : used) {
      int name = names.applyAsInt(each.name());
      stream.accept(
          out -> out.otherThreads(System.nanoTime(), name, each.cpuNs(), each.periodNs()));
    }
    return true;
  }

  /** Counting millions of tasks takes a while, so the next count then comes later. */
  private List<TemplateBacklog> census() {
    long beforeNs = Jvm.THREADS.getCurrentThreadCpuTime();
    List<TemplateBacklog> held = backlogs();
    long costNs = Jvm.THREADS.getCurrentThreadCpuTime() - beforeNs;
    // One costly count, as when classes are loaded, is no reason to slow down.
    censusDueNs = System.nanoTime() + REST_PER_CENSUS * Math.min(costNs, lastCensusCostNs);
    lastCensusCostNs = costNs;
    return held;
  }

  private List<TemplateBacklog> backlogs() {
    List<TemplateBacklog> all = new ArrayList<>();
    for (Supplier<List<TemplateBacklog>> census : censuses) {
      all.addAll(census.get());
    }
    return all;
  }

  private synchronized void lookAtWorkers() {
    for (WorkerMeter worker : workers) {
      int template = worker.running;
      if (template != WorkerMeter.NO_TASK) {
        sums.waitsOf(template).lookAt(worker.thread);
      }
    }
  }

  private void writeSums() {
    try {
      writeSums(false);
    } catch (OutOfMemoryError programFilledTheHeap) {
      // The caller is the program's thread, which has the real failure to report.
    }
  }

  private synchronized void writeSums(boolean forgetsIdle) {
    if (!closed && !sums.isEmpty()) {
      stream.accept(out -> sums.write(out, System.nanoTime(), forgetsIdle));
    }
  }

  private synchronized void writeLevels(
      Measurement.ProcessUse use, @Nullable List<TemplateBacklog> held) {
    if (!closed) {
      stream.accept(out -> writeLevels(out, use, held));
    }
  }

  private void writeLevels(
      EventWriter out, Measurement.ProcessUse use, @Nullable List<TemplateBacklog> held) {
    long nowNs = System.nanoTime();
    out.process(nowNs, use);
    if (held == null) {
      return;
    }
    Set<Integer> templates = new HashSet<>();
    for (TemplateBacklog each : held) {
      templates.add(each.template());
      out.backlog(nowNs, each.template(), each.ready(), each.waiting(), each.bytes(), each.input());
    }
    for (int template : templatesWithBacklog) {
      if (!templates.contains(template)) {
        out.backlog(nowNs, template, 0, 0, 0, -1);
      }
    }
    templatesWithBacklog = templates;
  }
}
