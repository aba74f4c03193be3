package dev.tasklight.workloads.internal.cholesky;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tasklight.workloads.internal.cholesky.LocalTiles.Index;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ResidualTest {
  @ParameterizedTest
  @ValueSource(doubles = {1, 1e-200, 1e200})
  void itIsTinyForTheTrueFactorAndNearTheFrobeniusRatioForAWrongOne(double scale) {
    // min(i, j) = L L' for the lower triangle of ones.
    Tiling tiling = Tiling.of(10, 4, 1);
    LocalTiles a = new LocalTiles(tiling, 0);
    a.fill((i, j) -> (j + 1) * scale);
    LocalTiles l = new LocalTiles(tiling, 0);
    l.fill((i, j) -> Math.sqrt(scale));
    Map<Index, double[]> factor = l.owned().stream().collect(Collectors.toMap(x -> x, l::tile));
    Residual residual = new Residual(a, UnaryOperator.identity());

    assertThat(residual.of(factor)).isLessThan(1e-15);

    // This changes 2 x 6 + 1 entries of L L' by about 1e-6, and |A| is 45.1.
    l.add(9, 3, 1e-6 * Math.sqrt(scale));
    double ratio = 1e-6 * Math.sqrt(2 * 6 + 4) / 45.1;
    assertThat(residual.of(factor)).isBetween(ratio / 2, ratio * 2);
  }
}
