package dev.tasklight.analysis.internal.compare;

import dev.tasklight.analysis.internal.model.Epochs;
import dev.tasklight.analysis.internal.model.IdleCause;
import dev.tasklight.analysis.internal.model.Messages;
import dev.tasklight.analysis.internal.model.Report;
import dev.tasklight.analysis.internal.model.TemplateStats;
import dev.tasklight.analysis.internal.model.Wording;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;

/** The times and settings of one run that {@code diff} compares, drawn from its report. */
public final class RunFigures {
  /**
   * Something whose time is compared.
   *
   * @param isMessageCost whether it is worker time that went to messages or to waiting for them
   */
  record Item(Diff.Kind kind, String name, boolean isMessageCost) {}

  static final Item WALL = new Item(Diff.Kind.WALL, "", false);

  static final Item NO_CORE = new Item(Diff.Kind.OVERHEAD, "no core", false);
  private static final Item RUNTIME = new Item(Diff.Kind.OVERHEAD, "runtime", false);
  private static final Item COMM = new Item(Diff.Kind.OVERHEAD, "comm", true);

  /** The part of each item in which workers waited for a core. Empty if it was not measured. */
  private final Map<Item, Long> coreWaits = new LinkedHashMap<>();

  private final Map<Item, Long> times = new LinkedHashMap<>();
  private final Map<String, String> setup = new TreeMap<>();
  private final Epochs epochs;
  private final long workers;
  private final boolean finished;

  public RunFigures(Report report) {
    workers = Math.max(1, report.workers());
    epochs = report.epochs();
    finished = report.finished();
    times.put(WALL, report.wallNs());
    report.templates().forEach(each -> add(Diff.Kind.TEMPLATE, each.label(), each.totalNs()));
    report.regions().stream()
        .filter(region -> !region.template())
        .forEach(region -> add(Diff.Kind.REGION, region.path(), region.exclusiveNs()));
    for (Messages.EdgeTraffic edge : report.messages().edges()) {
      add(Diff.Kind.EDGE, edge.edge(), edge.latency().totalNs());
    }
    times.put(RUNTIME, report.workerTime().runtimeNs());
    times.put(COMM, report.workerTime().commNs());
    addCoreWaits(report);
    add(Diff.Kind.OVERHEAD, "gc", report.gc().workerNs());
    for (IdleCause idle : report.idleCauses()) {
      String name =
          Wording.word(idle.cause())
              + (idle.template() == null ? "" : " (" + idle.template() + ")");
      Item item = new Item(Diff.Kind.IDLE, name, idle.cause() == IdleCause.Cause.MESSAGE);
      times.merge(item, idle.ns(), Long::sum);
    }
    setup.put("outcome", finished ? "finished" : "failed, stuck or cut off");
    setup.put("ranks", Integer.toString(report.ranks()));
    setup.putAll(report.setup());
    report.metadata().forEach((name, value) -> setup.put("metadata " + name, value));
  }

  private RunFigures(RunFigures other) {
    times.putAll(other.times);
    setup.putAll(other.setup);
    epochs = other.epochs;
    workers = other.workers;
    finished = other.finished;
  }

  private void addCoreWaits(Report report) {
    Long betweenNs = report.starvedBetweenNs();
    if (betweenNs == null) {
      return;
    }
    for (TemplateStats template : report.templates()) {
      coreWaits.put(
          new Item(Diff.Kind.TEMPLATE, template.label(), false),
          Objects.requireNonNullElse(template.starvedNs(), 0L));
    }
    // The trace has one figure for both, so each gets the same part.
    double part = Math.min(1, (double) betweenNs / Math.max(1, timeNs(RUNTIME) + timeNs(COMM)));
    coreWaits.put(RUNTIME, Math.round(part * timeNs(RUNTIME)));
    coreWaits.put(COMM, Math.round(part * timeNs(COMM)));
  }

  boolean hasCoreWaits() {
    return !coreWaits.isEmpty();
  }

  /** The same run, with the waits for a core taken out of their items and listed as one. */
  RunFigures withCoreWaitsApart() {
    RunFigures apart = new RunFigures(this);
    coreWaits.forEach(
        (item, ns) -> {
          apart.times.merge(item, -ns, Long::sum);
          apart.times.merge(NO_CORE, ns, Long::sum);
        });
    return apart;
  }

  /** Whether the job ran to its end. If it did not, its time says nothing of its speed. */
  public boolean isFinished() {
    return finished;
  }

  private void add(Diff.Kind kind, String name, long ns) {
    times.merge(new Item(kind, name, false), ns, Long::sum);
  }

  Set<Item> items() {
    return times.keySet();
  }

  long timeNs(Item item) {
    return times.getOrDefault(item, 0L);
  }

  Map<String, String> setup() {
    return setup;
  }

  long workers() {
    return workers;
  }

  Epochs epochs() {
    return epochs;
  }
}
