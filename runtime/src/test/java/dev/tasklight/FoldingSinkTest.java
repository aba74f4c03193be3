package dev.tasklight;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Map;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FoldingSinkTest {
  @ParameterizedTest
  @ValueSource(ints = {1, 4})
  void itFoldsAcrossRanksAndFencesUntilTaken(int ranks) {
    Jobs.run(
        ranks,
        2,
        world -> {
          Graph g = world.graph("g");
          var node = g.longTemplate("node");
          var sums = g.sink("sums", Long.class, Codecs.LONGS, FoldingSinkTest::addInPlace);
          var out = node.edgeTo(sums);
          node.body(
              (k, t) -> {
                long[] both = {
                  1, k
                }; // One object goes to two keys, whose folds each change theirs.
                out.send(t, k % 2, both);
                out.send(t, 2L, both);
              });
          try (Run run = g.start()) {
            for (int fences : new int[] {2, 1}) {
              for (int fence = 0; fence < fences; fence++) {
                if (world.rank() == 0) {
                  LongStream.range(0, 1000).forEach(k -> run.invoke(node, k));
                }
                run.fence();
              }
              Map<Long, long[]> all = run.gather(sums, 0);
              if (world.rank() == 0) {
                assertThat(all).containsOnlyKeys(0L, 1L, 2L);
                assertThat(all.get(1L)).containsExactly(500L * fences, 250_000L * fences);
                assertThat(all.get(2L)).containsExactly(1000L * fences, 499_500L * fences);
              }
            }
          }
        });
  }

  @Test
  void aTakeSeesOnlyWhatAFenceHasCovered() {
    Jobs.run(
        1,
        1,
        world -> {
          Graph g = world.graph("g");
          var sums = g.sink("sums", String.class, Codecs.INT, Integer::sum);
          try (Run run = g.start()) {
            run.seed(sums, "a", 1);
            run.seed(sums, "a", 2);
            run.fence();
            run.seed(sums, "a", 4);
            assertThat(run.take(sums)).isEqualTo(Map.of("a", 3));
            assertThatThrownBy(() -> run.expect(sums, "a", 1))
                .isInstanceOf(IllegalArgumentException.class);
            run.fence();
            assertThat(run.take(sums)).isEqualTo(Map.of("a", 4));
          }
        });
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aFoldThatThrowsFailsTheRunWithItsKey(boolean acrossFences) {
    Jobs.run(
        1,
        1,
        world -> {
          Graph g = world.graph("g");
          var sums = g.sink("sums", String.class, Codecs.INT, Math::addExact);
          try (Run run = g.start()) {
            run.seed(sums, "a", Integer.MAX_VALUE);
            if (acrossFences) {
              run.fence();
            }
            assertThatThrownBy(
                    () -> {
                      run.seed(sums, "a", 1);
                      run.fence();
                    })
                .isInstanceOf(TaskFailedException.class)
                .hasMessageContainingAll("fold", "sums", "a", "overflow");
          }
        });
  }

  @Test
  void aReusedBufferIsAnErrorAndNotAWrongSum() {
    Jobs.run(
        1,
        1,
        world -> {
          Graph g = world.graph("g");
          var node = g.longTemplate("node");
          var out =
              node.edgeTo(g.sink("sums", Long.class, Codecs.LONGS, FoldingSinkTest::addInPlace));
          long[] buffer = new long[2];
          node.body(
              (k, t) -> {
                buffer[0] = k;
                out.send(t, 0L, buffer);
              });
          assertThatThrownBy(
                  () ->
                      Jobs.seedAndFence(
                          world,
                          g,
                          run -> LongStream.of(1, 2, 3).forEach(k -> run.invoke(node, k))))
              .hasMessageContaining("changed after it was sent");
        });
  }

  private static long[] addInPlace(long[] sum, long[] more) {
    sum[0] += more[0];
    sum[1] += more[1];
    return sum;
  }
}
