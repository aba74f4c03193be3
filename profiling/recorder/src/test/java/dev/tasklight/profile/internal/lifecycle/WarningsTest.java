package dev.tasklight.profile.internal.lifecycle;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tasklight.profile.Region;
import dev.tasklight.profile.Span;
import dev.tasklight.testing.Command;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.logging.Handler;
import java.util.logging.LogRecord;
import java.util.logging.Logger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Where the library's messages go, in programs that do and do not configure logging. */
class WarningsTest {
  private static final String WARNING = "region 'r' was closed where it is not open";
  private static final String AT_EXIT = "tasklight: the trace is in out/trace.tlt\n";

  @TempDir Path dir;

  private Command.Result run(String jvmOption, String mode) {
    // A trace always has something to say: where it is.
    String profile = mode.equals("quiet") ? "report(output=none)" : "trace(dir=out)";
    return Command.quickJava(
            jvmOption, "-Dtasklight.profile=" + profile, Program.class.getName(), mode)
        .in(dir)
        .run();
  }

  @Test
  void byDefaultAMessageIsOnePlainLine() {
    assertThat(run("-Dunrelated=1", "warn").err())
        .startsWith("tasklight: " + WARNING)
        .endsWith(AT_EXIT)
        .hasLineCount(2);
  }

  @Test
  void aConfiguredFormatAppliesAndTheMessageAtExitIsNotLost() {
    assertThat(run("-Djava.util.logging.SimpleFormatter.format=[%3$s] %5$s%n", "warn").err())
        .startsWith("[dev.tasklight] " + WARNING)
        .endsWith(AT_EXIT)
        .hasLineCount(2);
  }

  @Test
  void aHandlerOfTheProgramsTakesTheWarning() {
    Command.Result result = run("-Dunrelated=1", "handle");

    assertThat(result.out()).startsWith("WARNING " + WARNING).hasLineCount(1);
    assertThat(result.err()).isEqualTo(AT_EXIT);
  }

  @Test
  void noLoggerIsLookedForWhileNothingIsSaid() {
    String finder = System.LoggerFinder.class.getName();

    assertThat(run("-verbose:class", "quiet").outOrFail()).doesNotContain(finder);
    assertThat(run("-verbose:class", "warn").outOrFail()).contains(finder);
  }

  static final class Program {
    private static final List<Logger> KEPT_ALIVE = new ArrayList<>();

    public static void main(String[] args) {
      if (args[0].equals("handle")) {
        Logger logger = Logger.getLogger("dev.tasklight");
        logger.setUseParentHandlers(false);
        logger.addHandler(new Printer());
        KEPT_ALIVE.add(logger);
      }
      Span span = Region.named("r").enter();
      span.close();
      if (!args[0].equals("quiet")) {
        span.close();
      }
    }
  }

  private static final class Printer extends Handler {
    @Override
    public void publish(LogRecord record) {
      System.out.println(record.getLevel().getName() + " " + record.getMessage());
    }

    @Override
    public void flush() {}

    @Override
    public void close() {}
  }
}
