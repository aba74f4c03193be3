package dev.tasklight.internal.tracing;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tasklight.profile.Counter;
import dev.tasklight.profile.Region;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Caliper's options of the report at exit. */
class ReportLayoutTest {
  private static final Counter CELLS = Counter.named("cells", "");
  private static final Region OUTER = Region.named("outer");
  private static final Region INNER = Region.named("inner_kernel");

  @TempDir Path dir;

  @SuppressWarnings("try")
  private List<String> report(int ranks, String options) throws IOException {
    Path file = dir.resolve("report.txt");
    Rings.job(
        ranks,
        "runtime-report(output=" + file + ")," + options,
        world -> {
          try (var outer = OUTER.enter();
              var inner = INNER.enter()) {
            CELLS.add(10 + world.rank());
            Thread.sleep(20);
          }
        });
    return Files.readAllLines(file);
  }

  @Test
  void ranksShareATableOfInclusiveOrExclusiveTimes() throws IOException {
    List<String> inclusive = report(2, "calc.inclusive,region.count");
    assertThat(inclusive.get(0)).containsSubsequence("Min time/rank", "Calls", "Counters");
    assertThat(inclusive.get(1)).matches("outer .* 100.00 +2  cells 21 \\(.*/s\\)");

    List<String> exclusive = report(2, "calc.inclusive=false,region.count=false");
    assertThat(exclusive.get(0)).doesNotContain("Calls");
    assertThat(share(exclusive.get(1)) + share(exclusive.get(2))).isBetween(99.98, 100.02);
  }

  @Test
  void eachRankCanHaveItsOwnTable() throws IOException {
    String options = "aggregate_across_ranks=false,max_column_width=8,print.metadata,metadata(n=4)";
    assertThat(String.join("\n", report(2, options)))
        .containsPattern("(?m)^n: +4$")
        .containsSubsequence("Rank 0", "Time (E)", "  in~~el ", "cells 10", "Rank 1", "cells 11");
    assertThat(report(1, "aggregate_across_ranks").get(0)).contains("Max time/rank");
  }

  private static double share(String row) {
    return Double.parseDouble(row.strip().split(" +", -1)[4]);
  }
}
