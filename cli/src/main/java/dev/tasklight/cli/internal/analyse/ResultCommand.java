package dev.tasklight.cli.internal.analyse;

import dev.tasklight.analysis.Result;
import dev.tasklight.cli.internal.command.CommandException;
import java.io.IOException;
import picocli.CommandLine.Option;

/** A command that prints the result of an analysis, as text or as JSON. */
abstract class ResultCommand extends WindowCommand {
  @Option(names = "--json", description = "Print JSON, with times in nanoseconds.")
  boolean json;

  abstract Result analyse();

  @Override
  public final Integer call() throws IOException {
    Result result = analyse();
    if (json) {
      result.writeJson(out());
    } else {
      out().print(result.text());
    }
    return result.passed() ? 0 : CommandException.FAILED;
  }
}
