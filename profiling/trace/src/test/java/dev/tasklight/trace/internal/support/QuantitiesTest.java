package dev.tasklight.trace.internal.support;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class QuantitiesTest {
  @ParameterizedTest
  @CsvSource({
    "0, 0",
    "7ns, 7",
    "1.5ns, 2",
    "20us, 20000",
    "20µs, 20000",
    "20μs, 20000",
    "' 1.5 MS ', 1500000",
    ".5s, 500000000",
    "2.s, 2000000000",
    "1E-3s, 1000000",
    "2m, 120000000000",
    "2min, 120000000000",
    "1h, 3600000000000",
    "1000000000000000001ns, 1000000000000000001"
  })
  void aNumberWithAUnitIsReadExactly(String text, long ns) {
    assertThat(Quantities.timeNs(text)).hasValue(ns);
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "5", "s", "-1s", "1,5s", "1d", "0d", "1h30m", "1e999s", "warm-up"})
  void anythingElseIsNotATime(String text) {
    assertThat(Quantities.timeNs(text)).isEmpty();
  }

  @Test
  void aHugeTimeDoesNotOverflow() {
    assertThat(Quantities.timeNs("9e99h")).hasValue(Quantities.LARGEST);
  }

  @ParameterizedTest
  @CsvSource({
    "4096, 4096",
    "7b, 7",
    "1.5, 1",
    "2k, 2000",
    "500 MB, 500000000",
    "2GiB, 2147483648",
    ".5tb, 500000000000",
    "1e3kB, 1000000"
  })
  void sizesAreDecimalUnlessTheySayOtherwise(String text, long bytes) {
    assertThat(Quantities.bytes(text)).hasValue(bytes);
  }

  @ParameterizedTest
  @CsvSource({"12.5GB/s, 12.5e9", "100Gbit/s, 12.5e9", "100 Gbps, 12.5e9", "1KiB/s, 1024"})
  void ratesAreInBytesOrBits(String text, double expected) {
    assertThat(Quantities.bytesPerSecond(text)).hasValue(expected);
  }

  @Test
  void plainNumbersMayHaveSpaceAroundThem() {
    assertThat(Quantities.number(" 1.5E2 ")).hasValue(150);
    assertThat(Quantities.count(" 2147483647 ")).hasValue(Integer.MAX_VALUE);
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "big", "-1", "1,5", "2ki", "0GB/s", "1f", "NaN"})
  void nonsenseIsNoQuantityAtAll(String text) {
    assertThat(Quantities.bytes(text)).isEmpty();
    assertThat(Quantities.bytesPerSecond(text)).isEmpty();
    assertThat(Quantities.number(text)).isEmpty();
    assertThat(Quantities.count(text)).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"1.5", "2147483648"})
  void aCountIsWholeAndFitsAnInt(String text) {
    assertThat(Quantities.count(text)).isEmpty();
  }
}
