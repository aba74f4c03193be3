package dev.tasklight.cli.internal.live;

import dev.tasklight.cli.internal.command.CommandException;
import dev.tasklight.cli.internal.command.Subcommand;
import dev.tasklight.profile.internal.control.ControlClient;
import dev.tasklight.trace.internal.support.Units;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** Steers the profiler of a running job. */
@Command(
    name = "ctl",
    description =
        "Switch recording on or off, or reinitialise the counters, on all ranks of a running job."
            + " Exits 1 unless every rank answers within 10 s.")
@SuppressWarnings("NullAway.Init") // Picocli sets the fields.
public final class CtlCommand extends Subcommand {
  public enum Action {
    ON,
    OFF,
    REINIT
  }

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
    RunningJob job = new RunningJob(directory);
    List<ControlClient.Reply> replies = job.send(verb).orElseThrow(job::absent);
    for (ControlClient.Reply reply : replies) {
      if (!reply.done()) {
        long done = replies.stream().filter(ControlClient.Reply::done).count();
        throw CommandException.failed(
            reply.text() + "; '" + verb + "' is confirmed on " + Units.count(done, "rank"));
      }
    }
    out().println(verb + ": " + Units.count(replies.size(), "rank"));
    return 0;
  }
}
