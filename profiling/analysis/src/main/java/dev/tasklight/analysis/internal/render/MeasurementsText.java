package dev.tasklight.analysis.internal.render;

import dev.tasklight.analysis.internal.model.Memory;
import dev.tasklight.analysis.internal.model.Remarks;
import dev.tasklight.analysis.internal.model.Report;
import dev.tasklight.analysis.internal.model.TemplateStats;
import dev.tasklight.trace.internal.support.TextTable;
import dev.tasklight.trace.internal.support.Units;
import java.util.List;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/**
 * The part of the text report on what bodies did, on the steps between them, and on collectives.
 */
final class MeasurementsText {
  private MeasurementsText() {}

  static void append(Text text, Report report, int rows) {
    bodies(text, report, rows);
    SamplesText.append(text, report, rows);
    steps(text, report, rows);
    collectives(text, report, rows);
  }

  private static void bodies(Text text, Report report, int rows) {
    List<TemplateStats> measured =
        report.templates().stream().filter(template -> template.cpuNs() != null).toList();
    if (!measured.isEmpty()) {
      TextTable table =
          new TextTable(
              "<",
              "on CPU",
              "no core",
              "lock",
              "blocked",
              "gc",
              "allocated",
              "ready",
              "waiting",
              "holding");
      text.heading("Inside tasks, and their peak backlog on a rank")
          .table(table, measured, rows, MeasurementsText::cells);
    }
    Memory memory = report.memory();
    if (memory != null && !measured.isEmpty()) {
      String live =
          memory.peakLiveBytes() == 0
              ? ""
              : ", " + Units.bytes(memory.peakLiveBytes()) + " of it after a collection";
      String resident =
          memory.peakResidentBytes() == 0
              ? ""
              : ", and " + Units.bytes(memory.peakResidentBytes()) + " resident";
      text.line(
          "A JVM had at most "
              + Units.bytes(memory.peakHeapBytes())
              + " of heap in use"
              + live
              + resident
              + ".");
    }
  }

  private static List<String> cells(TemplateStats template) {
    LongFunction<String> share = ns -> Units.percent(ns, template.totalNs());
    return List.of(
        template.label(),
        show(template.cpuNs(), share),
        show(template.starvedNs(), share),
        show(template.lockNs(), share),
        show(template.blockedNs(), share),
        show(template.gcNs(), share),
        show(template.allocatedBytes(), Units::bytes),
        show(template.peakReady(), Units::count),
        show(template.peakWaiting(), Units::count),
        show(template.peakBytes(), Units::bytes));
  }

  private static String show(@Nullable Long value, LongFunction<String> unit) {
    return value == null ? "-" : unit.apply(value);
  }

  private static void steps(Text text, Report report, int rows) {
    if (!report.runtimeSteps().isEmpty()) {
      text.heading("Between tasks: callbacks, copies and codecs");
      text.table(
          new TextTable("<", "<", "calls", "total", "each", "bytes"),
          report.runtimeSteps(),
          rows,
          step ->
              List.of(
                  step.kind(),
                  step.subject(),
                  Units.count(step.count()),
                  Units.time(step.totalNs()),
                  Units.time(step.totalNs() / Math.max(1, step.count())),
                  step.bytes() == 0 ? "" : Units.bytes(step.bytes())));
    }
  }

  private static void collectives(Text text, Report report, int rows) {
    if (report.ranks() > 1 && !report.collectives().isEmpty()) {
      text.heading("Fences and collectives");
      text.table(
          new TextTable("<", "calls", "total", "bytes", "<latest", "by"),
          report.collectives(),
          rows,
          call ->
              List.of(
                  call.kind(),
                  Units.count(call.count()),
                  Units.time(call.totalNs()),
                  Units.bytes(call.bytes()),
                  call.lateRank() == null ? "" : "rank " + call.lateRank(),
                  Units.time(call.lateNs())));
      Remarks.on(report).collectives().forEach(text::line);
    }
  }
}
