package dev.tasklight.analysis.internal.graph;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tasklight.analysis.internal.Runs;
import dev.tasklight.analysis.internal.model.Report;
import dev.tasklight.analysis.internal.model.Wiring;
import dev.tasklight.trace.Sources;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A graph that spans many batches of nodes, and several segments of each column. */
class LargeGraphTest {
  private static final int STEPS = 150_000;

  /** Makes the times of one segment lie further apart than 32 bits can tell. */
  private static final long STEP_NS = 100_000;

  @TempDir Path directory;

  @Test
  void aLongChainBetweenTwoRanksThatOneTaskGathersHasExactFigures() throws IOException {
    Runs.write(
        directory,
        2,
        1,
        run -> {
          int step = run.template("step");
          int edge = run.edge(step, step, 0);
          long[] ofRankZero = new long[STEPS / 2];
          long input = Sources.NONE;
          for (int i = 0; i < STEPS; i++) {
            int rank = i / 10 % 2;
            long nowNs = i * STEP_NS;
            long key = i == STEPS - 1 ? 7 : i;
            input = run.worker(rank, 0).task(step, key, nowNs, nowNs + 900, input);
            if (rank == 0) {
              ofRankZero[i / 20 * 10 + i % 10] = input;
            }
            if (i % 10 == 9) {
              var sent = run.worker(rank, 0).send(1 - rank, nowNs + 900, 8, edge, input);
              input = run.worker(1 - rank, 0).receive(sent, nowNs + 950);
            }
          }
          long endNs = STEPS * STEP_NS;
          run.worker(0, 0).task(run.template("sum"), 0, endNs, endNs + 100, ofRankZero);
        });
    Report report = Runs.report(directory);

    assertThat(report.tasks())
        .isEqualTo(new Report.TaskTotals(STEPS + 1, STEPS * 900L + 100, STEPS - 1 + STEPS / 2));
    assertThat(report.wallNs()).isEqualTo(STEPS * STEP_NS + 100);
    assertThat(report.span().lengthNs()).isEqualTo(STEPS * 900L);
    assertThat(report.messages().received()).isEqualTo(STEPS / 10);
    assertThat(report.templates().get(0).delay().totalNs())
        .isEqualTo((STEPS - 1) * (STEP_NS - 900) - (STEPS / 10 - 1) * 50L);
    assertThat(report.wiring().rerunKeys())
        .containsExactly(new Wiring.RerunKeys("step", 1, Map.of("i", 7L)));
  }
}
