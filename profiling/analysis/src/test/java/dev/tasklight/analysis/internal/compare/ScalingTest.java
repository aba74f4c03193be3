package dev.tasklight.analysis.internal.compare;

import static dev.tasklight.analysis.internal.Runs.MS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.tasklight.analysis.internal.Runs;
import dev.tasklight.analysis.internal.window.Selection;
import dev.tasklight.trace.Trace;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ScalingTest {
  @TempDir Path directory;

  private Scaling.Run larger(boolean weak, Path small, Path large) throws IOException {
    List<Scaling.Measured> runs = new ArrayList<>();
    for (Path path : List.of(large, small)) {
      try (Trace trace = Trace.open(path)) {
        runs.add(Scaling.Measured.of(path.toString(), Selection.all(trace)));
      }
    }
    Scaling.Run run = Scaler.of(runs, weak).runs().get(1);
    assertThat(
            run.loadBalance()
                * run.serialisation()
                * run.transfer()
                * run.runtime()
                / run.taskGrowth())
        .isCloseTo(run.efficiency(), within(1e-9));
    return run;
  }

  @Test
  void aSerialPhaseIsSerialisation() throws IOException {
    Scaling.Run run =
        larger(
            false,
            Runs.chainThenFan(directory.resolve("1"), 120, 80),
            Runs.chainThenFan(directory.resolve("2"), 120, 40, 40));
    assertThat(run)
        .extracting("speedup", "efficiency", "loadBalance", "serialisation", "mainLoss")
        .containsExactly(1.25, 0.625, 1.0, 0.625, Scaling.Factor.SERIALISATION);
  }

  @Test
  void anImbalanceWithTheSameLoadsIsLoadBalance() throws IOException {
    Scaling.Run run =
        larger(
            false,
            Runs.chainThenFan(directory.resolve("1"), 0, 200),
            Runs.chainThenFan(directory.resolve("2"), 0, 160, 40));
    assertThat(run)
        .extracting("speedup", "efficiency", "loadBalance", "serialisation", "mainLoss")
        .containsExactly(1.25, 0.625, 0.625, 1.0, Scaling.Factor.LOAD_BALANCE);
  }

  @Test
  void weakScalingNamesTheTemplateAndTheEdgeThatGrew() throws IOException {
    Scaling.Run run =
        larger(
            true,
            Runs.lockStep(directory.resolve("1"), 10, 0, MS),
            Runs.lockStep(directory.resolve("2"), 10, 1000, 2 * MS, 2 * MS));
    assertThat(run.taskGrowth()).isEqualTo(2);
    assertThat(run.mainLoss()).isEqualTo(Scaling.Factor.TASK_GROWTH);
    assertThat(run.grownTemplate()).isEqualTo(new Scaling.Growth("step", 20 * MS, 40 * MS));
    assertThat(run.grownEdge()).isEqualTo(new Scaling.Growth("step -> step.in", 0, 200_000));
  }
}
