package dev.tasklight.cli.internal.analyse;

import dev.tasklight.analysis.Analyses;
import dev.tasklight.analysis.WindowRequest;
import dev.tasklight.cli.internal.command.StandardOutput;
import dev.tasklight.cli.internal.command.Subcommand;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** A command that reads traces, with the options that choose a window of them. */
abstract class WindowCommand extends Subcommand {
  static final String TRACE_HELP = "A .tlt file, or a run's directory.";

  @Option(
      names = "--from",
      paramLabel = "TIME|MARK",
      order = 90,
      description = "Start at a time, such as 90s, or at a mark's first occurrence.")
  @Nullable String from;

  @Option(
      names = "--to",
      paramLabel = "TIME|MARK",
      order = 91,
      description = "End at a time, or at a mark's last occurrence.")
  @Nullable String to;

  @Option(
      names = "--phase",
      paramLabel = "NAME",
      order = 92,
      description = "Only from this phase's first begin to its last end.")
  @Nullable String phase;

  @Option(
      names = "--epochs",
      paramLabel = "[GRAPH:]A-B",
      order = 93,
      description = "Only these epochs, such as 3, 2-5, 2- or solver:2-5.")
  @Nullable String epochs;

  @Option(
      names = "--ranks",
      paramLabel = "LIST",
      order = 94,
      description = "Only these ranks, such as 0,2,4-7.")
  @Nullable String ranks;

  final WindowRequest window() {
    return new WindowRequest(from, to, phase, epochs, ranks);
  }

  final Analyses analyses() {
    return new Analyses(window(), this::warn);
  }

  /**
   * Says that a file is written, unless it is the standard output, where the words would spoil it.
   */
  final void announce(Path file, String remark) {
    if (!StandardOutput.is(file)) {
      out().println("Wrote " + file + remark);
    }
  }
}
