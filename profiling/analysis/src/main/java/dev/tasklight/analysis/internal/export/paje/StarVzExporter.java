package dev.tasklight.analysis.internal.export.paje;

import dev.tasklight.analysis.internal.export.ExportDriver;
import dev.tasklight.analysis.internal.export.Exporter;
import dev.tasklight.analysis.internal.graph.Dependencies;
import dev.tasklight.analysis.internal.graph.ExecutedGraph;
import dev.tasklight.analysis.internal.render.Drafts;
import dev.tasklight.analysis.internal.render.OutputFile;
import dev.tasklight.analysis.internal.store.Longs;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;

/** The directory that {@code starvz -t} reads, in place of what StarPU's converter leaves. */
public final class StarVzExporter implements Exporter {
  @Override
  public void write(ExportDriver driver, Path output) throws IOException {
    OutputFile.directory(output);
    TaskFlops flops = new TaskFlops(driver.selection().trace(), driver.scratch());
    ExecutedGraph graph = driver.graph(flops);
    try (Drafts drafts = new Drafts()) {
      OutputFile.text(
          drafts.of(output.resolve("paje.trace")),
          out -> new PajeEvents(graph, flops, Dialect.STARVZ, out).write(driver));
      OutputFile.text(drafts.of(output.resolve("tasks.rec")), out -> writeTasks(graph, out));
      OutputFile.text(drafts.of(output.resolve("dag.dot")), out -> writeDag(graph, out));
      // We have no data handles to list, but StarVZ wants the file.
      Files.writeString(drafts.of(output.resolve("data.rec")), "");
      // StarVZ would read the copy that it sorted from an earlier export, and not the new trace.
      Files.deleteIfExists(output.resolve("paje.sorted.trace.gz"));
      drafts.publish();
    }
  }

  private static void writeTasks(ExecutedGraph graph, Writer out) throws IOException {
    for (long task = 0; task < graph.size(); task++) {
      if (graph.isTask(task)) {
        String name = Dialect.STARVZ.taskName(graph.labels().of(graph.template(task)));
        out.write("Name: " + Dialect.STARVZ.text(name));
        out.write("\nJobId: " + jobId(graph, task));
        out.write("\nSubmitOrder: " + task);
        out.write("\nMPIRank: " + graph.rank(task));
        out.write("\nPriority: " + graph.priority(task));
        out.write("\nSubmitTime: " + PajeLine.milliseconds(graph.readyNs(task)));
        out.write("\nStartTime: " + PajeLine.milliseconds(graph.beginNs(task)));
        out.write("\nEndTime: " + PajeLine.milliseconds(graph.endNs(task)) + "\n\n");
      }
    }
  }

  /** A message is a node between its producer and its consumers, named by its link's key. */
  private static void writeDag(ExecutedGraph graph, Writer out) throws IOException {
    Longs uses = new Longs(graph.scratch(), graph.size());
    out.write("digraph G {\n");
    Dependencies.forEach(
        graph,
        (producer, consumer, input, message) -> {
          String from = "task_" + jobId(graph, producer);
          if (message != ExecutedGraph.NONE && graph.isWhole(message)) {
            if (uses.increase(message, 1) == 1) {
              writeEdge(from, PajeEvents.linkKey(message), out);
            }
            from = PajeEvents.linkKey(message);
          }
          writeEdge(from, "task_" + jobId(graph, consumer), out);
        });
    out.write("}\n");
  }

  /** StarVZ would take an attribute for part of the second name. */
  private static void writeEdge(String from, String to, Writer out) throws IOException {
    out.write("\t\"" + from + "\"->\"" + to + "\"\n");
  }

  /** Has its rank even in a job of one, or R would read it as a number and print 1e+05. */
  static String jobId(ExecutedGraph graph, long task) {
    return graph.rank(task) + "_" + task;
  }
}
