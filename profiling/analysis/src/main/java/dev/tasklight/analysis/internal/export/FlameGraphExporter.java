package dev.tasklight.analysis.internal.export;

import dev.tasklight.analysis.internal.graph.Labels;
import dev.tasklight.analysis.internal.metrics.StackTally;
import dev.tasklight.analysis.internal.render.OutputFile;
import dev.tasklight.analysis.internal.window.BadRequestException;
import dev.tasklight.trace.Measurement.Frame;
import dev.tasklight.trace.internal.support.UserText;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Collapsed stacks: a line for each stack, rooted at its template, with its number of samples. */
public final class FlameGraphExporter implements Exporter {
  private final Map<String, Long> lines = new TreeMap<>();

  @Override
  public void write(ExportDriver driver, Path output) throws IOException {
    StackTally stacks = new StackTally(driver.selection().trace());
    if (!stacks.isSampled()) {
      throw new BadRequestException(
          "this trace has no stack samples; run the job with --profile=sample");
    }
    driver.selection().read(stacks);
    Labels labels = new Labels(driver.selection().trace());
    stacks.inTasks().forEach((template, own) -> add(labels.of(template), own));
    stacks.outsideTasks().forEach(this::add);
    OutputFile.text(
        output,
        out -> {
          for (Map.Entry<String, Long> line : lines.entrySet()) {
            out.write(line.getKey() + " " + line.getValue() + "\n");
          }
        });
  }

  private void add(String root, Map<List<Frame>, Long> stacks) {
    stacks.forEach(
        (stack, samples) -> {
          // The format has no quoting, and a semicolon would start another frame.
          String path =
              Stream.concat(Stream.of(root), stack.stream().map(Frame::method))
                  .map(name -> UserText.printable(name).replace(';', ':'))
                  .collect(Collectors.joining(";"));
          lines.merge(path, samples, Long::sum);
        });
  }
}
