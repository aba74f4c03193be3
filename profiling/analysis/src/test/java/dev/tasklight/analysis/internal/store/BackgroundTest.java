package dev.tasklight.analysis.internal.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;

class BackgroundTest {
  /** A close that threw the failure again would hide it behind "Self-suppression not permitted". */
  @Test
  void onlyAskingForTheResultThrowsTheFailure() {
    RuntimeException failure = new IllegalStateException("no scratch space");
    Background<Long> work =
        Background.start(
            () -> {
              throw failure;
            });

    assertThat(work.awaitEnd()).isFalse();
    assertThatThrownBy(work::get).isSameAs(failure);
    assertThat(Background.start(() -> 1L).awaitEnd()).isTrue();
  }
}
