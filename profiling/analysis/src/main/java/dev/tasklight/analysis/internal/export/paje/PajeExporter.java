package dev.tasklight.analysis.internal.export.paje;

import dev.tasklight.analysis.internal.export.ExportDriver;
import dev.tasklight.analysis.internal.export.Exporter;
import dev.tasklight.analysis.internal.graph.ExecutedGraph;
import dev.tasklight.analysis.internal.render.OutputFile;
import java.io.IOException;
import java.nio.file.Path;

/**
 * Paje in StarPU's layout.
 *
 * @param plain whether to leave out StarPU's extra fields, for readers that reject them
 */
public record PajeExporter(boolean plain) implements Exporter {
  @Override
  public void write(ExportDriver driver, Path output) throws IOException {
    TaskFlops flops = new TaskFlops(driver.selection().trace(), driver.scratch());
    ExecutedGraph graph = driver.graph(flops);
    Dialect dialect = plain ? Dialect.PLAIN : Dialect.STARPU;
    OutputFile.text(output, out -> new PajeEvents(graph, flops, dialect, out).write(driver));
  }
}
