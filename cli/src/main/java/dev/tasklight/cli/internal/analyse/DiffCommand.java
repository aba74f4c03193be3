package dev.tasklight.cli.internal.analyse;

import dev.tasklight.analysis.Result;
import dev.tasklight.cli.internal.command.CommandException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code tasklight diff}. */
@Command(
    name = "diff",
    customSynopsis = {
      "tasklight diff [OPTIONS] BEFORE AFTER",
      "   or: tasklight diff [OPTIONS] BEFORE... --against AFTER..."
    },
    description = "Tell what changed between runs, largest first.")
@SuppressWarnings("NullAway.Init") // Picocli sets the fields.
public final class DiffCommand extends ResultCommand {
  @Parameters(
      arity = "1..*",
      paramLabel = "BEFORE",
      description = "A trace or, in UTF-8, any version's 'report --json'. So is AFTER.")
  List<Path> runs;

  @Option(
      names = "--against",
      arity = "1..*",
      paramLabel = "AFTER",
      description = "The runs after the change.")
  List<Path> against = new ArrayList<>();

  @Option(
      names = "--fail-above",
      paramLabel = "PERCENT",
      description = "Exit 1 if the wall time grew significantly, and by more than this.")
  @Nullable String failAbove;

  @Option(names = "--all", description = "List the changes that are not significant too.")
  boolean all;

  @Override
  Result analyse() {
    if (!against.isEmpty()) {
      return analyses().diff(runs, against, failAbove, all);
    }
    if (runs.size() != 2) {
      throw CommandException.usage(
          "diff takes two runs, or several with --against between those before and those after");
    }
    return analyses().diff(runs.subList(0, 1), runs.subList(1, 2), failAbove, all);
  }
}
