package dev.tasklight.cli.internal.live;

import dev.tasklight.cli.internal.command.CommandException;
import dev.tasklight.profile.internal.control.ControlClient;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** The job that traces to a directory, as {@code ctl} and {@code top} reach it. */
record RunningJob(Path directory) {
  /** Longer than rank 0 waits for the others, so that it can say which of them is silent. */
  private static final Duration PATIENCE = Duration.ofSeconds(20);

  /** The ranks' replies, or nothing if no job is running there. */
  Optional<List<ControlClient.Reply>> send(String verb) {
    if (!Files.isDirectory(directory)) {
      throw CommandException.usage(
          directory + " is not a directory; give the dir= of the job's trace");
    }
    try {
      return ControlClient.send(directory, verb, PATIENCE);
    } catch (IOException e) {
      throw CommandException.failed("cannot reach the job in " + directory + ": " + e.getMessage());
    }
  }

  CommandException absent() {
    return CommandException.failed("no running job is tracing to " + directory);
  }
}
