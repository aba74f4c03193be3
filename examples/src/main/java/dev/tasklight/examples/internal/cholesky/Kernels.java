package dev.tasklight.examples.internal.cholesky;

import dev.ludovic.netlib.blas.BLAS;
import dev.tasklight.examples.internal.UnsolvableException;
import dev.tasklight.profile.Counter;
import dev.tasklight.profile.Region;
import org.netlib.util.intW;

/** The four tile operations. Each overwrites its last argument. Indices are tile indices. */
final class Kernels {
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
      blas.dtrsm("R", "L", "T", "N", rows, columns, 1, lkk, columns, amk, rows);
    }
    FLOPS.add((long) rows * columns * columns);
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
