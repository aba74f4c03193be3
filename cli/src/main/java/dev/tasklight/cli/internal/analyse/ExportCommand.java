package dev.tasklight.cli.internal.analyse;

import dev.tasklight.analysis.ExportFormat;
import dev.tasklight.cli.internal.command.CommandException;
import java.nio.file.Path;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code tasklight export}. */
@Command(name = "export", description = "Write a trace in another tool's format.")
@SuppressWarnings("NullAway.Init") // Picocli sets the fields.
public final class ExportCommand extends WindowCommand {

  @Parameters(paramLabel = "TRACE", description = TRACE_HELP)
  Path trace;

  @Option(
      names = "--format",
      required = true,
      paramLabel = "FORMAT",
      description = "One of ${COMPLETION-CANDIDATES}.")
  ExportFormat format;

  @Option(
      names = {"-o", "--output"},
      required = true,
      paramLabel = "PATH",
      description = "A file or, for starvz, otf2, csv and parquet, a directory.")
  Path output;

  @Option(names = "--plain", description = "For paje: leave out StarPU's extra fields.")
  boolean plain;

  @Override
  public Integer call() {
    if (plain && format != ExportFormat.PAJE) {
      throw CommandException.usage("--plain is only for --format paje");
    }
    analyses().export(trace, format, plain, output);
    announce(output, "");
    return 0;
  }
}
