package dev.tasklight.analysis.internal.replay;

import static dev.tasklight.analysis.internal.Runs.MS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tasklight.analysis.internal.Runs;
import dev.tasklight.analysis.internal.window.Selection;
import dev.tasklight.testing.synthetic.SyntheticThread;
import dev.tasklight.trace.Activity;
import dev.tasklight.trace.MessageKind;
import dev.tasklight.trace.Sources;
import dev.tasklight.trace.ThreadRole;
import dev.tasklight.trace.Trace;
import dev.tasklight.trace.internal.format.SourceBits;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WhatIfTest {
  @TempDir Path directory;

  private long predict(
      Integer workers, Map<String, Double> speedups, Long latencyNs, Double bytesPerSecond)
      throws IOException {
    return predict(new WhatIf(workers, null, speedups, latencyNs, bytesPerSecond, false, false));
  }

  private long predict(WhatIf changes) throws IOException {
    try (Trace trace = Trace.open(directory)) {
      WhatIf.Prediction prediction = changes.predict(Selection.all(trace));
      assertThat(prediction.replayedNs()).isEqualTo(prediction.measuredNs());
      return prediction.predictedNs();
    }
  }

  @ParameterizedTest
  @CsvSource({"1, 22", "2, 16", "5, 13", "1000, 11"})
  void moreWorkersShortenOnlyTheParallelPart(int workers, long expectedMs) throws IOException {
    Runs.chainThenFan(directory, 10, 12);
    assertThat(predict(workers, Map.of(), null, null)).isEqualTo(expectedMs * MS);
  }

  @Test
  void aFasterTemplateShortensOnlyItsOwnTasks() throws IOException {
    Runs.chainThenFan(directory, 10, 12, 4);
    assertThat(predict(null, Map.of("work", 4.0), null, null)).isEqualTo(13 * MS);
    assertThatThrownBy(() -> predict(null, Map.of("wrok", 2.0), null, null))
        .hasMessage("the trace has no template 'wrok'; it has prepare, work");
  }

  @Test
  void anotherNetworkChangesEveryStep() throws IOException {
    Runs.lockStep(directory, 11, 1000, MS, MS);
    // No message is small, so all of their 1,000 ns counts as the time of their bytes.
    assertThat(predict(null, Map.of(), 2 * MS, null)).isEqualTo(11 * MS + 10 * (2 * MS + 1000));
    assertThat(predict(null, Map.of(), 0L, 1e7)).isEqualTo(11 * MS + 10 * MS);
  }

  /** Two epochs. In the first, a large message takes 5 ms, and a fence's wave takes 1 us. */
  private void largeMessageThenFence() {
    Runs.write(
        directory,
        2,
        1,
        run -> {
          int t = run.template("t");
          SyntheticThread main = run.rank(0).thread(ThreadRole.USER, "main");
          long producer = run.worker(0, 0).task(t, 0, 0, MS);
          var value = run.worker(0, 0).send(1, MS, 4_000_000, -1, producer);
          run.worker(1, 0).task(t, 1, 6 * MS, 7 * MS, run.worker(1, 0).receive(value, 6 * MS));
          main.fenceBegin(0, 0);
          run.worker(0, 0)
              .receive(
                  run.worker(1, 0).send(MessageKind.WAVE, 0, 7 * MS, 16, -1, Sources.NONE),
                  7 * MS + 1000);
          main.end(8 * MS).begin(Activity.COLLECTIVE, 8 * MS).end(9 * MS);
          run.worker(0, 0).task(t, 2, 9 * MS, 10 * MS, main.seed(t, 0, 9 * MS));
        });
  }

  @Test
  void latencyKeepsTheTimeOfBytesAndAppliesToFencesAndCollectives() throws IOException {
    largeMessageThenFence();
    int hops = 1 + 4 + 2;
    assertThat(predict(null, Map.of(), MS + 1000, null)).isEqualTo((10 + hops) * MS);
  }

  @Test
  void bandwidthKeepsTheLatency() throws IOException {
    largeMessageThenFence();
    assertThat(predict(null, Map.of(), null, 4e9)).isEqualTo(6 * MS + 1000);
  }

  @Test
  void theLongestPathFirstStartsALongTaskEarly() throws IOException {
    Runs.longTaskLast(directory);
    assertThat(predict(new WhatIf(null, null, Map.of(), null, null, true, false)))
        .isEqualTo(20 * MS);
  }

  @Test
  void balancedRanksShareTheirTasks() throws IOException {
    Runs.chainThenFan(directory, 1, 160, 40);
    assertThat(predict(new WhatIf(null, null, Map.of(), null, null, false, true)))
        .isEqualTo(101 * MS);
  }

  @Test
  void messagesOnOneLinkQueue() throws IOException {
    Runs.write(
        directory,
        2,
        1,
        run -> {
          int t = run.template("t");
          long producer = run.worker(0, 0).task(t, 0, 0, 100);
          long[] values = new long[3];
          Arrays.setAll(
              values,
              i ->
                  run.worker(1, 0).receive(run.worker(0, 0).send(1, 100, 1000, -1, producer), 110));
          run.worker(1, 0).task(t, 1, 110, 200, values);
        });
    assertThat(predict(null, Map.of(), 10L, 1e9)).isEqualTo(200 + 3000);
  }

  @Test
  void anEpochWaitsForAllTasksOfTheOneBeforeAndForTheUsersThread() throws IOException {
    Runs.write(
        directory,
        1,
        2,
        run -> {
          int slow = run.template("slow");
          int other = run.template("other");
          SyntheticThread main = run.rank(0).thread(ThreadRole.USER, "main");
          run.worker(0, 0).task(slow, 0, 0, 1000, main.seed(slow, 0, 0));
          run.worker(0, 1).task(other, 0, 0, 600, main.seed(other, 0, 0));
          run.worker(0, 0)
              .task(other, 1, 1100, 1200, main.fenceBegin(0, 0).end(1010).seed(other, 0, 1100));
        });
    assertThat(predict(null, Map.of("slow", 10.0), null, null)).isEqualTo(600 + 100 + 100);
  }

  @Test
  void aFlushComesSoonerInAFasterTask() throws IOException {
    Runs.write(
        directory,
        1,
        2,
        run -> {
          SyntheticThread zero = run.worker(0, 0);
          long generator = zero.taskBegin(run.template("generator"), 0, 0, Sources.NONE);
          long flush = zero.newSource(SourceBits.FLUSH, true);
          zero.writer().flush(200, Sources.ordinal(flush), generator);
          zero.end(1000);
          run.worker(0, 1).task(run.template("consumer"), 0, 200, 1100, flush);
        });
    assertThat(predict(null, Map.of("generator", 2.0), null, null)).isEqualTo(1000);
  }
}
