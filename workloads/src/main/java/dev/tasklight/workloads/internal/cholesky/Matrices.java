package dev.tasklight.workloads.internal.cholesky;

import dev.tasklight.workloads.internal.harness.BadInputException;
import java.io.IOException;
import java.io.InputStream;
import java.util.Locale;

/** Makes one rank's tiles of a symmetric matrix. No rank ever holds the others'. */
final class Matrices {
  /** Allows for a matrix that was symmetric until it was assembled in floating point. */
  private static final double ASYMMETRY = 1e-12;

  private Matrices() {}

  /** The Lehmer matrix, min(i, j) / max(i, j): dense, positive definite, of known determinant. */
  static LocalTiles lehmer(Tiling tiling, int rank) {
    LocalTiles matrix = new LocalTiles(tiling, rank);
    matrix.requireMemory(1);
    matrix.fill((i, j) -> (j + 1.0) / (i + 1.0));
    return matrix;
  }

  static LocalTiles read(InputStream in, int tile, int rank, int ranks) throws IOException {
    MatrixMarket file = new MatrixMarket(in);
    Tiling tiling = Tiling.of(file.order(), tile, ranks);
    LocalTiles lower = new LocalTiles(tiling, rank);
    LocalTiles upperTransposed = new LocalTiles(tiling, rank);
    lower.requireMemory(file.isSymmetric() ? 1 : 2);
    double[] diagonal = new double[file.order()];
    file.forEachEntry(
        (i, j, value) -> {
          (i >= j ? lower : upperTransposed).add(Math.max(i, j), Math.min(i, j), value);
          diagonal[i] += i == j ? value : 0;
        });
    if (!file.isSymmetric() || !upperTransposed.isEmpty()) {
      lower.fill(
          (i, j) -> {
            double below = lower.get(i, j);
            double above = upperTransposed.get(i, j);
            if (i == j || (file.isSymmetric() && (below == 0 || above == 0))) {
              return below + above;
            }
            double scale = Math.sqrt(Math.abs(diagonal[i])) * Math.sqrt(Math.abs(diagonal[j]));
            if (Math.abs(below - above) > ASYMMETRY * scale) {
              throw asymmetry(i + 1, j + 1, below, above);
            }
            return below;
          });
    }
    return lower;
  }

  private static BadInputException asymmetry(int i, int j, double below, double above) {
    return new BadInputException(
        String.format(
            Locale.ROOT,
            "the matrix is not symmetric: entry (%d, %d) is %s, but (%d, %d) is %s",
            i,
            j,
            below,
            j,
            i,
            above));
  }
}
