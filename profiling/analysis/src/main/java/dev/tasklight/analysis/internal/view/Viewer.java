package dev.tasklight.analysis.internal.view;

import dev.tasklight.analysis.internal.diagnose.Reporter;
import dev.tasklight.analysis.internal.graph.ExecutedGraph;
import dev.tasklight.analysis.internal.model.GroupedNote;
import dev.tasklight.analysis.internal.model.IdleCause;
import dev.tasklight.analysis.internal.model.Report;
import dev.tasklight.analysis.internal.render.OutputFile;
import dev.tasklight.analysis.internal.window.Selection;
import dev.tasklight.trace.internal.support.UserText;
import java.io.IOException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** A window of a trace as one page: in full if it fits, and else as a summary. */
public final class Viewer {
  private Viewer() {}

  /**
   * Writes the page, and returns whether it is a summary.
   *
   * @param traceName what the user called the trace, for the command that the page suggests
   */
  public static boolean write(Selection selection, String traceName, Path output)
      throws IOException {
    PageBudget budget = new PageBudget(selection);
    Lanes lanes = new Lanes(selection);
    Annotations annotations = new Annotations(selection, lanes, budget);
    try (Reporter reporter = new Reporter(selection, annotations)) {
      ExecutedGraph graph = reporter.graph();
      Report report = reporter.report();
      Templates templates = new Templates(graph, report);
      budget.addGraph(graph);
      boolean summarised = !budget.fits();
      Details details = new Details(graph, lanes, templates, summarised);

      Map<String, Object> data = new LinkedHashMap<>();
      data.put("command", command(selection, traceName));
      data.put("fromNs", budget.fromNs());
      data.put("toNs", budget.toNs());
      data.put("report", report);
      data.put(
          "notes",
          GroupedNote.in(report).stream().map(note -> List.of(note.title(), note.text())).toList());
      data.put("idleCauses", report.idleCauses().stream().map(IdleCause::describe).toList());
      data.put("templates", templates.describe());
      data.put("edges", templates.edges());
      data.put("traffic", Traffic.of(report.messages()));
      data.put("lanes", lanes.describe());
      data.put("tasks", details.tasks());
      data.put("messages", details.messages());
      data.put("dependencies", details.dependencies());
      data.put("path", details.path());
      data.put("spans", annotations.spans(summarised));
      data.put("marks", annotations.marks());
      data.put("counters", annotations.counters());
      if (summarised) {
        data.put("summary", Summary.of(graph, lanes, templates, budget));
      }
      OutputFile.text(output, out -> Page.write(data, out));
      return summarised;
    }
  }

  private static String command(Selection selection, String traceName) {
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
}
