package dev.tasklight.cli.internal.analyse;

import dev.tasklight.cli.internal.command.CommandException;

import dev.tasklight.analysis.internal.window.BadRequestException;
import dev.tasklight.analysis.internal.window.RunOutcome;
import dev.tasklight.analysis.internal.window.Selection;
import dev.tasklight.analysis.WindowRequest;
import dev.tasklight.trace.Trace;
import dev.tasklight.trace.Window;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** The options that choose a window, for every command that reads a trace. Use as a mixin. */
public final class WindowOptions {
  @Spec(Spec.Target.MIXEE)
  @SuppressWarnings("NullAway.Init") // Picocli sets it.
  CommandSpec command;

  @Option(
      names = "--from",
      paramLabel = "TIME|MARK",
      order = 90,
      description = "Start at a time, such as 90s, or at a mark.")
  @Nullable String from;

  @Option(
      names = "--to",
      paramLabel = "TIME|MARK",
      order = 91,
      description = "End at a time or at a mark.")
  @Nullable String to;

  @Option(
      names = "--phase",
      paramLabel = "NAME",
      order = 92,
      description = "Only the time of this phase.")
  @Nullable String phase;

  @Option(
      names = "--epochs",
      paramLabel = "[GRAPH:]A-B",
      order = 93,
      description = "Only these epochs, such as 3, 2-5 or 2-.")
  @Nullable String epochs;

  @Option(
      names = "--ranks",
      paramLabel = "LIST",
      order = 94,
      description = "Only these ranks, such as 0,2,4-7.")
  @Nullable String ranks;

  boolean isGiven() {
    return Stream.of(from, to, phase, epochs, ranks).anyMatch(Objects::nonNull);
  }

  /** What a command does with its window. */
  @FunctionalInterface
  public interface Analysis<T> {
    T apply(Selection selection) throws IOException;
  }

  /**
   * Opens a trace, runs an analysis on the window with progress shown on a terminal, and closes it.
   *
   * @throws CommandException if the trace cannot be read, or lacks what the options name
   */
  public <T> T analyse(Path path, Analysis<T> analysis) {
    try (Trace trace = Trace.open(path)) {
      Window window = new WindowRequest(from, to, phase, epochs, ranks).resolve(trace);
      try (ReadProgress progress = ReadProgress.onTerminal(new Selection(trace, window))) {
        return analysis.apply(new Selection(trace, window, progress));
      }
    } catch (BadRequestException e) {
      throw new CommandException(CommandException.USAGE, path + ": " + e.getMessage(), e);
    } catch (UncheckedIOException e) {
      throw new CommandException(CommandException.USAGE, String.valueOf(e.getMessage()), e);
    } catch (IOException e) {
      throw FileErrors.explain(e, path);
    } catch (OutOfMemoryError e) {
      throw new CommandException(
          CommandException.USAGE,
          path + ": out of memory; choose a window, or give more with TASKLIGHT_JAVA_OPTS=-Xmx...",
          e);
    }
  }

  /** For an analysis that takes the run to be whole: warns if the job did not run to its end. */
  <T> T analyseFinished(Path path, Analysis<T> analysis) {
    return analyse(
        path,
        selection -> {
          if (!RunOutcome.isFinished(selection.trace())) {
            command
                .commandLine()
                .getErr()
                .println(
                    "tasklight: "
                        + path
                        + " failed, got stuck or was cut off; these figures cover only what ran");
          }
          return analysis.apply(selection);
        });
  }
}
