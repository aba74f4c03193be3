package dev.tasklight.workloads.internal.cholesky;

import dev.tasklight.Codecs;
import dev.tasklight.Data;
import dev.tasklight.Datum;
import dev.tasklight.Flow;
import dev.tasklight.workloads.internal.cholesky.CholeskyGraph.K;
import dev.tasklight.workloads.internal.cholesky.CholeskyGraph.Mk;
import dev.tasklight.workloads.internal.cholesky.CholeskyGraph.Mnk;
import dev.tasklight.workloads.internal.cholesky.LocalTiles.Index;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;

/** The tasks, places and priorities of {@link CholeskyGraph}, written as a sequential loop. */
final class CholeskyFlow {
  private final Flow flow;
  private final int tiles;
  private final Kernels kernels;
  private final Data<Index, double[]> a;
  private final AtomicLong tasksRun = new AtomicLong();

  CholeskyFlow(Flow flow, LocalTiles matrix) {
    this.flow = flow;
    Tiling tiling = matrix.tiling();
    tiles = tiling.tiles();
    kernels = new Kernels(tiling);
    a =
        flow.data(
            "A",
            Index.class,
            Codecs.DOUBLES,
            x -> tiling.owner(x.m(), x.k()),
            x -> {
              synchronized (matrix) { // Several workers may load at once.
                return matrix.remove(x);
              }
            });
  }

  void submit() {
    for (int k = 0; k < tiles; k++) {
      submitStep(k);
    }
  }

  /** This rank's tiles of L, after a fence. */
  Map<Index, double[]> factor() {
    return a.owned();
  }

  long tasksRun() {
    return tasksRun.get();
  }

  private void submitStep(int k) {
    var akk = at(k, k);
    updating("POTRF", new K(k), k, k).run(counted(t -> kernels.potrf(k, akk.get(t))));
    for (int row = k + 1; row < tiles; row++) {
      int m = row;
      var amk = at(m, k);
      var amm = at(m, m);
      updating("TRSM", new Mk(m, k), m, k)
          .reads(akk)
          .run(counted(t -> kernels.trsm(m, k, akk.get(t), amk.get(t))));
      updating("SYRK", new Mk(m, k), m, m)
          .reads(amk)
          .run(counted(t -> kernels.syrk(m, k, amk.get(t), amm.get(t))));
      for (int column = k + 1; column < m; column++) {
        int n = column;
        var ank = at(n, k);
        var amn = at(m, n);
        updating("GEMM", new Mnk(m, n, k), m, n)
            .reads(amk, ank)
            .run(counted(t -> kernels.gemm(m, n, k, amk.get(t), ank.get(t), amn.get(t))));
      }
    }
  }

  private Datum<double[]> at(int row, int column) {
    return a.at(new Index(row, column));
  }

  private Flow.TaskBuilder updating(String name, Object key, int row, int column) {
    return flow.task(name, key)
        .updates(at(row, column))
        .priority(CholeskyGraph.urgency(tiles, row, column));
  }

  private Flow.Body counted(Flow.Body body) {
    return t -> {
      body.run(t);
      tasksRun.incrementAndGet();
    };
  }
}
