package dev.tasklight.analysis.internal.graph;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tasklight.analysis.internal.Runs;
import dev.tasklight.analysis.internal.window.Selection;
import dev.tasklight.testing.synthetic.SyntheticThread;
import dev.tasklight.trace.MessageKind;
import dev.tasklight.trace.Sources;
import dev.tasklight.trace.Trace;
import dev.tasklight.trace.internal.format.SourceBits;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DependenciesTest {
  @TempDir Path directory;

  private List<String> dependencies() throws IOException {
    List<String> found = new ArrayList<>();
    try (Trace trace = Trace.open(directory);
        ExecutedGraph graph = ExecutedGraph.read(Selection.all(trace))) {
      Dependencies.forEach(
          graph,
          (producer, consumer, input, message) ->
              found.add(
                  graph.key(producer).get("i")
                      + ">"
                      + graph.key(consumer).get("i")
                      + (message == ExecutedGraph.NONE
                          ? ""
                          : " from rank " + graph.fromRank(message))));
    }
    return found;
  }

  @Test
  void aValueIsFollowedThroughAFlushAndARelay() throws IOException {
    Runs.write(
        directory,
        3,
        1,
        run -> {
          int t = run.template("t");
          SyntheticThread zero = run.worker(0, 0);
          long producer = zero.taskBegin(t, 1, 0, Sources.NONE);
          long flush = zero.newSource(SourceBits.FLUSH, true);
          zero.writer().flush(10, Sources.ordinal(flush), producer);
          long hop =
              run.worker(1, 0).receive(zero.send(MessageKind.BROADCAST, 1, 11, 8, -1, flush), 20);
          zero.end(100);
          long last =
              run.worker(2, 0)
                  .receive(run.worker(1, 0).send(MessageKind.BROADCAST, 2, 21, 8, -1, hop), 30);
          run.worker(1, 0).task(t, 2, 25, 26, hop);
          run.worker(2, 0).task(t, 3, 30, 230, last);
        });
    assertThat(dependencies()).containsExactly("1>2 from rank 0", "1>3 from rank 1");
    assertThat(Runs.report(directory).span().lengthNs())
        .as("the producer only until its flush")
        .isEqualTo(10 + 200);
    assertThat(Runs.report(directory).span().byTemplate().values()).containsExactly(210L);
  }

  @Test
  void everyContributionToAReductionCountsAndItsCountDoesNot() throws IOException {
    Runs.write(
        directory,
        1,
        1,
        run -> {
          int t = run.template("t");
          SyntheticThread worker = run.worker(0, 0);
          long sum = worker.newSource(SourceBits.REDUCTION, true);
          long first = worker.task(t, 1, 0, 10);
          worker.writer().contribution(11, sum, first);
          worker.writer().contribution(12, sum, first);
          worker.writer().contribution(31, sum, worker.task(t, 2, 20, 30));
          worker.writer().expectation(91, sum, worker.task(t, 3, 40, 90), 3);
          worker.task(t, 4, 100, 110, sum);
        });
    assertThat(dependencies()).containsExactlyInAnyOrder("1>4", "1>4", "2>4");
  }

  @Test
  void seedsPullsLimitsAndUnrecordedTasksAreNoDependencies() throws IOException {
    Runs.write(
        directory,
        2,
        1,
        run -> {
          int t = run.template("t");
          SyntheticThread zero = run.worker(0, 0);
          SyntheticThread one = run.worker(1, 0);
          long seed = one.receive(zero.send(MessageKind.SEED, 1, 1, 8, -1, zero.seed(t, 0, 0)), 5);
          long first = one.task(t, 1, 10, 20, seed);
          long pull = one.newSource(SourceBits.PULL, true);
          one.writer().pull(21, Sources.ordinal(pull), t, 0, first);
          one.taskBegin(t, 2, 30, first, pull, one.newSource(SourceBits.TASK, false));
          one.end(40);
        });
    assertThat(dependencies()).isEmpty();
    assertThat(Runs.report(directory).span().complete()).isFalse();
  }
}
