package dev.tasklight.analysis.internal.render;

import dev.tasklight.analysis.internal.model.ContendedLock;
import dev.tasklight.analysis.internal.model.HotMethod;
import dev.tasklight.analysis.internal.model.Report;
import dev.tasklight.analysis.internal.model.TemplateStats;
import dev.tasklight.analysis.internal.model.Wording;
import dev.tasklight.trace.internal.support.TextTable;
import dev.tasklight.trace.internal.support.Units;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;

/** The part of the text report that comes from stack samples. */
final class SamplesText {
  private record Row(long weight, List<String> cells) {}

  private SamplesText() {}

  static void append(Text text, Report report, int rows) {
    List<Row> methods = new ArrayList<>();
    List<Row> locks = new ArrayList<>();
    for (TemplateStats template : report.templates()) {
      List<HotMethod> own = Objects.requireNonNullElse(template.methods(), List.of());
      long samples = own.stream().mapToLong(HotMethod::samples).sum();
      own.forEach(method -> methods.add(rowOf(template, method, samples)));
      if (template.locks() != null) {
        template.locks().forEach(lock -> locks.add(rowOf(template, lock)));
      }
    }
    table(
        text,
        "Hot methods",
        new TextTable("<", "samples", "share", "<method", "<mostly in"),
        methods,
        rows);
    table(
        text, "Contended locks", new TextTable("<", "waits", "total", "<lock", "<in"), locks, rows);
  }

  private static void table(Text text, String heading, TextTable table, List<Row> all, int rows) {
    if (!all.isEmpty()) {
      all.sort(Comparator.comparingLong(Row::weight).reversed());
      text.heading(heading).table(table, all, rows, Row::cells);
    }
  }

  private static Row rowOf(TemplateStats template, HotMethod method, long samples) {
    return new Row(
        method.samples(),
        List.of(
            template.label(),
            Units.count(method.samples()),
            Units.percent(method.samples(), samples),
            Wording.place(method.method(), method.line()),
            method.calls().isEmpty() ? "" : method.calls().get(0)));
  }

  private static Row rowOf(TemplateStats template, ContendedLock lock) {
    return new Row(
        lock.totalNs(),
        List.of(
            template.label(),
            Units.count(lock.waits()),
            Units.time(lock.totalNs()),
            Wording.type(lock.lock()),
            Wording.place(lock.method(), lock.line())));
  }
}
