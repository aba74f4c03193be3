package dev.tasklight.system.manual;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tasklight.testing.Command;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.function.UnaryOperator;

/**
 * Types the commands of a page as its reader would, and checks what they print.
 *
 * <p>A command must succeed, unless the page shows an exception, or shows its exit code with "echo
 * $?". One that ends in "&amp;" goes to the background once it has printed the lines shown. It runs
 * until "wait", "kill $!" or the end of the page.
 */
final class Console {
  private static final String SHOW_EXIT_CODE = "echo $?";
  private static final Duration PATIENCE = Duration.ofMinutes(2);

  private final UnaryOperator<Command> setUp;
  private final List<Command.Running> background = new ArrayList<>();
  private int exitCode;

  Console(UnaryOperator<Command> setUp) {
    this.setUp = setUp;
  }

  void follow(List<Step> steps) {
    try {
      for (int i = 0; i < steps.size(); i++) {
        Step step = steps.get(i);
        String output = type(step);
        assertThat(step.missingFrom(output))
            .as("lines that '%s' did not print in:%n%s", step.command(), output)
            .isEmpty();
        boolean codeIsShown =
            i + 1 < steps.size() && steps.get(i + 1).command().equals(SHOW_EXIT_CODE);
        if (!codeIsShown) {
          assertThat(exitCode != 0)
              .as("whether '%s' failed:%n%s", step.command(), output)
              .isEqualTo(step.shown().stream().anyMatch(line -> line.contains("Exception")));
        }
      }
    } finally {
      background.forEach(Command.Running::close);
    }
  }

  /** Returns the step's output, and leaves its exit code in {@code exitCode}. */
  private String type(Step step) {
    int previousExitCode = exitCode;
    exitCode = 0;
    return switch (step.command()) {
      case SHOW_EXIT_CODE -> String.valueOf(previousExitCode);
      case "wait" -> awaitLatest().outOrFail();
      case "kill $!" -> {
        background.get(background.size() - 1).process().destroy();
        yield awaitLatest().out();
      }
      default -> step.command().endsWith("&") ? startInBackground(step) : run(step);
    };
  }

  private String run(Step step) {
    Command.Result result = shell(step.command()).run();
    exitCode = result.exitCode();
    return result.out();
  }

  private String startInBackground(Step step) {
    Command.Running job = shell("exec env " + step.command().replaceFirst("&$", "")).start();
    background.add(job);
    long deadlineNs = System.nanoTime() + PATIENCE.toNanos();
    while (job.process().isAlive()
        && !step.missingFrom(job.outSoFar()).isEmpty()
        && System.nanoTime() < deadlineNs) {
      LockSupport.parkNanos(Duration.ofMillis(50).toNanos());
    }
    return job.outSoFar();
  }

  private Command.Result awaitLatest() {
    try (Command.Running job = background.remove(background.size() - 1)) {
      return job.await();
    }
  }

  private Command shell(String line) {
    return setUp.apply(Command.of("sh", "-c", "exec 2>&1\n" + line));
  }
}
