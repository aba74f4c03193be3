package dev.tasklight.analysis.internal.export;

import dev.tasklight.analysis.internal.graph.CriticalTasks;
import dev.tasklight.analysis.internal.graph.Dependencies;
import dev.tasklight.analysis.internal.graph.ExecutedGraph;
import dev.tasklight.analysis.internal.model.Wording;
import dev.tasklight.analysis.internal.render.OutputFile;
import dev.tasklight.trace.TracedRank;
import dev.tasklight.trace.TracedTemplate;
import dev.tasklight.trace.internal.support.Units;
import dev.tasklight.trace.internal.support.UserText;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Path;
import java.util.List;

/** The executed DAG for Graphviz: a cluster for each rank, and the critical path in bold red. */
public final class DotExporter implements Exporter {
  private static final String CRITICAL = ", critical=true, color=\"#d55e00\", penwidth=3";
  private static final List<String> FILLS =
      List.of("#bfdcec", "#f9e7bf", "#bfe7dc", "#f2dde9", "#d5ecf9", "#fbf8d0", "#e0e0e0");

  @Override
  public void write(ExportDriver driver, Path output) throws IOException {
    OutputFile.text(output, out -> writeGraph(driver.graph(), out));
  }

  private static void writeGraph(ExecutedGraph graph, Writer out) throws IOException {
    CriticalTasks critical = new CriticalTasks(graph);
    out.write("digraph tasks {\nnewrank=true; fontname=Helvetica;\n");
    out.write("node [shape=box, style=\"rounded,filled\", fontname=Helvetica];\n");
    for (TracedRank rank : graph.selection().ranks()) {
      out.write("subgraph cluster_" + rank.rank() + " { label=\"rank " + rank.rank() + "\"; }\n");
    }
    for (long node = 0; node < graph.size(); node++) {
      if (graph.isTask(node)) {
        out.write(task(graph, node, critical.contains(node)));
      }
    }
    Dependencies.forEach(
        graph,
        (producer, consumer, input, message) -> {
          String style =
              message == ExecutedGraph.NONE
                  ? "style=solid"
                  : "style=dashed, message=" + message + ", bytes=" + graph.bytes(message);
          String emphasis = critical.containsStep(producer, consumer) ? CRITICAL : "";
          out.write("t" + producer + " -> t" + consumer + " [" + style + emphasis + "];\n");
        });
    out.write("}\n");
  }

  /** Opens the rank's cluster again, so that tasks need no sorting by rank. */
  private static String task(ExecutedGraph graph, long task, boolean critical) {
    TracedTemplate template = graph.template(task);
    String label =
        escaped(Wording.task(graph.labels().of(template), graph.key(task)))
            + "\\n"
            + Units.time(graph.durationNs(task));
    return "subgraph cluster_"
        + graph.rank(task)
        + " { t"
        + task
        + " [label=\""
        + label
        + "\", fillcolor=\""
        + FILLS.get(template.index() % FILLS.size())
        + "\", begin_ns="
        + graph.beginNs(task)
        + ", duration_ns="
        + graph.durationNs(task)
        + (critical ? CRITICAL : "")
        + "]; }\n";
  }

  /** Graphviz reads both backslash escapes and HTML entities in a label. */
  private static String escaped(String text) {
    return UserText.printable(text)
        .replace("\\", "\\\\")
        .replace("\"", "\\\"")
        .replace("&", "&amp;");
  }
}
