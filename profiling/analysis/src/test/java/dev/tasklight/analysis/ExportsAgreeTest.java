package dev.tasklight.analysis;

import static dev.tasklight.analysis.Exports.WHOLE;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tasklight.testing.exports.ReadBack;
import dev.tasklight.testing.synthetic.RingRun;
import dev.tasklight.testing.synthetic.RingRun.Fate;
import dev.tasklight.trace.internal.format.FileNames;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Every format, read back by another project's reader, against the report. */
class ExportsAgreeTest {
  @TempDir Path directory;

  static List<String> formats() {
    return ReadBack.FORMATS;
  }

  private JsonNode agree(String format, int ranks, Fate fate) throws Exception {
    return agree(format, ranks, fate, WHOLE);
  }

  private JsonNode agree(String format, int ranks, Fate fate, WindowRequest window)
      throws Exception {
    Path trace = RingRun.write(directory.resolve("run"), ranks, 6, fate);
    JsonNode report = Exports.report(trace, window);
    ReadBack.of(format, Exports.export(trace, format, directory.resolve("out"), window))
        .assertAgreesWith(report);
    return report;
  }

  @ParameterizedTest
  @MethodSource("formats")
  void onOneRank(String format) throws Exception {
    assertThat(agree(format, 1, Fate.COMPLETES).at("/tasks/count").asLong()).isEqualTo(12);
  }

  @ParameterizedTest
  @MethodSource("formats")
  void onTwelveRanks(String format) throws Exception {
    assertThat(agree(format, 12, Fate.COMPLETES).at("/messages/sent").asLong()).isEqualTo(72);
  }

  @ParameterizedTest
  @MethodSource("formats")
  void inAWindowThatCutsTasksAndMessages(String format) throws Exception {
    JsonNode report =
        agree(format, 12, Fate.COMPLETES, new WindowRequest("16us", "47us", null, null, null));
    assertThat(report.at("/messages/sent").asLong()).isEqualTo(36);
    assertThat(report.at("/messages/latency/count").asLong()).isEqualTo(24);
  }

  @ParameterizedTest
  @MethodSource("formats")
  void onSomeRanksInAWindowThatCutsRegions(String format) throws Exception {
    JsonNode report =
        agree(
            format,
            12,
            Fate.COMPLETES,
            new WindowRequest("12.5us", "42.5us", null, null, "3-4,11"));
    assertThat(report.at("/messages/latency/count").asLong()).isEqualTo(3);
  }

  @ParameterizedTest
  @MethodSource("formats")
  void afterAPause(String format) throws Exception {
    JsonNode report = agree(format, 3, Fate.PAUSES);
    assertThat(report.at("/messages/received").asLong())
        .isEqualTo(report.at("/messages/sent").asLong() + 3);
  }

  @ParameterizedTest
  @MethodSource("formats")
  void afterARankDied(String format) throws Exception {
    assertThat(agree(format, 3, Fate.LOSES_A_RANK).at("/tasks/count").asLong()).isEqualTo(19);
  }

  @ParameterizedTest
  @MethodSource("formats")
  void whenARankLeftNoFile(String format) throws Exception {
    Path trace = RingRun.write(directory.resolve("run"), 3, 4, Fate.COMPLETES);
    Files.delete(trace.resolve(FileNames.rankFile(1)));
    ReadBack.of(format, Exports.export(trace, format, directory.resolve("out"), WHOLE))
        .assertAgreesWith(Exports.report(trace, WHOLE));
  }

  @ParameterizedTest
  @MethodSource("formats")
  void inAGermanLocaleOverAnEarlierExport(String format) throws Exception {
    Exports.export(
        RingRun.write(directory.resolve("earlier"), 4, 9, Fate.COMPLETES),
        format,
        directory.resolve("out"),
        WHOLE);
    Locale before = Locale.getDefault();
    Locale.setDefault(Locale.GERMANY);
    try {
      agree(format, 2, Fate.COMPLETES);
    } finally {
      Locale.setDefault(before);
    }
  }

  @Test
  void anOtf2LocationMayOutgrowItsBuffer() throws Exception {
    Path trace = RingRun.write(directory.resolve("run"), 1, 6000, Fate.COMPLETES);
    Path archive = Exports.export(trace, "otf2", directory.resolve("out"), WHOLE);
    assertThat(Files.size(archive.resolve("traces/0.evt"))).isGreaterThan(256 << 10);
    ReadBack.of("otf2", archive).assertAgreesWith(Exports.report(trace, WHOLE));
  }
}
