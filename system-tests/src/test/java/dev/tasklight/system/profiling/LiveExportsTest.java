package dev.tasklight.system.profiling;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.tasklight.cli.internal.Main;
import dev.tasklight.system.support.InProcess;
import dev.tasklight.system.support.Launching;
import dev.tasklight.testing.Command;
import dev.tasklight.testing.exports.ReadBack;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** The exports of a real job, whose times nobody made up. */
class LiveExportsTest {
  @TempDir Path directory;

  @Test
  @Timeout(300)
  void aJobThatIsToggledAndThenKilledExportsWhatItsReportCounts() throws Exception {
    Path trace = directory.resolve("run");
    Command job =
        Command.java(
            Launching.QUICK_JVM,
            Main.class.getName(),
            "run",
            "-np",
            2,
            "--launcher",
            "local",
            "--jvm-opt",
            Launching.QUICK_JVM,
            "--threads",
            1,
            "--profile=trace(dir=" + trace + ")",
            "--example",
            "taskbench",
            "--type",
            "stencil_1d",
            "--width",
            4,
            "--steps",
            100_000,
            "--kernel",
            "compute_bound",
            "--iter",
            300_000);
    try (Command.Running running = job.start()) {
      long before = awaitMessages(trace, 10, running);
      InProcess.tasklight("ctl", trace, "off").outOrFail();
      InProcess.tasklight("ctl", trace, "on").outOrFail();
      awaitMessages(trace, awaitMessages(trace, before, running) + 10, running);
      List<ProcessHandle> ranks = running.process().descendants().toList();
      ranks.forEach(ProcessHandle::destroyForcibly);
      assertThat(running.await().exitCode()).isNotZero();
    }
    assertThat(InProcess.tasklight("check", trace).exitCode()).isEqualTo(1);
    JsonNode report = InProcess.report(trace, List.of());
    for (String format : ReadBack.FORMATS) {
      ReadBack.of(format, InProcess.export(trace, format, directory.resolve(format), List.of()))
          .assertAgreesWith(report);
    }
    InProcess.tasklight("view", trace).outOrFail();
  }

  private static long awaitMessages(Path trace, long atLeast, Command.Running job)
      throws Exception {
    while (true) {
      assertThat(job.process().isAlive()).as(job::outSoFar).isTrue();
      Command.Result report = InProcess.tasklight("report", trace, "--json");
      long sent =
          report.exitCode() == 0
              ? new ObjectMapper().readTree(report.out()).at("/messages/sent").asLong()
              : 0;
      if (sent >= atLeast) {
        return sent;
      }
      Thread.sleep(300);
    }
  }
}
