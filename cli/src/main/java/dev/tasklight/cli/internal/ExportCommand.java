package dev.tasklight.cli.internal;

import dev.tasklight.analysis.internal.export.ChromeExporter;
import dev.tasklight.analysis.internal.export.Exporter;
import dev.tasklight.analysis.internal.select.BadRequestException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code tasklight export}. */
@Command(name = "export", description = "Write a trace in another tool's format.")
@SuppressWarnings("NullAway.Init") // Picocli sets the fields.
final class ExportCommand implements Callable<Integer> {
  /** The formats, as the user types them. */
  enum Format {
    CHROME
  }

  @Parameters(paramLabel = "TRACE", description = "A .tlt file, or a run's directory.")
  Path trace;

  @Option(names = "--format", required = true, paramLabel = "FORMAT", description = "chrome.")
  Format format;

  @Option(
      names = {"-o", "--output"},
      required = true,
      paramLabel = "PATH",
      description = "Where to write it.")
  Path output;

  @Mixin WindowOptions window;

  @Override
  public Integer call() {
    Exporter exporter =
        switch (format) {
          case CHROME -> new ChromeExporter();
        };
    return window.analyse(
        trace,
        selection -> {
          if (output.toString().endsWith(".tlt")
              || (Files.exists(output) && Files.isSameFile(output, trace))) {
            throw new BadRequestException(
                "an export must not replace a trace: choose another name than " + output);
          }
          exporter.export(selection, output);
          return 0;
        });
  }
}
