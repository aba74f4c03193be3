package dev.tasklight.cli.internal;

import dev.tasklight.profile.internal.ProfileException;
import dev.tasklight.profile.internal.steering.ControlClient;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** Steers the profiler of a running job. */
@Command(
    name = "ctl",
    description =
        "Switch recording on or off, or reinitialise the counters, on all ranks of a running job.")
@SuppressWarnings("NullAway.Init") // Picocli sets the fields.
final class CtlCommand implements Callable<Integer> {
  /** Longer than rank 0 waits for the others, so that it can say which of them is silent. */
  private static final Duration PATIENCE = Duration.ofSeconds(20);

  private enum Action {
    ON,
    OFF,
    REINIT
  }

  @Spec private CommandSpec spec;

  @Parameters(
      index = "0",
      paramLabel = "DIR",
      description = "The directory that the job traces to.")
  private Path directory;

  @Parameters(index = "1", paramLabel = "on|off|reinit", description = "What to do.")
  private Action action;

  @Override
  public Integer call() {
    String verb = action.name().toLowerCase(Locale.ROOT);
    List<ControlClient.Reply> replies =
        send(directory, verb).orElseThrow(() -> notRunning(directory));
    for (ControlClient.Reply reply : replies) {
      if (!reply.done()) {
        long done = replies.stream().filter(ControlClient.Reply::done).count();
        throw new CommandException(
            CommandException.FAILED,
            reply.text() + "; '" + verb + "' is confirmed on " + ranks(done));
      }
    }
    spec.commandLine().getOut().println(verb + ": " + ranks(replies.size()));
    return 0;
  }

  /** The ranks' replies, or nothing if no job is running there. */
  static Optional<List<ControlClient.Reply>> send(Path directory, String verb) {
    if (!Files.isDirectory(directory)) {
      throw new CommandException(
          CommandException.USAGE,
          directory + " is not a directory; give the dir= of the job's trace");
    }
    try {
      return ControlClient.send(directory, verb, PATIENCE);
    } catch (IOException e) {
      throw new CommandException(
          CommandException.FAILED,
          "cannot reach the job in " + directory + ": " + ProfileException.reason(e),
          e);
    }
  }

  static CommandException notRunning(Path directory) {
    return new CommandException(
        CommandException.FAILED, "no running job is tracing to " + directory);
  }

  private static String ranks(long count) {
    return count + (count == 1 ? " rank" : " ranks");
  }
}
