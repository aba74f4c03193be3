package dev.tasklight.cli.internal.analyse;

import dev.tasklight.analysis.Result;
import java.nio.file.Path;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code tasklight report}. */
@Command(name = "report", description = "Tell where the time went, and what to do about it.")
@SuppressWarnings("NullAway.Init") // Picocli sets the fields.
public final class ReportCommand extends ResultCommand {
  @Parameters(paramLabel = "TRACE", description = TRACE_HELP)
  Path trace;

  @Option(names = "--all", description = "Print every row of long tables.")
  boolean all;

  @Override
  Result analyse() {
    return analyses().report(trace, all);
  }
}
