package dev.tasklight;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tasklight.Jobs.Ij;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class KeymapsTest {
  @Test
  void tilesAreDealtOverTheSquarestGrid() {
    ToIntFunction<Ij> ofSix = Keymaps.blockCyclic(6, Ij::i, Ij::j);
    assertThat(IntStream.range(0, 12).map(n -> ofSix.applyAsInt(new Ij(n / 4, n % 4))))
        .containsExactly(0, 1, 2, 0, 3, 4, 5, 3, 0, 1, 2, 0);
    assertThat(Keymaps.blockCyclic(6, -1, -1)).isEqualTo(5);
    assertThat(Keymaps.blockCyclic(7, 3, 9)).isEqualTo(2);
  }

  @Test
  void blocksAreContiguousAndDifferByOneAtMost() {
    assertThat(IntStream.range(0, 10).map(i -> Keymaps.blocks(4, 10, i)))
        .containsExactly(0, 0, 0, 1, 1, 1, 2, 2, 3, 3);
    assertThat(IntStream.range(0, 2).map(i -> Keymaps.blocks(4, 2, i))).containsExactly(0, 1);
    assertThat(Keymaps.blocks(1000, Long.MAX_VALUE, Long.MAX_VALUE - 1)).isEqualTo(999);
    assertThat(Keymaps.blocks(2, 4, Ij::j).applyAsInt(new Ij(0, 2))).isEqualTo(1);
  }

  @Test
  void badArgumentsAreNamed() {
    assertThatThrownBy(() -> Keymaps.blocks(4, 10, 10)).hasMessageContaining("index 10");
    assertThatThrownBy(() -> Keymaps.blockCyclic(0, 1, 1)).hasMessageContaining("ranks");
  }
}
