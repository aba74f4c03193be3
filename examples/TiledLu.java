import dev.tasklight.*;
import java.util.Map;

/** Factors a matrix as L U, tile by tile and without pivoting, by writing the sequential loop. */
public class TiledLu {
  static final int TILES = 8;
  static final int B = 32; // A tile is B by B, stored row by row.

  record Ij(int i, int j) {}

  record Ijk(int i, int j, int k) {}

  public static void main(String[] args) {
    try (World world = World.init(args);
        Flow flow = world.flow("lu")) {
      var a = flow.data("A", Ij.class, Codecs.DOUBLES, x -> (x.i + x.j) % world.ranks(), x -> load(x));
      for (int k = 0; k < TILES; k++) {
        var akk = a.at(new Ij(k, k));
        flow.task("GETRF", k).updates(akk).run(t -> solveU(akk.get(t), akk.get(t)));
        for (int i = k + 1; i < TILES; i++) {
          var aik = a.at(new Ij(i, k));
          var aki = a.at(new Ij(k, i));
          flow.task("TRSM_U", new Ij(i, k)).reads(akk).updates(aik).run(t -> solveU(akk.get(t), aik.get(t)));
          flow.task("TRSM_L", new Ij(k, i)).reads(akk).updates(aki).run(t -> solveL(akk.get(t), aki.get(t)));
        }
        for (int i = k + 1; i < TILES; i++) {
          for (int j = k + 1; j < TILES; j++) {
            var aik = a.at(new Ij(i, k));
            var akj = a.at(new Ij(k, j));
            var aij = a.at(new Ij(i, j));
            flow.task("GEMM", new Ijk(i, j, k)).reads(aik, akj).updates(aij).run(t -> gemm(aik.get(t), akj.get(t), aij.get(t)));
          }
        }
      }
      flow.fence();

      Map<Ij, double[]> lu = a.gather(0);
      if (world.rank() == 0) {
        double determinant = 1;
        for (int i = 0; i < TILES * B; i++) {
          determinant *= lu.get(new Ij(i / B, i / B))[i % B * (B + 1)];
        }
        System.out.println("determinant: " + Math.round(determinant));
      }
    }
  }

  /** The matrix has 2 on its diagonal and 1 elsewhere, so its determinant is its order plus 1. */
  static double[] load(Ij x) {
    double[] tile = new double[B * B];
    for (int at = 0; at < tile.length; at++) {
      tile[at] = x.i == x.j && at / B == at % B ? 2 : 1;
    }
    return tile;
  }

  /** Replaces a by a U^-1. Given the same tile twice, it factors that tile instead. */
  static void solveU(double[] u, double[] a) {
    for (int k = 0; k < B; k++) {
      for (int i = a == u ? k + 1 : 0; i < B; i++) {
        a[i * B + k] /= u[k * B + k];
        subtractRow(a, i, a[i * B + k], u, k, k + 1);
      }
    }
  }

  /** Replaces a by L^-1 a, where L has ones on its diagonal. */
  static void solveL(double[] l, double[] a) {
    for (int k = 0; k < B; k++) {
      for (int i = k + 1; i < B; i++) {
        subtractRow(a, i, l[i * B + k], a, k, 0);
      }
    }
  }

  /** Replaces c by c - a b. */
  static void gemm(double[] a, double[] b, double[] c) {
    for (int i = 0; i < B; i++) {
      for (int k = 0; k < B; k++) {
        subtractRow(c, i, a[i * B + k], b, k, 0);
      }
    }
  }

  /** Subtracts a multiple of row k of b from row i of a, from the given column on. */
  static void subtractRow(double[] a, int i, double multiple, double[] b, int k, int column) {
    for (int j = column; j < B; j++) {
      a[i * B + j] -= multiple * b[k * B + j];
    }
  }
}
