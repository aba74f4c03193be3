package dev.tasklight.internal.key;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tasklight.comm.internal.wire.WireReader;
import dev.tasklight.comm.internal.wire.WireWriter;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class KeyTypeTest {
  enum Side {
    LEFT,
    RIGHT
  }

  record Pair(int i, int j) {}

  record Small(boolean flag, byte tiny, char letter, Side side, short small) {}

  record Wide(Pair at, String name, int[] path, long[] more, float real, Long boxed) {}

  record Point(double x, double y) {}

  record Unit() {}

  record Bad(List<String> names) {}

  static Stream<Object> keys() {
    return Stream.of(
        new Pair(-1, Integer.MAX_VALUE),
        new Small(true, (byte) -2, '\uffff', Side.RIGHT, (short) -9),
        wide("x", 1),
        new Unit(),
        "text",
        Long.MIN_VALUE,
        3,
        Side.LEFT,
        Double.NaN);
  }

  @ParameterizedTest
  @MethodSource("keys")
  void aKeyCrossesTheWireAndStillMatchesItself(Object key) {
    KeyType type = KeyType.of(key.getClass());
    WireWriter out = new WireWriter();
    type.write(key, type.bits(key), out);
    Object twin = type.read(new WireReader(out.segments()));

    assertThat(twin).hasSameClassAs(key);
    assertThat(type.print(twin, 0)).isEqualTo(type.print(key, 0));
    assertThat(type.bits(twin)).isEqualTo(type.bits(key));
    assertThat(type.equalGivenBits(key, twin)).isTrue();
  }

  @Test
  void keysWhoseHashesCollideStayApart() {
    KeyType type = KeyType.of(Wide.class);
    assertThat(type.bits(wide("Aa", 1))).isEqualTo(type.bits(wide("BB", 1)));
    Map<Wide, Integer> map = new KeyedMap<>(type);
    map.put(wide("Aa", 1), 1);
    map.put(wide("BB", 1), 2);
    assertThat(map.get(wide("Aa", 1))).isEqualTo(1);
    assertThat(map.get(wide("Aa", 2))).isNull();
  }

  @Test
  void everyKeyOfAGridHasItsOwnBitsAndNeighboursShareALock() {
    KeyType type = KeyType.of(Pair.class);
    long[] bits =
        IntStream.range(0, 128 * 128)
            .mapToLong(at -> type.bits(new Pair(at / 128 - 64, at % 128 - 64)))
            .toArray();
    assertThat(LongStream.of(bits).distinct().count()).isEqualTo(bits.length);
    assertThat(LongStream.of(bits).map(type::neighbourhood).distinct().count()).isEqualTo(4 * 4);
  }

  @Test
  void gridsOfArraysAndOfRoundDoublesHardlyEverShareTheirBits() {
    List<IntFunction<Object>> grids =
        List.of(
            at -> new int[] {at / 300, at % 300},
            at -> new long[] {(long) (at / 300) << 32 | (at % 300)},
            at -> new Point(Math.floorDiv(at, 300), at % 300));
    for (IntFunction<Object> grid : grids) {
      KeyType type = KeyType.of(grid.apply(0).getClass());
      assertThat(IntStream.range(0, 90_000).mapToObj(grid).mapToLong(type::bits).distinct().count())
          .isGreaterThan(89_990);
    }
  }

  @Test
  void aKeyWithoutArraysIsItsOwnSnapshot() {
    Pair key = new Pair(1, 2);
    assertThat(KeyType.of(Pair.class).snapshot(key)).isSameAs(key);
  }

  @Test
  void aKeyPrintsItsArraysByContent() {
    assertThat(KeyType.of(Wide.class).print(wide("x", 5), 0))
        .isEqualTo("Wide[at=Pair[i=1, j=2], name=x, path=[5, -1], more=[], real=1.5, boxed=7]");
  }

  @Test
  void aComponentThatCannotBeInAKeyIsNamed() {
    assertThatThrownBy(() -> KeyType.of(Bad.class))
        .hasMessageContainingAll("'names'", "java.util.List");
  }

  private static Wide wide(String name, int step) {
    return new Wide(new Pair(1, 2), name, new int[] {step, -1}, new long[0], 1.5f, 7L);
  }
}
