package dev.tasklight.system.profiling;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.tasklight.Graph;
import dev.tasklight.Run;
import dev.tasklight.World;
import dev.tasklight.system.support.InProcess;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A chain of asynchronous tasks over two ranks, whose waits every analysis must go through. */
class AsyncTraceTest {
  private static final int TASKS = 4;
  private static final long WAIT_MS = 100;

  /** The timer starts a moment before its body returns, so only half of it is counted on. */
  private static final long LEAST_NS = TASKS * MILLISECONDS.toNanos(WAIT_MS) / 2;

  @TempDir Path directory;

  @Test
  void theWaitsAreOnTheCriticalPathAndInTheSpanAndTheReplay() throws IOException {
    World.inProcess(
        2, new String[] {"--threads", "1", "--profile=trace(dir=" + directory + ")"}, this::chain);

    assertThat(InProcess.tasklight("check", directory).outOrFail()).contains("The trace is whole");
    JsonNode report = InProcess.report(directory, List.of());
    JsonNode path = report.get("critical_path");
    assertThat(path.get("await_ns").asLong()).isGreaterThan(LEAST_NS);
    assertThat(
            List.of("compute", "queue", "transfer", "seeding", "gate", "await").stream()
                .mapToLong(part -> path.get(part + "_ns").asLong())
                .sum())
        .isEqualTo(report.get("wall_ns").asLong());
    assertThat(path.get("steps"))
        .filteredOn(step -> step.get("kind").asText().equals("await"))
        .extracting(step -> step.get("template").asText() + step.get("key").elements().next())
        .containsOnly("fetch0", "fetch1", "fetch2", "fetch3");
    assertThat(report.at("/span/length_ns").asLong()).isGreaterThan(LEAST_NS);
    assertThat(report.at("/tasks/dependencies").asLong()).isEqualTo(TASKS - 1);
    assertThat(report.get("idle_causes").findValuesAsText("cause")).contains("await");
    JsonNode time = report.get("worker_time");
    assertThat(time.get("total_ns").asLong()).isEqualTo(2 * report.get("wall_ns").asLong());
    assertThat(
            report.get("idle_causes").findValues("ns").stream().mapToLong(JsonNode::asLong).sum())
        .isEqualTo(time.get("idle_ns").asLong());
    assertThat(report.at("/epochs/list/0/ns").asLong())
        .isGreaterThan(path.get("await_ns").asLong());

    String whatIf =
        InProcess.tasklight("whatif", directory, "--speedup", "fetch=1000", "--json").outOrFail();
    assertThat(new ObjectMapper().readTree(whatIf).get("predicted_ns").asLong())
        .isGreaterThanOrEqualTo(path.get("await_ns").asLong());
  }

  /** Odd tasks flush their send and wait once more, and the last task ends in a wait. */
  private void chain(World world) {
    Graph graph = world.graph("chain");
    var fetch = graph.longTemplate("fetch").keymap(k -> (int) (k / 2));
    var go = fetch.awaits("go");
    var next = fetch.edgeTo(go);
    fetch.asyncBody(
        (k, t) ->
            after(WAIT_MS)
                .thenCompose(
                    none -> {
                      if (k + 1 < TASKS) {
                        next.signal(t, k + 1);
                      }
                      if (k % 2 == 0) {
                        return CompletableFuture.completedFuture(null);
                      }
                      t.flush();
                      return after(WAIT_MS / 5);
                    }));
    try (Run run = graph.start()) {
      if (world.rank() == 0) {
        run.signal(go, 0);
      }
      run.fence();
    }
  }

  private static CompletableFuture<Void> after(long ms) {
    return new CompletableFuture<Void>().completeOnTimeout(null, ms, MILLISECONDS);
  }
}
