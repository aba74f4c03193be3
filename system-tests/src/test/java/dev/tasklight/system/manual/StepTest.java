package dev.tasklight.system.manual;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

/** The manual's checks are only as strict as this matching. */
class StepTest {
  @Test
  void figuresMustMatchByDefault() {
    Step step = Step.parse("$ run\n12 tasks in ...s\n").get(0);
    assertThat(step.missingFrom("12  tasks in 3 ms")).isEmpty();
    assertThat(step.missingFrom("13 tasks in 3 ms")).containsExactly("12 tasks in ...s");
  }

  @Test
  void wordsMustMatchWhereFiguresVary() {
    Step step = Step.parse("$ run # figures vary\nsort took 1.25 s, 40%\n").get(0);
    assertThat(step.missingFrom("sort took 980 ms, 7.5%")).isEmpty();
    assertThat(step.missingFrom("fill took 1.25 s, 40%")).hasSize(1);
  }

  @Test
  void aBackslashContinuesACommand() {
    assertThat(Step.parse("$ one \\\n two\nout\n$ three\n"))
        .containsExactly(new Step("one  two", List.of("out")), new Step("three", List.of()));
  }
}
