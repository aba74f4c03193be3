package dev.tasklight.analysis.internal.render;

import dev.tasklight.analysis.internal.model.CounterStats;
import dev.tasklight.analysis.internal.model.Distribution;
import dev.tasklight.analysis.internal.model.Epochs;
import dev.tasklight.analysis.internal.model.RegionStats;
import dev.tasklight.analysis.internal.model.Report;
import dev.tasklight.analysis.internal.model.TemplateStats;
import dev.tasklight.trace.internal.support.TextTable;
import dev.tasklight.trace.internal.support.Units;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;

/**
 * The part of the text report on how the program divides itself: epochs, loops, regions, counters.
 */
final class AnnotationsText {
  private AnnotationsText() {}

  static void append(Text text, Report report, int rows) {
    if (report.epochs().duration().count() > 1) {
      epochs(text, report, rows);
    }
    if (!report.loops().isEmpty()) {
      loops(text, report, rows);
    }
    if (!report.regions().isEmpty()) {
      regions(text, report, Math.max(rows, 30));
    }
    if (!report.counters().isEmpty()) {
      counters(text, report, rows);
    }
  }

  private static void epochs(Text text, Report report, int rows) {
    Distribution time = report.epochs().duration();
    text.heading(
        String.format(
            "Epochs: %s, of %s to %s, median %s",
            Units.count(time.count()),
            Units.time(time.minNs()),
            Units.time(time.maxNs()),
            Units.time(time.p50Ns())));
    List<Epochs.Epoch> epochs = new ArrayList<>(report.epochs().list());
    boolean all = epochs.size() <= rows;
    if (!all) {
      epochs.sort(Comparator.comparingLong(Epochs.Epoch::ns).reversed());
    }
    text.table(
        new TextTable(all ? "<epoch" : "<longest", "at", "time", "tasks", "in tasks"),
        epochs,
        all ? rows : 3,
        epoch ->
            List.of(
                epoch.graph() + ":" + epoch.epoch(),
                Units.time(epoch.beginNs()),
                Units.time(epoch.ns()),
                Units.count(epoch.tasks()),
                Units.percent(epoch.taskNs(), epoch.ns() * report.workers())));
  }

  private static void loops(Text text, Report report, int rows) {
    text.heading("Loops");
    text.table(
        new TextTable("<", "iterations", "min", "median", "p90", "max", "slowest"),
        report.loops(),
        rows,
        loop ->
            List.of(
                loop.name(),
                Units.count(loop.duration().count()),
                Units.time(loop.duration().minNs()),
                Units.time(loop.duration().p50Ns()),
                Units.time(loop.duration().p90Ns()),
                Units.time(loop.duration().maxNs()),
                "#" + loop.slowestIteration()));
  }

  private static void regions(Text text, Report report, int rows) {
    boolean several = report.ranks() > 1;
    TextTable table =
        several
            ? new TextTable("<", "calls", "inclusive", "exclusive", "min/rank", "max/rank")
            : new TextTable("<", "calls", "inclusive", "exclusive", "", "");
    text.heading("Regions");
    text.table(
        table,
        report.regions(),
        rows,
        region ->
            List.of(
                "  ".repeat(region.depth()) + region.name(),
                Units.count(region.calls()),
                Units.time(region.inclusiveNs()),
                Units.time(region.exclusiveNs()),
                several ? Units.time(region.minRankNs()) : "",
                several ? Units.time(region.maxRankNs()) : ""));
  }

  private static void counters(Text text, Report report, int rows) {
    text.heading("Counters");
    List<List<String>> added = new ArrayList<>();
    for (CounterStats counter : report.counters()) {
      for (TemplateStats template : report.templates()) {
        addRate(added, counter, template.label(), template.counters(), template.totalNs());
      }
      for (RegionStats region : report.regions()) {
        addRate(added, counter, region.path(), region.counters(), region.inclusiveNs());
      }
    }
    text.table(new TextTable("<", "total", "per thread"), added, rows, row -> row);
    List<CounterStats> sampled =
        report.counters().stream().filter(counter -> counter.samples() > 0).toList();

    text.table(
        new TextTable("<", "samples", "min", "max", "last", "<unit"),
        sampled,
        rows,
        counter ->
            List.of(
                counter.name(),
                Units.count(counter.samples()),
                Units.amount(counter.min()).strip(),
                Units.amount(counter.max()).strip(),
                Units.amount(counter.last()).strip(),
                counter.unit()));
    for (CounterStats counter : report.counters()) {
      if (counter.notFinite() > 0) {
        text.item(
            "!",
            counter.name()
                + " was NaN or infinite in "
                + Units.count(counter.notFinite(), "sample")
                + ".");
      }
    }
  }

  private static void addRate(
      List<List<String>> rows,
      CounterStats counter,
      String where,
      Map<String, BigInteger> totals,
      long ns) {
    BigInteger total = totals.get(counter.name());
    if (total != null) {
      String sum = Units.amount(total.doubleValue()) + counter.unit();
      String rate = Units.amount(total.doubleValue() * 1e9 / Math.max(1, ns)) + counter.unit();
      rows.add(List.of(counter.name() + " in " + where, sum, rate + "/s"));
    }
  }
}
