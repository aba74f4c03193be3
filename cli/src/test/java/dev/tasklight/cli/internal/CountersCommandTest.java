package dev.tasklight.cli.internal;

import static dev.tasklight.cli.internal.InProcess.tasklight;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class CountersCommandTest {
  @Test
  void countersListsTheTypesThatMatch() {
    assertThat(tasklight("counters").outOrFail()).contains("/tasks/count/*", "/runtime/cpu/time");
    assertThat(tasklight("counters", "/threads{locality#*/total}/idle*").outOrFail())
        .contains("/threads/idle-rate")
        .doesNotContain("/tasks/");
    assertThat(tasklight("counters", "/task/redy").err()).contains("did you mean '/tasks/ready'");
  }
}
