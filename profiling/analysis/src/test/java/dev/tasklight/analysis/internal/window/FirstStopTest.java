package dev.tasklight.analysis.internal.window;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tasklight.analysis.internal.Runs;
import dev.tasklight.analysis.internal.check.Checker;
import dev.tasklight.analysis.internal.model.Wording;
import dev.tasklight.analysis.internal.render.ReportText;
import dev.tasklight.testing.synthetic.SyntheticTrace;
import dev.tasklight.trace.Trace;
import dev.tasklight.trace.TracedRank;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FirstStopTest {
  @TempDir Path directory;

  /** Each rank's end is in milliseconds, followed by a T if it noted SIGTERM then. */
  private static void endAt(SyntheticTrace run, String... ends) {
    for (int rank = 0; rank < ends.length; rank++) {
      long endNs = Long.parseLong(ends[rank].replace("T", "")) * Runs.MS;
      if (ends[rank].endsWith("T")) {
        run.rank(rank).definitions().signal(endNs, "SIGTERM");
      }
      run.rank(rank).dieAt(endNs);
    }
  }

  private String firstToStop() throws IOException {
    try (Trace trace = Trace.open(directory)) {
      return FirstStop.of(Selection.all(trace))
          .map(first -> Wording.ranks(first.ranks()))
          .orElse("");
    }
  }

  @ParameterizedTest
  @CsvSource({
    "2000T 1000 2001T, rank 1",
    "2000 1000T 2001, rank 1",
    "9000 1500 1000, ranks 1-2",
    "2000T 1990T 2001T, ''",
    "2000 1100 2001, ''"
  })
  void aRankIsNamedOnlyIfItsLeadIsBeyondDoubt(String ends, String expected) throws IOException {
    Runs.write(directory, 3, 1, run -> endAt(run, ends.split(" ")));
    assertThat(firstToStop()).isEqualTo(expected);
  }

  @Test
  void aRankWhoseDiskFailedMayHaveLivedOn() throws IOException {
    Runs.write(
        directory,
        2,
        1,
        run -> {
          run.rank(1)
              .definitions()
              .gap(new TracedRank.Gap(TracedRank.Gap.Cause.DISK_FAILURE, 10, 20, 3));
          endAt(run, "9000", "1000");
        });
    assertThat(firstToStop()).isEmpty();
  }

  @Test
  void checkAndReportNameItEvenAmongMoreRanksThanTheyList() throws IOException {
    String[] ends = new String[12];
    Arrays.fill(ends, "2000T");
    ends[11] = "900";
    Runs.write(directory, ends.length, 1, run -> endAt(run, ends));
    String sentence = "rank 11 stopped first: last seen at 900 ms, 1.10 s before any other.";
    try (Trace trace = Trace.open(directory)) {
      assertThat(Checker.of(Selection.all(trace)).problems())
          .singleElement()
          .asString()
          .endsWith(sentence);
    }
    assertThat(ReportText.render(Runs.report(directory), false))
        .containsIgnoringWhitespaces(
            sentence,
            "warning on ranks 0-10 at 2.00 s: the process got SIGTERM",
            "doing last rank 11 cut off at 900 ms, before the others");
  }
}
