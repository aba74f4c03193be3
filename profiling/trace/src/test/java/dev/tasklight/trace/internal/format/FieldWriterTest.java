package dev.tasklight.trace.internal.format;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class FieldWriterTest {
  @Test
  void numbersOnBothSidesOfEveryPowerOfTwoTakeTheFewestBytesAndAreReadBack() {
    FieldWriter out = new FieldWriter();
    for (int bit = 0; bit < Long.SIZE; bit++) {
      for (long value : new long[] {(1L << bit) - 1, 1L << bit, (1L << bit) + 1}) {
        int from = out.size();
        out.unsigned(value);
        int bits = Long.SIZE - Long.numberOfLeadingZeros(value | 1);
        assertThat(out.size() - from).as("bytes of %d", value).isEqualTo((bits + 6) / 7);
        assertThat(new FieldReader(out.toArray(), from, out.size()).unsigned()).isEqualTo(value);
      }
    }
  }
}
