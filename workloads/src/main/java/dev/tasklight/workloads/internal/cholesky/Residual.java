package dev.tasklight.workloads.internal.cholesky;

import dev.ludovic.netlib.blas.BLAS;
import dev.tasklight.workloads.internal.cholesky.LocalTiles.Index;
import java.util.Arrays;
import java.util.Map;
import java.util.Random;
import java.util.function.UnaryOperator;

/**
 * Estimates |A - L L'| / |A| in the Frobenius norm, as |A X - L (L' X)| / |A X| for a few random
 * vectors X. That takes O(n^2) work, no second copy of A and no task: each rank multiplies by its
 * own tiles, and only the products are summed across ranks.
 */
final class Residual {
  private static final int VECTORS = 8;

  private final BLAS blas = Netlib.INSTANCE.blas();
  private final Tiling tiling;
  private final UnaryOperator<double[]> sumOverRanks;
  private final double[] x;
  private final double[] ax;

  /** Collective. Call it before the factorisation overwrites A. */
  Residual(LocalTiles a, UnaryOperator<double[]> sumOverRanks) {
    this.tiling = a.tiling();
    this.sumOverRanks = sumOverRanks;
    x = new double[tiling.n() * VECTORS];
    Random sameOnAllRanks = new Random(1);
    Arrays.setAll(x, i -> sameOnAllRanks.nextGaussian());
    double[] product = new double[x.length];
    for (Index index : a.owned()) {
      double[] tile = a.tile(index);
      if (index.m() == index.k()) {
        addProduct(index, mirrored(tile, tiling.size(index.m())), false, x, product);
      } else {
        addProduct(index, tile, false, x, product);
        addProduct(index, tile, true, x, product);
      }
    }
    ax = sumOverRanks.apply(product);
  }

  /** Collective. The upper halves of L's diagonal tiles must be 0, as those of A's are. */
  double of(Map<Index, double[]> l) {
    double[] llx = multiply(l, false, multiply(l, true, x));
    double difference = 0;
    double norm = 0;
    for (int i = 0; i < ax.length; i++) {
      difference = Math.hypot(difference, ax[i] - llx[i]);
      norm = Math.hypot(norm, ax[i]);
    }
    return difference / norm;
  }

  private double[] multiply(Map<Index, double[]> l, boolean transposed, double[] in) {
    double[] product = new double[in.length];
    l.forEach((index, tile) -> addProduct(index, tile, transposed, in, product));
    return sumOverRanks.apply(product);
  }

  /** The vectors are stored as the rows of a matrix, so that a tile's part is contiguous. */
  private void addProduct(
      Index index, double[] tile, boolean transposed, double[] in, double[] out) {
    int from = transposed ? index.m() : index.k();
    int to = transposed ? index.k() : index.m();
    double[] part = rowsOf(in, from);
    double[] sum = rowsOf(out, to);
    blas.dgemm(
        "N",
        transposed ? "N" : "T",
        VECTORS,
        tiling.size(to),
        tiling.size(from),
        1,
        part,
        VECTORS,
        tile,
        tiling.size(index.m()),
        1,
        sum,
        VECTORS);
    System.arraycopy(sum, 0, out, tiling.first(to) * VECTORS, sum.length);
  }

  private double[] rowsOf(double[] vectors, int m) {
    int begin = tiling.first(m) * VECTORS;
    return Arrays.copyOfRange(vectors, begin, begin + tiling.size(m) * VECTORS);
  }

  private static double[] mirrored(double[] lower, int size) {
    double[] full = new double[lower.length];
    Arrays.setAll(
        full, e -> lower[Math.min(e / size, e % size) * size + Math.max(e / size, e % size)]);
    return full;
  }
}
