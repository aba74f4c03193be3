package dev.tasklight.cli.internal.live;

import dev.tasklight.cli.internal.command.CommandException;
import dev.tasklight.cli.internal.command.Subcommand;
import dev.tasklight.profile.internal.control.ControlClient;
import dev.tasklight.profile.internal.control.RankStatus;
import dev.tasklight.trace.internal.support.Quantities;
import dev.tasklight.trace.internal.support.UserText;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import picocli.CommandLine.Command;
import picocli.CommandLine.Help.Ansi;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Shows what each rank of a running job has done since the last look. */
@Command(
    name = "top",
    description =
        "Show each rank's task rate, idle share, traffic, backlog and heap while a job runs.")
@SuppressWarnings("NullAway.Init") // Picocli sets the fields.
public final class TopCommand extends Subcommand {
  private static final String CLEAR_SCREEN = "\033[H\033[2J";
  private static final String ROW = "%5s %9s %14s %12s %7s %11s %10s %10s %10s %10s %8s%n";
  private static final RankStatus AT_START = new RankStatus(false, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0);

  @Parameters(paramLabel = "DIR", description = "The directory that the job traces to.")
  private Path directory;

  @Option(names = "--interval", paramLabel = "TIME", description = "Time between tables (1s).")
  private String interval = "1s";

  @Option(
      names = "--count",
      paramLabel = "N",
      description = "Stop after N tables, not at the job's end.")
  private long count = Long.MAX_VALUE;

  private final Map<Integer, RankStatus> before = new HashMap<>();

  @Override
  public Integer call() throws InterruptedException {
    long intervalNs = intervalNs();
    RunningJob job = new RunningJob(directory);
    PrintWriter out = out();
    for (long shown = 0; shown < count && !out.checkError(); shown++) {
      TimeUnit.NANOSECONDS.sleep(shown == 0 ? 0 : intervalNs);
      Optional<List<ControlClient.Reply>> replies = job.send("status");
      if (replies.isEmpty() && shown == 0) {
        throw job.absent();
      } else if (replies.isEmpty()) {
        out.println("the job has ended");
        break;
      }
      out.print(Ansi.AUTO.enabled() ? CLEAR_SCREEN : shown == 0 ? "" : "\n");
      out.printf(
          Locale.ROOT,
          ROW,
          "rank",
          "recording",
          "tasks",
          "tasks/s",
          "idle",
          "messages/s",
          "MB/s out",
          "MB/s in",
          "ready",
          "waiting",
          "heap MB");
      replies.get().forEach(reply -> out.print(row(reply)));
    }
    return 0;
  }

  private long intervalNs() {
    if (count < 1) {
      throw CommandException.usage("--count must be at least 1");
    }
    String mistake =
        "--interval: "
            + UserText.quote(interval)
            + " is not a duration with a unit, such as 500ms, 90s, 5min or 1h";
    return Quantities.timeNs(interval).orElseThrow(() -> CommandException.usage(mistake));
  }

  private String row(ControlClient.Reply reply) {
    if (!reply.done()) {
      return String.format(Locale.ROOT, "%5d %s%n", reply.rank(), reply.text());
    }
    RankStatus now = RankStatus.parse(reply.text());
    RankStatus then = Objects.requireNonNullElse(before.put(reply.rank(), now), AT_START);
    double seconds = Math.max(1, now.uptimeNs() - then.uptimeNs()) / 1e9;
    double idle = (now.idleNs() - then.idleNs()) / 1e9 / seconds / now.workers();
    return String.format(
        Locale.ROOT,
        ROW,
        reply.rank(),
        now.recording() ? "on" : "off",
        now.tasks(),
        number("%.1f", (now.tasks() - then.tasks()) / seconds),
        now.workers() == 0 ? "-" : number("%.0f%%", 100 * Math.max(0, Math.min(1, idle))),
        number("%.1f", (now.messagesSent() - then.messagesSent()) / seconds),
        number("%.2f", (now.bytesSent() - then.bytesSent()) / seconds / 1e6),
        number("%.2f", (now.bytesReceived() - then.bytesReceived()) / seconds / 1e6),
        now.readyTasks(),
        now.waitingTasks(),
        now.heapBytes() / 1_000_000);
  }

  private static String number(String format, double value) {
    return String.format(Locale.ROOT, format, value);
  }
}
