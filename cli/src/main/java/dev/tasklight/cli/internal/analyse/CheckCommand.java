package dev.tasklight.cli.internal.analyse;

import dev.tasklight.cli.internal.command.CommandException;

import dev.tasklight.analysis.internal.check.Check;
import dev.tasklight.analysis.internal.render.CheckText;
import dev.tasklight.analysis.internal.check.Checker;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** {@code tasklight check}. */
@Command(
    name = "check",
    description = "Tell whether a trace can be trusted. Exits 1 if it is not whole.")
@SuppressWarnings("NullAway.Init") // Picocli sets the fields.
public final class CheckCommand implements Callable<Integer> {
  @Parameters(paramLabel = "TRACE", description = "A .tlt file, or a run's directory.")
  Path trace;

  @Mixin ResultOutput output;
  @Mixin WindowOptions window;

  @Override
  public Integer call() throws IOException {
    Check check = window.analyse(trace, Checker::of);
    output.print(check, CheckText::render);
    return check.ok() ? 0 : CommandException.FAILED;
  }
}
