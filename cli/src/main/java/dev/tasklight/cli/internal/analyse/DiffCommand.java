package dev.tasklight.cli.internal.analyse;

import dev.tasklight.cli.internal.command.CommandException;

import dev.tasklight.analysis.internal.compare.Diff;
import dev.tasklight.analysis.internal.render.DiffText;
import dev.tasklight.analysis.internal.compare.Differ;
import dev.tasklight.analysis.internal.compare.RunFigures;
import dev.tasklight.analysis.internal.diagnose.Reporter;
import dev.tasklight.analysis.internal.window.BadRequestException;
import dev.tasklight.analysis.internal.window.Quantities;
import dev.tasklight.analysis.internal.model.Units;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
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
public final class DiffCommand implements Callable<Integer> {
  @Parameters(
      arity = "1..*",
      paramLabel = "RUN",
      description = "Traces, or files saved from 'report --json'.")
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
      description = "Exit 1 if the wall time grew by more than this.")
  @Nullable String failAbove;

  @Option(names = "--all", description = "List the changes that are not significant too.")
  boolean all;

  @Mixin ResultOutput output;
  @Mixin WindowOptions window;

  @Override
  public Integer call() throws IOException {
    if (against.isEmpty() && runs.size() != 2) {
      throw new CommandException(
          CommandException.USAGE,
          "diff takes two runs, or several with --against between those before and those after");
    }
    double mostPercent = mostPercent();
    List<Path> before = against.isEmpty() ? runs.subList(0, 1) : runs;
    List<Path> after = against.isEmpty() ? runs.subList(1, 2) : against;
    List<RunFigures> earlier = before.stream().map(this::read).toList();
    List<RunFigures> later = after.stream().map(this::read).toList();
    Diff diff = Differ.of(earlier, later);
    output.print(diff, result -> DiffText.render(result, all));
    if (failAbove != null) {
      requireFinished(before, earlier);
      requireFinished(after, later);
    }
    Diff.Change wall = diff.wall();
    if (100.0 * (wall.afterNs() - wall.beforeNs()) > mostPercent * wall.beforeNs()) {
      throw new CommandException(
          CommandException.FAILED,
          "the wall time changed by "
              + Units.change(wall.beforeNs(), wall.afterNs())
              + ", which is above --fail-above "
              + failAbove);
    }
    return 0;
  }

  private static void requireFinished(List<Path> paths, List<RunFigures> figures) {
    for (int i = 0; i < paths.size(); i++) {
      if (!figures.get(i).isFinished()) {
        throw new CommandException(
            CommandException.FAILED,
            paths.get(i)
                + " failed, got stuck or was cut off, so its time cannot pass --fail-above");
      }
    }
  }

  private double mostPercent() {
    if (failAbove == null) {
      return Double.POSITIVE_INFINITY;
    }
    String refusal = "--fail-above takes a percentage such as 5 or 2.5, not '" + failAbove + "'";
    return Quantities.number(failAbove.replaceFirst("%\\s*$", ""))
        .orElseThrow(() -> new CommandException(CommandException.USAGE, refusal));
  }

  private RunFigures read(Path run) {
    try {
      if (!RunFigures.isSavedReport(run)) {
        return RunFigures.of(window.analyse(run, Reporter::of));
      }
      if (window.isGiven()) {
        throw new BadRequestException(
            "a saved report has no window to choose; give the options to 'report' when you save it");
      }
      return RunFigures.read(run);
    } catch (BadRequestException e) {
      throw new CommandException(CommandException.USAGE, run + ": " + e.getMessage(), e);
    } catch (IOException e) {
      throw FileErrors.explain(e);
    }
  }
}
