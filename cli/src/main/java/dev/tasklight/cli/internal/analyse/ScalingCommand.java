package dev.tasklight.cli.internal.analyse;

import dev.tasklight.analysis.Result;
import java.nio.file.Path;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code tasklight scaling}. */
@Command(
    name = "scaling",
    description =
        "Tell the speed-up over runs of several sizes, and what the lost efficiency went to.")
@SuppressWarnings("NullAway.Init") // Picocli sets the fields.
public final class ScalingCommand extends ResultCommand {
  @Parameters(arity = "1..*", paramLabel = "TRACE", description = "The runs, in any order.")
  List<Path> traces;

  @Option(names = "--weak", description = "The problem grew in step with the workers.")
  boolean weak;

  @Override
  Result analyse() {
    return analyses().scaling(traces, weak);
  }
}
