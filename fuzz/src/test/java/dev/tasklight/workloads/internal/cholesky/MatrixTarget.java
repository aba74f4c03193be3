package dev.tasklight.workloads.internal.cholesky;

import dev.tasklight.fuzz.FuzzTarget;
import dev.tasklight.workloads.internal.harness.BadInputException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;

/** Matrix Market files. */
public final class MatrixTarget implements FuzzTarget {
  /** A larger matrix is only streamed, since storing it densely takes seconds. */
  private static final int LARGEST_STORED = 40;

  @Override
  public List<byte[]> seeds() {
    return FuzzTarget.utf8(
        "%%MatrixMarket matrix coordinate real symmetric\n% why\n3 3 5\n1 1 4.0D+03\n2 1 -1.5\n1 2 -1.5\n3 3 1e308\n3 3 6\n",
        "\ufeff%%matrixmarket MATRIX coordinate integer general\r\n2 2 3\r\n1 1 4\r\n1 2 1\r\n2 1 1\r\n",
        "%%MatrixMarket matrix array double general\n2 2\n4\n.5\n.5\n3e0 % last\n");
  }

  @Override
  public boolean accepts(byte[] input) throws IOException {
    try {
      MatrixMarket file = new MatrixMarket(new ByteArrayInputStream(input));
      int order = file.order();
      file.forEachEntry(
          (i, j, value) ->
              FuzzTarget.check(
                  Math.min(i, j) >= 0 && Math.max(i, j) < order, "entries are inside"));
      if (order <= LARGEST_STORED) {
        requireFinite(Matrices.read(new ByteArrayInputStream(input), 2, 0, 1));
      }
      return true;
    } catch (BadInputException e) {
      return FuzzTarget.refusal(e);
    }
  }

  private static void requireFinite(LocalTiles matrix) {
    for (LocalTiles.Index index : matrix.owned()) {
      FuzzTarget.check(
          Arrays.stream(matrix.tile(index)).allMatch(Double::isFinite), "entries are finite");
    }
  }
}
