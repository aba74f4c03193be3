package dev.tasklight;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tasklight.internal.codec.ValueEncoder;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CodecsTest {
  enum Colour {
    RED,
    GREEN
  }

  sealed interface Tree permits Leaf, Fork {}

  record Leaf(String label) implements Tree {}

  record Fork(List<Tree> children) implements Tree {}

  private record Everything(
      boolean flag,
      byte tiny,
      short small,
      char letter,
      int count,
      long big,
      float ratio,
      double real,
      Integer absent,
      Colour colour,
      double[] tile,
      int[][] ragged,
      boolean[] mask,
      String[] names,
      List<long[]> rows,
      Tree tree) {}

  record Unsupported(Leaf fine, Map<String, Thread> table) {}

  @Test
  void aDerivedCodecCarriesAndCopiesEveryKindOfComponent() {
    Everything value =
        new Everything(
            true,
            (byte) -3,
            (short) -300,
            '\u20ac',
            -7,
            Long.MIN_VALUE,
            0.5f,
            -0.0,
            null,
            Colour.GREEN,
            new Random(1).doubles(50_000).toArray(),
            new int[][] {{1}, null, {}},
            new boolean[] {false, true},
            new String[] {"na\u00efve \ud83d\ude00", "\ud800", null},
            List.of(new long[] {1, 2}),
            new Fork(Arrays.asList(new Leaf("a"), null, new Fork(List.of()))));
    Codec<Everything> codec = Codecs.record(Everything.class);

    for (Everything twin : List.of(ValueEncoder.roundTrip(codec, value), codec.copy(value))) {
      assertThat(twin).usingRecursiveComparison().isEqualTo(value);
      assertThat(twin.tile()).isNotSameAs(value.tile());
      assertThat(twin.ragged()[0]).isNotSameAs(value.ragged()[0]);
      assertThat(twin.rows().get(0)).isNotSameAs(value.rows().get(0));
    }
  }

  @Test
  void aLongListOfNothingsAndALongArrayOfStringsArriveWhole() {
    record Nothing() {}
    List<Nothing> nothings = Collections.nCopies(5000, new Nothing());
    assertThat(ValueEncoder.roundTrip(Codecs.list(Codecs.record(Nothing.class)), nothings))
        .isEqualTo(nothings);
    String[] names = IntStream.range(0, 5000).mapToObj(Integer::toString).toArray(String[]::new);
    assertThat(ValueEncoder.roundTrip(Codecs.record(String[].class), names)).isEqualTo(names);
  }

  @Test
  void aComponentThatCannotTravelIsNamed() {
    assertThatThrownBy(() -> Codecs.record(Unsupported.class))
        .hasMessageContainingAll("Unsupported.table.<value>", "java.lang.Thread");
  }

  @ParameterizedTest
  @CsvSource({"0,left 4 bytes unread", "2,more than was written"})
  void aCodecThatReadsOtherThanItWroteIsCaught(int reads, String message) {
    Codec<Integer> lopsided =
        new Codec<>() {
          @Override
          public void encode(Integer value, Encoder out) {
            out.writeInt(value);
          }

          @Override
          public Integer decode(Decoder in) {
            return IntStream.range(0, reads).map(i -> in.readInt()).sum();
          }
        };
    assertThatThrownBy(() -> lopsided.copy(1)).hasMessageContaining(message);
  }
}
