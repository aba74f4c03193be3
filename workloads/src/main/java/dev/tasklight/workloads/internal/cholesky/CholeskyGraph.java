package dev.tasklight.workloads.internal.cholesky;

import dev.tasklight.Codecs;
import dev.tasklight.Graph;
import dev.tasklight.Input;
import dev.tasklight.Run;
import dev.tasklight.Sink;
import dev.tasklight.Template;
import dev.tasklight.workloads.internal.cholesky.LocalTiles.Index;
import java.util.Map;

/**
 * The right-looking tiled factorisation A = L L'. Step k factors tile (k, k) with POTRF, solves the
 * tiles below it with TRSM, and updates those to the right with SYRK and GEMM.
 *
 * <p>A task runs on the rank that owns the tile that it changes. It {@code takes} that tile, which
 * so moves from task to task with no copy and no message. It {@code reads} finished tiles of L,
 * each of which goes once to every rank that needs it.
 */
final class CholeskyGraph {
  record K(int k) {}

  record Mk(int m, int k) {}

  record Mnk(int m, int n, int k) {}

  private final int tiles;
  private final Kernels kernels;

  private final Template<K> potrf;
  private final Input<K, double[]> potrfAkk;
  private final Template<Mk> trsm;
  private final Input<Mk, double[]> trsmLkk;
  private final Input<Mk, double[]> trsmAmk;
  private final Template<Mk> syrk;
  private final Input<Mk, double[]> syrkLmk;
  private final Input<Mk, double[]> syrkAmm;
  private final Template<Mnk> gemm;
  private final Input<Mnk, double[]> gemmLmk;
  private final Input<Mnk, double[]> gemmLnk;
  private final Input<Mnk, double[]> gemmAmn;
  private final Sink<Index, double[]> factor;

  CholeskyGraph(Graph g, Tiling tiling) {
    tiles = tiling.tiles();
    kernels = new Kernels(tiling);

    potrf = g.template("POTRF", K.class);
    potrf.keymap(x -> tiling.owner(x.k(), x.k())).priority(x -> urgency(tiles, x.k(), x.k()));
    potrfAkk = potrf.takes("Akk", Codecs.DOUBLES);

    trsm = g.template("TRSM", Mk.class);
    trsm.keymap(x -> tiling.owner(x.m(), x.k())).priority(x -> urgency(tiles, x.m(), x.k()));
    trsmLkk = trsm.reads("Lkk", Codecs.DOUBLES);
    trsmAmk = trsm.takes("Amk", Codecs.DOUBLES);

    syrk = g.template("SYRK", Mk.class);
    syrk.keymap(x -> tiling.owner(x.m(), x.m())).priority(x -> urgency(tiles, x.m(), x.m()));
    syrkLmk = syrk.reads("Lmk", Codecs.DOUBLES);
    syrkAmm = syrk.takes("Amm", Codecs.DOUBLES);

    gemm = g.template("GEMM", Mnk.class);
    gemm.keymap(x -> tiling.owner(x.m(), x.n())).priority(x -> urgency(tiles, x.m(), x.n()));
    gemmLmk = gemm.reads("Lmk", Codecs.DOUBLES);
    gemmLnk = gemm.reads("Lnk", Codecs.DOUBLES);
    gemmAmn = gemm.takes("Amn", Codecs.DOUBLES);

    factor = g.sink("L", Index.class, Codecs.DOUBLES).keymap(x -> tiling.owner(x.m(), x.k()));

    definePotrf();
    defineTrsm();
    defineSyrk();
    defineGemm();
  }

  /** Leftmost column first, and top down: the next panel is ready before this step has ended. */
  static long urgency(int tiles, int row, int column) {
    return (long) (tiles - column) * tiles - row;
  }

  private void definePotrf() {
    var toTrsm = potrf.edgeTo(trsmLkk);
    var toFactor = potrf.edgeTo(factor);
    potrf.body(
        (x, t) -> {
          double[] lkk = potrfAkk.get(t);
          kernels.potrf(x.k(), lkk);
          for (int m = x.k() + 1; m < tiles; m++) {
            toTrsm.send(t, new Mk(m, x.k()), lkk);
          }
          toFactor.send(t, new Index(x.k(), x.k()), lkk);
        });
  }

  private void defineTrsm() {
    var toSyrk = trsm.edgeTo(syrkLmk);
    var alongRow = trsm.edgeTo(gemmLmk);
    var downColumn = trsm.edgeTo(gemmLnk);
    var toFactor = trsm.edgeTo(factor);
    trsm.body(
        (x, t) -> {
          double[] lmk = trsmAmk.get(t);
          kernels.trsm(x.m(), x.k(), trsmLkk.get(t), lmk);
          toSyrk.send(t, x, lmk);
          for (int n = x.k() + 1; n < x.m(); n++) {
            alongRow.send(t, new Mnk(x.m(), n, x.k()), lmk);
          }
          for (int m = x.m() + 1; m < tiles; m++) {
            downColumn.send(t, new Mnk(m, x.m(), x.k()), lmk);
          }
          toFactor.send(t, new Index(x.m(), x.k()), lmk);
        });
  }

  private void defineSyrk() {
    var toNextStep = syrk.edgeTo(syrkAmm);
    var toPotrf = syrk.edgeTo(potrfAkk);
    syrk.body(
        (x, t) -> {
          double[] amm = syrkAmm.get(t);
          kernels.syrk(x.m(), x.k(), syrkLmk.get(t), amm);
          if (x.k() + 1 < x.m()) {
            toNextStep.send(t, new Mk(x.m(), x.k() + 1), amm);
          } else {
            toPotrf.send(t, new K(x.m()), amm);
          }
        });
  }

  private void defineGemm() {
    var toNextStep = gemm.edgeTo(gemmAmn);
    var toTrsm = gemm.edgeTo(trsmAmk);
    gemm.body(
        (x, t) -> {
          double[] amn = gemmAmn.get(t);
          kernels.gemm(x.m(), x.n(), x.k(), gemmLmk.get(t), gemmLnk.get(t), amn);
          if (x.k() + 1 < x.n()) {
            toNextStep.send(t, new Mnk(x.m(), x.n(), x.k() + 1), amn);
          } else {
            toTrsm.send(t, new Mk(x.m(), x.n()), amn);
          }
        });
  }

  /** Hands tile (m, n) of A to the first task that changes it. */
  void seed(Run run, int m, int n, double[] tile) {
    if (m == 0) {
      run.seed(potrfAkk, new K(0), tile);
    } else if (n == 0) {
      run.seed(trsmAmk, new Mk(m, 0), tile);
    } else if (m == n) {
      run.seed(syrkAmm, new Mk(m, 0), tile);
    } else {
      run.seed(gemmAmn, new Mnk(m, n, 0), tile);
    }
  }

  /** This rank's tiles of L. */
  Map<Index, double[]> takeFactor(Run run) {
    return run.take(factor);
  }

  static long tasks(int tiles) {
    return tiles * (tiles + 1L) * (tiles + 2L) / 6;
  }
}
