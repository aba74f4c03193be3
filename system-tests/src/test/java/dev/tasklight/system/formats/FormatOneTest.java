package dev.tasklight.system.formats;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A run of {@link EveryRecordProgram} that version 0.1.0 recorded. */
class FormatOneTest {
  private final KeptTrace kept = KeptTrace.ofFormat(1);

  @ParameterizedTest
  @ValueSource(strings = {"trace.tlt", "ranks"})
  void itsEventsAreTheSame(String path) throws IOException {
    assertThat(kept.events(path)).isEqualTo(kept.keptEvents());
  }

  @ParameterizedTest
  @ValueSource(strings = {"trace.tlt", "ranks"})
  void itsReportHasTheSameFigures(String path) throws IOException {
    kept.assertSameFigures(path);
  }

  @Test
  void itsReportSaysWhatWasNotMeasured() throws IOException {
    JsonNode report = kept.report("trace.tlt");

    assertThat(report.path("caveats").toString()).contains("did not measure CPU time");
    assertThat(report.path("templates").findValues("cpu_ns"))
        .isNotEmpty()
        .allMatch(JsonNode::isNull);
    assertThat(report.path("findings").findValuesAsText("kind"))
        .isSubsetOf("gc", "seeding", "serial", "communication");
    assertThat(report.path("findings").findValuesAsText("evidence"))
        .contains("This trace did not measure who allocates.");
  }
}
