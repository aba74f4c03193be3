package dev.tasklight.cli.internal.analyse;

import dev.tasklight.analysis.Result;
import java.nio.file.Path;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** {@code tasklight check}. */
@Command(
    name = "check",
    description = "Tell whether a trace can be trusted. Exits 1 if it is not whole.")
@SuppressWarnings("NullAway.Init") // Picocli sets the fields.
public final class CheckCommand extends ResultCommand {
  @Parameters(paramLabel = "TRACE", description = TRACE_HELP)
  Path trace;

  @Override
  Result analyse() {
    return analyses().check(trace);
  }
}
