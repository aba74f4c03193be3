package dev.tasklight.cli.internal.analyse;

import dev.tasklight.analysis.internal.render.ReportText;
import dev.tasklight.analysis.internal.diagnose.Reporter;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code tasklight report}. */
@Command(name = "report", description = "Tell where the time went, and what to do about it.")
@SuppressWarnings("NullAway.Init") // Picocli sets the fields.
public final class ReportCommand implements Callable<Integer> {
  @Parameters(paramLabel = "TRACE", description = "A .tlt file, or a run's directory.")
  Path trace;

  @Option(names = "--all", description = "Print every row of long tables.")
  boolean all;

  @Mixin ResultOutput output;
  @Mixin WindowOptions window;

  @Override
  public Integer call() throws IOException {
    output.print(window.analyse(trace, Reporter::of), report -> ReportText.render(report, all));
    return 0;
  }
}
