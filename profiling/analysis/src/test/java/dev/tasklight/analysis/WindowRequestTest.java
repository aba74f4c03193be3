package dev.tasklight.analysis;

import static dev.tasklight.analysis.internal.Runs.MS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tasklight.analysis.internal.Runs;
import dev.tasklight.analysis.internal.replay.WhatIf;
import dev.tasklight.analysis.internal.window.BadRequestException;
import dev.tasklight.testing.synthetic.SyntheticThread;
import dev.tasklight.trace.ThreadRole;
import dev.tasklight.trace.Trace;
import dev.tasklight.trace.TracedRegion;
import dev.tasklight.trace.Window;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WindowRequestTest {
  @TempDir Path directory;

  private Window resolve(String from, String to, String phase, String epochs, String ranks)
      throws IOException {
    Runs.write(
        directory,
        4,
        1,
        run -> {
          SyntheticThread main = run.rank(0).thread(ThreadRole.USER, "main");
          main.writer().mark(5 * MS, "warm");
          main.fenceBegin(0, 6 * MS)
              .end(10 * MS)
              .regionBegin(run.region("solve", TracedRegion.Kind.PHASE), 12 * MS);
          main.fenceBegin(1, 13 * MS).end(20 * MS).fenceBegin(2, 21 * MS).end(30 * MS).end(35 * MS);
          main.writer().mark(40 * MS, "warm");
          run.rank(1).thread(ThreadRole.USER, "main").fenceBegin(0, 0).end(11 * MS);
        });
    try (Trace trace = Trace.open(directory)) {
      return new WindowRequest(from, to, phase, epochs, ranks).resolve(trace);
    }
  }

  @ParameterizedTest
  @CsvSource({
    "2ms, 0.03s, , , 2, 30",
    "warm, warm, , , 5, 40",
    ", , solve, , 12, 35",
    ", , , 1, 10, 20",
    ", , , graph:1-, 10, 30",
    "0, 18000 us, solve, 0-1, 12, 18"
  })
  void theGivenPartsAllHold(
      String from, String to, String phase, String epochs, long fromMs, long toMs)
      throws IOException {
    assertThat(resolve(from, to, phase, epochs, null))
        .isEqualTo(Window.between(fromMs * MS, toMs * MS));
  }

  @Test
  void ranksAreListsOfRanges() throws IOException {
    assertThat(resolve(null, null, null, null, "0, 2-").ranks()).containsExactlyInAnyOrder(0, 2, 3);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "90 | | | | | '90' is not a time",
        "cold | | | | | no mark 'cold'; it has warm",
        "1h | | | | | the trace ends at 40.0 ms",
        "9ms | 3ms | | | | the window is empty",
        " | | slove | | | no phase 'slove'; it has solve",
        " | | | 7 | | no epoch '7'; it has graph:0-2",
        " | | | 3-1 | | --epochs takes",
        " | | | | 0-99999999999 | no rank 99999999999; its last is 3",
        " | | | | 1,,2 | --ranks takes"
      })
  void aMistakeIsNamed(
      String from, String to, String phase, String epochs, String ranks, String message) {
    assertThatThrownBy(() -> resolve(from, to, phase, epochs, ranks))
        .isInstanceOf(BadRequestException.class)
        .hasMessageContaining(message);
  }

  @ParameterizedTest
  @CsvSource({
    "12.5GB/s, 12.5e9",
    "100Gbit/s, 12.5e9",
    "100 Gbps, 12.5e9",
    "1KiB/s, 1024",
    "1e6B/s, 1e6"
  })
  void bandwidthsAreInBytesOrBits(String text, double expected) {
    assertThat(WhatIf.parse(null, null, List.of(), null, text, null, false).bytesPerSecond())
        .isEqualTo(expected);
  }
}
