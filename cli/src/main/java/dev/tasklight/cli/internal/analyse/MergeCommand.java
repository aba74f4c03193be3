package dev.tasklight.cli.internal.analyse;

import dev.tasklight.analysis.internal.model.Units;
import dev.tasklight.analysis.internal.render.Text;
import dev.tasklight.trace.Trace;
import dev.tasklight.trace.TracedRank;
import dev.tasklight.trace.internal.format.FileNames;
import dev.tasklight.trace.internal.merge.Merger;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code tasklight merge}. */
@Command(
    name = "merge",
    description = "Make one trace of a job's rank files, even if the job died or still runs.")
@SuppressWarnings("NullAway.Init") // Picocli sets the fields.
public final class MergeCommand implements Callable<Integer> {
  @Spec CommandSpec command;

  @Parameters(paramLabel = "DIR", description = "The run's directory.")
  Path directory;

  @Option(
      names = {"-o", "--output"},
      paramLabel = "FILE",
      description = "Where to write it (default: DIR/trace.tlt).")
  @Nullable Path output;

  @Override
  public Integer call() {
    Path usual = Files.isRegularFile(directory) ? directory : directory.resolve(FileNames.MERGED);
    Path file = output == null ? usual : output;
    try {
      Merger.merge(directory, file);
      try (Trace trace = Trace.open(file)) {
        describe(trace, file);
      }
    } catch (IOException e) {
      throw FileErrors.explain(e);
    }
    return 0;
  }

  private void describe(Trace trace, Path file) throws IOException {
    command
        .commandLine()
        .getOut()
        .println(
            file
                + ": "
                + Units.count(trace.ranks().size(), "rank")
                + ", "
                + Units.count(trace.ranks().stream().mapToLong(TracedRank::events).sum(), "event")
                + ", "
                + Units.bytes(Files.size(file)));
    List<Integer> partial =
        trace.ranks().stream()
            .filter(rank -> rank.state() != TracedRank.State.COMPLETE)
            .map(TracedRank::rank)
            .toList();
    PrintWriter err = command.commandLine().getErr();
    if (!partial.isEmpty()) {
      err.println("tasklight: incomplete or missing: " + Text.ranks(partial));
    }
    trace
        .damage()
        .forEach(
            damage -> err.println("tasklight: " + damage.file() + ": " + damage.description()));
  }
}
