package dev.tasklight.workloads.internal.cholesky;

import dev.ludovic.netlib.blas.BLAS;
import dev.tasklight.profile.Counter;
import dev.tasklight.profile.Region;
import dev.tasklight.workloads.internal.harness.UnsolvableException;
import org.netlib.util.intW;

/** The four tile operations. Each overwrites its last argument. Indices are tile indices. */
final class Kernels {
  private static final int NARROWEST_SOLVE = 32;
  private static final Counter FLOPS = Counter.named("flops", "flop");
  private static final Region DPOTRF = Region.named("dpotrf");
  private static final Region DTRSM = Region.named("dtrsm");
  private static final Region DSYRK = Region.named("dsyrk");
  private static final Region DGEMM = Region.named("dgemm");

  private final BLAS blas = Netlib.INSTANCE.blas();
  private final Tiling tiling;

  Kernels(Tiling tiling) {
    this.tiling = tiling;
  }

  /** Akk = Lkk, where Lkk Lkk' = Akk. */
  void potrf(int k, double[] akk) {
    int size = tiling.size(k);
    intW info = new intW(0);
    try (var span = DPOTRF.enter()) {
      Netlib.INSTANCE.lapack().dpotrf("L", size, akk, size, info);
    }
    FLOPS.add(size * (size + 1L) * (2L * size + 1) / 6);
    for (int i = 0; i < size; i++) {
      // OpenBLAS lets a NaN pivot pass.
      if (i + 1 == info.val || !Double.isFinite(akk[i * size + i])) {
        throw new UnsolvableException(
            "the matrix is not positive definite: pivot "
                + (tiling.first(k) + i + 1)
                + " of "
                + tiling.n()
                + " is not above 0");
      }
    }
  }

  /** Amk = Amk inverse(Lkk'). */
  void trsm(int m, int k, double[] lkk, double[] amk) {
    int rows = tiling.size(m);
    int columns = tiling.size(k);
    try (var span = DTRSM.enter()) {
      solve(rows, 0, columns, lkk, columns, amk);
    }
    FLOPS.add((long) rows * columns * columns);
  }

  /** Solves for a range of columns by halves, since dgemm is twice as fast as dtrsm. */
  private void solve(int rows, int from, int to, double[] l, int order, double[] a) {
    int width = to - from;
    if (width <= NARROWEST_SOLVE) {
      // A copy, since Netlib's bounds check refuses a block that touches the last column.
      double[] block = new double[width * width];
      for (int j = 0; j < width; j++) {
        System.arraycopy(l, (from + j) * order + from, block, j * width, width);
      }
      blas.dtrsm("R", "L", "T", "N", rows, width, 1, block, 0, width, a, from * rows, rows);
      return;
    }
    int half = (from + to) / 2;
    solve(rows, from, half, l, order, a);
    int left = from * rows;
    int below = from * order + half;
    int right = half * rows;
    blas.dgemm(
        "N",
        "T",
        rows,
        to - half,
        half - from,
        -1,
        a,
        left,
        rows,
        l,
        below,
        order,
        1,
        a,
        right,
        rows);
    solve(rows, half, to, l, order, a);
  }

  /** Amm -= Lmk Lmk'. */
  void syrk(int m, int k, double[] lmk, double[] amm) {
    int rows = tiling.size(m);
    try (var span = DSYRK.enter()) {
      blas.dsyrk("L", "N", rows, tiling.size(k), -1, lmk, rows, 1, amm, rows);
    }
    FLOPS.add(rows * (rows + 1L) * tiling.size(k));
  }

  /** Amn -= Lmk Lnk'. */
  void gemm(int m, int n, int k, double[] lmk, double[] lnk, double[] amn) {
    int rows = tiling.size(m);
    int columns = tiling.size(n);
    try (var span = DGEMM.enter()) {
      blas.dgemm(
          "N", "T", rows, columns, tiling.size(k), -1, lmk, rows, lnk, columns, 1, amn, rows);
    }
    FLOPS.add(2L * rows * columns * tiling.size(k));
  }
}
