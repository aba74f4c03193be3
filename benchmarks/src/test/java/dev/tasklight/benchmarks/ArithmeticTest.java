package dev.tasklight.benchmarks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.tasklight.benchmarks.Comparison.Goal;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ArithmeticTest {
  @Test
  void theRatioIsTakenRoundByRoundAndThenItsMedian() {
    Series ours = new Series("ours", List.of(10.0, 40.0, 90.0), "");
    Series peer = new Series("peer", List.of(20.0, 10.0, 100.0), "");
    Comparison line = new Comparison("w", "ns", ours, peer, Goal.ratioAtMost(1));

    assertThat(Table.render(List.of(line)))
        .contains("| 40 (10 to 90) ", "| 0.9x (0.5 to 4) | <= 1x | met |");
    assertThat(new Comparison("w", "ns", ours, peer, Goal.ratioAtLeast(1)).verdict())
        .isEqualTo("missed");
    assertThat(new Comparison("w", "ns", ours, peer, Goal.excessAtMost(0)).result().median())
        .isEqualTo(-10);
  }

  @Test
  void sidesTakeTurnsAndAMissingOneIsSkippedWithItsReason() {
    List<String> order = new ArrayList<>();
    Function<String, Side> logging =
        name ->
            new Side(
                name,
                () -> {
                  order.add(name);
                  return Figures.parse("transport: tcp\nns_per_task: 1.5E3\n");
                });
    Side a = logging.apply("a");
    Side missing = new Side("missing", () -> Figures.parse("" + Lab.firstOnPath("no-such-peer")));

    Side.interleave(3, a, missing, logging.apply("b"));

    assertThat(order).containsExactly("a", "b", "b", "a", "a", "b");
    Comparison line =
        new Comparison("w", "ns", a.nsPerTask(), missing.nsPerTask(), Goal.ratioAtMost(1));
    assertThat(Table.render(List.of(line)))
        .contains("1500 (1500 to 1500)", "needs no-such-peer", "skipped");
  }

  @Test
  void metgIsTwiceAFixedOverheadPerTask() {
    List<Integer> iterations = Stream.iterate(1 << 20, i -> i > 0, i -> i / 2).toList();

    Curve curve = Curve.of(iterations, iter -> 3000 + 5.0 * iter);

    assertThat(curve.metgMicros()).isCloseTo(6, withinPercentage(5));
  }
}
