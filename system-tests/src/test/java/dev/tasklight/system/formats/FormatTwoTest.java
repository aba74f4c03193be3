package dev.tasklight.system.formats;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A run of {@link FormatTwoProgram} that version 0.2.0 recorded. */
class FormatTwoTest {
  private final KeptTrace kept = KeptTrace.ofFormat(2);

  @ParameterizedTest
  @ValueSource(strings = {"trace.tlt", "ranks"})
  void itsEventsAreTheSame(String path) throws IOException {
    // Measurements may gain fields, each of which adds a line.
    assertThat(kept.events(path)).containsAll(kept.keptEvents());
  }

  @ParameterizedTest
  @ValueSource(strings = {"trace.tlt", "ranks"})
  void itsReportHasTheSameFigures(String path) throws IOException {
    kept.assertSameFigures(path);
  }
}
