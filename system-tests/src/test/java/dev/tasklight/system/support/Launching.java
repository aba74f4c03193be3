package dev.tasklight.system.support;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tasklight.cli.internal.command.CommandException;
import dev.tasklight.testing.Command;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;

/** What the tests of launchers have in common. */
public final class Launching {
  public static final Path TASKLIGHT = Command.checkout().resolve("tasklight");

  /** Halves the start-up of a JVM that lives for a second. */
  public static final String QUICK_JVM = "-XX:TieredStopAtLevel=1";

  private Launching() {}

  /** The words of {@code run} that name a class of {@link UserPrograms}. */
  public static List<Object> program(Class<?> main) {
    return List.of(
        "-cp", Command.checkout().resolve("system-tests/target/test-classes"), main.getName());
  }

  public static void awaitOutput(Command.Running job, String text) throws InterruptedException {
    await(job, "the output '" + text + "'", () -> job.outSoFar().contains(text));
  }

  public static void await(Command.Running job, String what, BooleanSupplier hasCome)
      throws InterruptedException {
    long deadlineNs = System.nanoTime() + TimeUnit.MINUTES.toNanos(2);
    while (!hasCome.getAsBoolean()) {
      if (!job.process().isAlive() && !hasCome.getAsBoolean()) {
        throw new AssertionError("it ended before " + what + ": " + job.await());
      }
      assertThat(deadlineNs - System.nanoTime()).as("time left for %s", what).isPositive();
      Thread.sleep(20);
    }
  }

  /** Signals processes in order. One may be gone by its turn, if the first has ended its job. */
  public static void signal(String name, Object... pids) {
    Command.of("sh", "-c", "kill -s $0 $1 && shift && { [ $# = 0 ] || kill -s $0 $* || true; }")
        .with(name)
        .with(pids)
        .run()
        .outOrFail();
  }

  public static void awaitEnd(List<ProcessHandle> processes) throws InterruptedException {
    for (int i = 0; i < 1500 && processes.stream().anyMatch(Launching::isRunning); i++) {
      Thread.sleep(20);
    }
    assertThat(processes).noneMatch(Launching::isRunning);
  }

  /** An orphan that has ended may wait a while to be reaped, and has no command by then. */
  private static boolean isRunning(ProcessHandle process) {
    return process.isAlive() && process.info().command().isPresent();
  }

  /** Runs an analysis in this JVM, whatever its verdict. */
  public static JsonNode json(String command, Path trace) throws IOException {
    Command.Result result = InProcess.tasklight(command, trace, "--json");
    assertThat(result.exitCode()).as("%s", result.err()).isLessThan(CommandException.USAGE);
    return ProfiledJobs.json(result.out());
  }

  public static void assertWhole(Path trace) throws IOException {
    JsonNode check = json("check", trace);
    assertThat(check.get("ok").asBoolean()).as("%s", check).isTrue();
  }
}
