package dev.tasklight.analysis.internal.render;

import dev.tasklight.analysis.internal.model.Balance;
import dev.tasklight.analysis.internal.model.CriticalPath;
import dev.tasklight.analysis.internal.model.Distribution;
import dev.tasklight.analysis.internal.model.Finding;
import dev.tasklight.analysis.internal.model.IdleCause;
import dev.tasklight.analysis.internal.model.LongestPath;
import dev.tasklight.analysis.internal.model.Remarks;
import dev.tasklight.analysis.internal.model.Report;
import dev.tasklight.analysis.internal.model.TaskRef;
import dev.tasklight.analysis.internal.model.TemplateStats;
import dev.tasklight.analysis.internal.model.Wording;
import dev.tasklight.analysis.internal.model.WorkerTime;
import dev.tasklight.trace.internal.support.TextTable;
import dev.tasklight.trace.internal.support.Units;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.LongFunction;
import java.util.stream.Collectors;

/** A {@link Report} for a terminal. Sections with nothing to say are left out. */
public final class ReportText {
  private static final int USUAL_ROWS = 10;

  private final Report report;
  private final int rows;
  private final Text text = new Text();

  private ReportText(Report report, int rows) {
    this.report = report;
    this.rows = rows;
  }

  /** Unless {@code all} is set, long tables show only their first rows. */
  public static String render(Report report, boolean all) {
    ReportText page = new ReportText(report, all ? Integer.MAX_VALUE : USUAL_ROWS);
    page.summary();
    FailureText.append(page.text, report, page.rows);
    if (report.tasks().count() > 0 || !report.findings().isEmpty()) {
      page.findings();
    }
    if (report.tasks().count() > 0) {
      WiringText.append(page.text, report.wiring(), page.rows);
      page.workerTime();
      page.idleCauses();
      page.templates();
      page.longestChain();
      page.criticalPath();
    }
    MeasurementsText.append(page.text, report, page.rows);
    MessagesText.append(page.text, report.messages(), page.rows);
    AnnotationsText.append(page.text, report, page.rows);
    return page.text.toString();
  }

  private void summary() {
    String program =
        (report.setup().getOrDefault("program", "") + " " + report.setup().getOrDefault("args", ""))
            .strip();
    String transport = report.setup().getOrDefault("transport", "");
    text.heading(program.isEmpty() ? "Run" : Wording.shortened(program, 200));
    text.line(
        String.format(
            "%s on %s with %s%s: %s, %s, %s",
            Units.time(report.wallNs()),
            Units.count(report.ranks(), "rank"),
            Units.count(report.workers(), "worker"),
            report.ranks() > 1 && !transport.isEmpty() ? " over " + transport : "",
            Units.count(report.tasks().count(), "task"),
            Units.count(report.tasks().dependencies(), "dependency"),
            Units.count(report.messages().sent(), "message")));
    if (!report.metadata().isEmpty()) {
      text.line(Wording.pairs(report.metadata()));
    }
    report.caveats().forEach(caveat -> text.item("!", caveat));
  }

  private void findings() {
    text.heading("Findings");
    int number = 0;
    for (Finding finding : report.findings()) {
      String label = ++number + ".";
      long percent = Math.round(100 * finding.share());
      String bound = finding.kind().costsAtLeastItsShare() ? "at least " : "about ";
      String cost =
          finding.kind() == Finding.Kind.BACKLOG
              ? ""
              : " This costs " + bound + percent + "% of the run.";
      text.item(label, finding.text() + cost);
      text.item(" ".repeat(label.length()), finding.evidence());
      text.item(" ".repeat(label.length()), finding.advice());
    }
    Remarks.on(report).findings().forEach(text::line);
  }

  private void workerTime() {
    String unrecorded = report.workerTime().unrecordedNs() > 0 ? "unrecorded" : "";
    TextTable table = new TextTable("<", "tasks", "task", "runtime", "comm", "idle", unrecorded);
    table.row(shares("all", report.tasks().count(), report.workerTime()));
    Balance balance = report.balance();
    if (report.workers() > rows && report.ranks() > 1) {
      Text.rows(
          table,
          balance.ranks(),
          rows,
          rank -> shares("rank " + rank.rank(), rank.tasks(), rank.time()));
    } else if (report.workers() > 1) {
      Text.rows(
          table,
          balance.workers(),
          rows,
          worker ->
              shares("rank " + worker.rank() + " " + worker.name(), worker.tasks(), worker.time()));
    }
    text.heading("Worker time: " + Units.time(report.workerTime().totalNs())).table(table);
    if (report.ranks() > 1) {
      text.line(
          String.format(
              "Load balance %s: the mean task time over that of the busiest rank, %s.",
              Units.percent(balance.ratio(), 1), balance.busiest().rank()));
    }
    if (report.gc().pauses() > 0) {
      text.line(
          String.format(
              "Garbage collection: %s, %s in all, the longest %s.",
              Units.count(report.gc().pauses(), "pause"),
              Units.time(report.gc().totalNs()),
              Units.time(report.gc().longestNs())));
    }
  }

  private List<String> shares(String name, long tasks, WorkerTime time) {
    LongFunction<String> share = ns -> Units.percent(ns, time.totalNs());
    return List.of(
        name,
        Units.count(tasks),
        share.apply(time.taskNs()),
        share.apply(time.runtimeNs()),
        share.apply(time.commNs()),
        share.apply(time.idleNs()),
        report.workerTime().unrecordedNs() > 0 ? share.apply(time.unrecordedNs()) : "");
  }

  private void idleCauses() {
    long totalNs = report.workerTime().totalNs();
    if (report.workerTime().idleNs() > 0) {
      Function<IdleCause, List<String>> cells =
          idle ->
              List.of(Units.time(idle.ns()), Units.percent(idle.ns(), totalNs), idle.describe());
      text.heading("Why workers were idle");
      text.table(
          new TextTable("", "", "<"), report.idleCauses(), rows == USUAL_ROWS ? 6 : rows, cells);
      Remarks.on(report).idleCauses().forEach(text::line);
    }
  }

  private void templates() {
    TextTable table =
        new TextTable("<", "tasks", "total", "share", "median", "p90", "p99", "max", "delay");
    Text.rows(
        table,
        report.templates(),
        rows,
        template -> {
          Distribution time = template.duration();
          return List.of(
              template.label(),
              Units.count(template.count()),
              Units.time(template.totalNs()),
              Units.percent(template.totalNs(), report.tasks().totalNs()),
              time.show(time.p50Ns()),
              time.show(time.p90Ns()),
              time.show(time.p99Ns()),
              time.show(time.maxNs()),
              template.delay().show(template.delay().p50Ns()));
        });
    text.heading("Templates (delay is the median from ready to start)").table(table);
    record Outlier(TaskRef task, double times) {}
    boolean all = rows != USUAL_ROWS;
    List<Outlier> outliers = new ArrayList<>();
    for (TemplateStats template : report.templates()) {
      for (TaskRef task : template.outliers()) {
        // Short of the full list, only those that could matter to the run.
        if (all || task.durationNs() * 100 >= report.wallNs()) {
          double times = (double) task.durationNs() / Math.max(1, template.duration().p50Ns());
          outliers.add(new Outlier(task, times));
        }
      }
    }
    outliers.sort((a, b) -> Long.compare(b.task().durationNs(), a.task().durationNs()));
    for (Outlier outlier : all ? outliers : outliers.subList(0, Math.min(3, outliers.size()))) {
      String took = outlier.task().describe() + " took " + Units.time(outlier.task().durationNs());
      String times = Units.count(Math.round(outlier.times()));
      text.item("Outlier:", took + ", " + times + " times the median.");
    }
  }

  private void longestChain() {
    LongestPath span = report.span();
    String meaning =
        span.mostlyWaits()
            ? "mostly in asynchronous waits, which need no worker"
            : String.format(
                "so %sthe graph can keep %s workers busy",
                span.complete() ? "" : "as far as the trace shows, ",
                Units.digits(span.parallelism()));
    text.heading(
        String.format(
            "Longest chain: %s%s, %s",
            span.complete() ? "" : "at least ", Units.time(span.lengthNs()), meaning));
    if (span.taskCount() <= Math.min(rows, span.tasks().size())) {
      TextTable table = new TextTable("", "<");
      span.tasks()
          .forEach(task -> table.row(List.of(Units.time(task.durationNs()), task.describe())));
      if (span.awaitNs() > 0) {
        table.row(
            List.of(
                Units.time(span.awaitNs()),
                Units.count(span.awaitingTasks(), "asynchronous wait")));
      }
      text.table(table);
    } else {
      Map<String, Long> parts = new LinkedHashMap<>();
      if (span.awaitNs() > 0) {
        parts.put("asynchronous waits", span.awaitNs());
      }
      span.byTemplate().forEach((label, ns) -> parts.merge(label, ns, Long::sum));
      text.line("It has " + Units.count(span.taskCount(), "task") + ": " + parts(parts));
    }
  }

  private void criticalPath() {
    CriticalPath path = report.criticalPath();
    Map<String, Long> parts = new LinkedHashMap<>();
    parts.put("compute", path.computeNs());
    parts.put("asynchronous waits", path.awaitNs());
    parts.put("routing", path.routingNs());
    parts.put("queueing", path.queueNs() - path.routingNs());
    parts.put("transfer", path.transferNs());
    parts.put("seeding and fences", path.seedingNs());
    parts.put("gates", path.gateNs());
    parts.values().removeIf(ns -> ns == 0);
    String extent = path.complete() ? "" : ", as far as it was recorded";
    text.heading("Critical path: " + Units.time(path.lengthNs()) + extent).line(parts(parts));
    if (path.byTemplate().size() > 1) {
      text.line("Its compute: " + parts(path.byTemplate()));
    }
  }

  private static String parts(Map<String, Long> times) {
    long totalNs = times.values().stream().mapToLong(ns -> ns).sum();
    return times.entrySet().stream()
        .limit(5)
        .map(part -> part.getKey() + " " + Units.percent(part.getValue(), totalNs))
        .collect(Collectors.joining(", ", "", times.size() > 5 ? ", ..." : ""));
  }
}
