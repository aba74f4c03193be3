package dev.tasklight.examples.internal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tasklight.examples.internal.workflow.WorkflowReplay;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PreflightTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "--profile pom.xml",
        "--threads 2 pom.xml --transport=tcp --scale 0 --profile=report",
        "--transport tcp --threads=2 -- pom.xml"
      })
  void aProgramThatCanStartKeepsItsProfile(String line) {
    String[] args = line.split(" ");
    assertThat(Preflight.argumentsForWorld(WorkflowReplay::new, args)).isEqualTo(args);
  }
}
