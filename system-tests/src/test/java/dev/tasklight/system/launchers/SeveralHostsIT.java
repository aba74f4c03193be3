package dev.tasklight.system.launchers;

import static dev.tasklight.system.support.Launching.program;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tasklight.system.support.Launching;
import dev.tasklight.system.support.UserPrograms;
import dev.tasklight.testing.Command;
import dev.tasklight.testing.Requires;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Three network namespaces play the containers of docker/compose.yaml, by the same script. */
class SeveralHostsIT {
  @TempDir Path directory;
  private Sandbox hosts;

  @BeforeEach
  void startHosts() throws InterruptedException {
    Stream.of("mpirun.openmpi", "ssh", "/usr/sbin/sshd").forEach(Requires::program);
    hosts = new Sandbox("three-hosts", directory);
  }

  @AfterEach
  void stopHosts() {
    if (hosts != null) {
      hosts.close();
    }
  }

  private Command cluster(String role) {
    return hosts
        .command(
            Command.checkout().resolve("docker/cluster"),
            role,
            directory.resolve("keys"),
            "head,node1,node2")
        .env("TASKLIGHT_JAVA_OPTS", Launching.QUICK_JVM);
  }

  @ParameterizedTest
  @ValueSource(strings = {"mpi", "tcp"})
  void rankZeroEndsWithTheWholeTraceOnOneClock(String transport) throws IOException {
    String out = cluster("demo").with("out/run", "--transport", transport).run().outOrFail();
    assertThat(out).contains("ranks: 3", "transport: " + transport);

    Path trace = directory.resolve("head/run/trace.tlt");
    Launching.assertWhole(trace);
    assertThat(out).contains("tasks: " + Launching.json("report", trace).at("/tasks/count") + "\n");
    JsonNode clocks = Launching.json("check", trace).get("clocks");
    for (int rank = 1; rank < 3; rank++) {
      assertThat(Math.round(Math.abs(clocks.get(rank).get("offset_ns").asLong()) / 1e9))
          .isEqualTo(1000 * rank);
      assertThat(directory.resolve("node" + rank + "/run"))
          .as("its own, and cleared")
          .isEmptyDirectory();
    }
  }

  @Test
  void filesOfManyPiecesArriveWhole() throws IOException {
    cluster("run")
        .with("--profile=trace(dir=out/run)", program(UserPrograms.ManyTasks.class))
        .run()
        .outOrFail();
    Path run = directory.resolve("head/run/trace.tlt");
    assertThat(Files.size(run)).isGreaterThan(3 * (2 << 20));
    Launching.assertWhole(run);
    assertThat(Launching.json("report", run).at("/tasks/count").asLong())
        .isEqualTo(3L * UserPrograms.ManyTasks.EACH);
  }

  @Test
  void ctlReachesRanksThatShareNoDirectory() throws Exception {
    try (Command.Running job =
        cluster("run")
            .with("--profile=trace(dir=out/run,paused)", program(UserPrograms.Lingers.class))
            .start()) {
      Launching.awaitOutput(job, "working");
      hosts.command(Launching.TASKLIGHT, "ctl", "out/run", "on").run().outOrFail();
      Launching.awaitOutput(job, job.outSoFar() + "working\n".repeat(3));
      Files.createFile(directory.resolve("stop"));
      job.await().outOrFail();
    }
    JsonNode messages =
        Launching.json("report", directory.resolve("head/run/trace.tlt")).at("/messages/matrix");
    for (int rank = 0; rank < 3; rank++) {
      assertThat(messages.get(rank).get((rank + 1) % 3).asLong())
          .as("recorded by rank %d", rank)
          .isPositive();
    }
  }

  @Test
  void aCutLinkEndsTheJobAndNamesTheRank() throws InterruptedException {
    try (Command.Running job =
        cluster("run")
            .with("--transport", "tcp", program(UserPrograms.Lingers.class))
            .env("TASKLIGHT_TCP_TIMEOUT", "5")
            .start()) {
      Launching.awaitOutput(job, "working");
      hosts.command("ip", "link", "set", "cable2", "down").run().outOrFail();
      Command.Result result = job.await();
      assertThat(result.exitCode()).isEqualTo(1);
      assertThat(result.err()).containsPattern("rank 2.*silent for 5 s");
    }
  }
}
