package dev.tasklight.analysis.internal.compare;

import dev.tasklight.analysis.internal.model.Epochs;
import dev.tasklight.analysis.internal.model.IdleCause;
import dev.tasklight.analysis.internal.model.Messages;
import dev.tasklight.analysis.internal.model.Report;
import dev.tasklight.analysis.internal.model.Wording;
import java.util.LinkedHashMap;
import java.util.Map;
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
    add(Diff.Kind.OVERHEAD, "runtime", report.workerTime().runtimeNs());
    times.put(new Item(Diff.Kind.OVERHEAD, "comm", true), report.workerTime().commNs());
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
