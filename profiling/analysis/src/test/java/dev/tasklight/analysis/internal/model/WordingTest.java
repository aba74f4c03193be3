package dev.tasklight.analysis.internal.model;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class WordingTest {
  @ParameterizedTest
  @ValueSource(
      classes = {
        Object.class,
        String[][].class,
        boolean[].class,
        byte[].class,
        char[].class,
        short[].class,
        int[].class,
        long[][].class,
        float[].class,
        double[].class
      })
  void aClassIsSpelledAsInSourceCode(Class<?> type) {
    assertThat(Wording.type(type.getName())).isEqualTo(type.getTypeName());
  }
}
