package dev.tasklight.cli.internal.analyse;

import dev.tasklight.analysis.Analyses;
import dev.tasklight.cli.internal.command.Subcommand;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code tasklight merge}. */
@Command(
    name = "merge",
    description = "Make one trace of a job's rank files, even if the job died or still runs.")
@SuppressWarnings("NullAway.Init") // Picocli sets the fields.
public final class MergeCommand extends Subcommand {

  @Parameters(paramLabel = "DIR", description = "The run's directory.")
  Path directory;

  @Option(
      names = {"-o", "--output"},
      paramLabel = "FILE",
      description = "Where to write it (default: DIR/trace.tlt).")
  @Nullable Path output;

  @Override
  public Integer call() {
    out().println(Analyses.merge(directory, output, this::warn));
    return 0;
  }
}
