package dev.tasklight.analysis.internal.view;

import dev.tasklight.analysis.internal.diagnose.Reporter;
import dev.tasklight.analysis.internal.model.ContendedLock;
import dev.tasklight.analysis.internal.model.GroupedNote;
import dev.tasklight.analysis.internal.model.IdleCause;
import dev.tasklight.analysis.internal.model.LongestPath;
import dev.tasklight.analysis.internal.model.Remarks;
import dev.tasklight.analysis.internal.model.Report;
import dev.tasklight.analysis.internal.model.Wording;
import dev.tasklight.analysis.internal.render.OutputFile;
import dev.tasklight.analysis.internal.store.Scratch;
import dev.tasklight.analysis.internal.window.Selection;
import dev.tasklight.trace.NoteKind;
import dev.tasklight.trace.internal.support.UserText;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A window of a trace, read once and kept for the page: in full if it fits, else as a summary. */
public final class Viewer implements Closeable {
  /** A failure or a warning, with the words that the text report has for it. */
  private record Note(NoteKind kind, String title, String text, long timeNs) {}

  /** The samples of one stack: its template, and then its methods from the outermost. */
  private record Sampled(List<String> path, long samples) {}

  /** The longest chain's asynchronous waits, which the report's JSON leaves out. */
  private record ChainWaits(long ns, boolean mostly) {}

  private final Selection selection;
  private final Scratch spanScratch = Scratch.small();
  private final Lanes lanes;
  private final Annotations annotations;
  private final Spans spans;
  private final Reporter reporter;
  private final Templates templates;
  private final PageBudget budget;
  private final Parts parts;

  Viewer(Selection selection) throws IOException {
    this.selection = selection;
    lanes = new Lanes(selection);
    annotations = new Annotations(lanes);
    spans = new Spans(selection, lanes, spanScratch);
    reporter = new Reporter(selection, annotations, spans);
    templates = new Templates(reporter.graph(), reporter.report());
    budget = PageBudget.of(reporter.graph(), spans);
    parts = new Parts(reporter.graph(), lanes, templates, spans);
  }

  /**
   * Writes the page, and returns whether it is a summary.
   *
   * @param traceName what the user called the trace, for the command that the page suggests
   */
  public static boolean write(Selection selection, String traceName, Path output)
      throws IOException {
    try (Viewer viewer = new Viewer(selection)) {
      byte[] data = viewer.data(traceName);
      OutputFile.text(output, out -> out.write(Page.html(data, false)));
      return viewer.isSummary();
    }
  }

  boolean isSummary() {
    return !budget.fits();
  }

  Parts parts() {
    return parts;
  }

  /** All that the page has from the start, as compressed JSON. {@code types.js} describes it. */
  byte[] data(String traceName) throws IOException {
    Report report = reporter.report();
    Map<String, Object> data = new LinkedHashMap<>();
    data.put("command", command(traceName));
    data.put("fromNs", selection.fromNs());
    data.put("toNs", Math.max(selection.fromNs() + 1, selection.toNs()));
    data.put("windowed", !selection.isWhole());
    data.put("report", report);
    data.put("remarks", Remarks.on(report));
    data.put(
        "notes",
        GroupedNote.in(report).stream()
            .map(note -> new Note(note.kind(), note.title(), note.text(), note.timeNs()))
            .toList());
    data.put("idleCauses", report.idleCauses().stream().map(IdleCause::describe).toList());
    LongestPath chain = report.span();
    data.put("chainWaits", new ChainWaits(chain.awaitNs(), chain.mostlyWaits()));
    data.put("lockTypes", lockTypes(report));
    data.put("pathTotals", parts.path.totals());
    data.put("templates", templates.describe());
    data.put("stacks", stacks());
    data.put("edges", templates.edges());
    data.put("traffic", Traffic.of(report.messages()));
    data.put("lanes", lanes.describe(reporter.graph(), spans));
    data.put("marks", annotations.marks());
    data.put("markCount", annotations.markCount());
    data.put("counters", annotations.counters());
    data.put("budget", isSummary() ? budget : null);
    data.put("whole", isSummary() ? parts.summary(report) : parts.all());
    return Page.compressed(data);
  }

  private static Map<String, String> lockTypes(Report report) {
    return report.templates().stream()
        .flatMap(template -> Stream.ofNullable(template.locks()).flatMap(List::stream))
        .map(ContendedLock::lock)
        .distinct()
        .collect(Collectors.toMap(lock -> lock, Wording::type));
  }

  private List<Sampled> stacks() {
    List<Sampled> all = new ArrayList<>();
    for (var template : reporter.stacks().inTasks().entrySet()) {
      String root = reporter.graph().labels().of(template.getKey());
      for (var stack : template.getValue().entrySet()) {
        Stream<String> methods = stack.getKey().stream().map(frame -> frame.method());
        all.add(new Sampled(Stream.concat(Stream.of(root), methods).toList(), stack.getValue()));
      }
    }
    return all;
  }

  private String command(String traceName) {
    String path = traceName.startsWith("-") ? "./" + traceName : traceName;
    String ranks =
        selection.window().ranks().stream()
            .sorted()
            .map(String::valueOf)
            .collect(Collectors.joining(","));
    return "tasklight view "
        + UserText.shellWord(path)
        + (ranks.isEmpty() ? "" : " --ranks " + ranks);
  }

  @Override
  public void close() throws IOException {
    try (spanScratch) {
      reporter.close();
    }
  }
}
