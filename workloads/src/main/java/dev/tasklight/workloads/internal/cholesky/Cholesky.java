package dev.tasklight.workloads.internal.cholesky;

import dev.tasklight.Codecs;
import dev.tasklight.Flow;
import dev.tasklight.Graph;
import dev.tasklight.Run;
import dev.tasklight.World;
import dev.tasklight.profile.Profiler;
import dev.tasklight.profile.Region;
import dev.tasklight.workloads.internal.cholesky.LocalTiles.Index;
import dev.tasklight.workloads.internal.harness.BadInputException;
import dev.tasklight.workloads.internal.harness.Between;
import dev.tasklight.workloads.internal.harness.InputFile;
import dev.tasklight.workloads.internal.harness.Program;
import dev.tasklight.workloads.internal.harness.Results;
import dev.tasklight.workloads.internal.harness.Timing;
import java.util.Arrays;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** Factors a symmetric positive definite matrix across all ranks, and checks the factor. */
public final class Cholesky implements Program {
  private static final double LARGEST_RESIDUAL = 1e-13;
  private static final Region FACTOR = Region.phase("factor");
  private static final Region CHECK = Region.phase("check");

  @Option(names = "--matrix", paramLabel = "FILE.mtx")
  private String file = "";

  @Option(names = "--n")
  @Between(min = 1, max = MatrixMarket.LARGEST_ORDER)
  private int n = 2048;

  @Option(names = "--tile")
  @Between(min = 1, max = 8192)
  private int tile = 256;

  private enum Form {
    GRAPH,
    FLOW
  }

  @Option(names = "--as")
  private Form form = Form.GRAPH;

  @Spec
  @SuppressWarnings("NullAway.Init") // Picocli sets it.
  private CommandSpec spec;

  private @Nullable LocalTiles matrix;

  @Override
  public void load(World world) {
    if (!file.isEmpty() && spec.commandLine().getParseResult().hasMatchedOption("--n")) {
      throw new BadInputException("give either --matrix or --n, not both");
    }
    matrix =
        file.isEmpty()
            ? Matrices.lehmer(Tiling.of(n, tile, world.ranks()), world.rank())
            : InputFile.read(file, in -> Matrices.read(in, tile, world.rank(), world.ranks()));
  }

  @Override
  public Results run(World world) {
    LocalTiles a = Objects.requireNonNull(matrix);
    Tiling tiling = a.tiling();
    Profiler.metadata("n", tiling.n());
    Profiler.metadata("tile", tiling.tile());
    Profiler.metadata("blas", Netlib.INSTANCE.name());
    Residual check = new Residual(a, own -> world.allReduce(own, Codecs.DOUBLES, Cholesky::add));
    Factor factor = form == Form.FLOW ? factorAsFlow(world, a) : factorAsGraph(world, a);

    Map<Index, double[]> l = new TreeMap<>(factor.tiles());
    double logdet = world.allReduce(ownLogdet(tiling, l), Codecs.DOUBLE, Double::sum);
    double residual;
    try (var phase = CHECK.enter()) {
      residual = check.of(l);
    }
    return new Results(
            world.allReduce(factor.tasksRun(), Codecs.LONG, Long::sum), factor.elapsedNs())
        .put("n", tiling.n())
        .put("tile", tiling.tile())
        .put("grid", tiling.gridRows() + " x " + tiling.gridColumns())
        .put("logdet", "%.13g", logdet)
        .put("residual", "%.3e", residual)
        .put("gflops", "%.3f", Math.pow(tiling.n(), 3) / 3 / factor.elapsedNs())
        .put("blas", Netlib.INSTANCE.name())
        .requireTasks(CholeskyGraph.tasks(tiling.tiles()))
        .require(residual < LARGEST_RESIDUAL, "the residual is not under " + LARGEST_RESIDUAL);
  }

  /** This rank's tiles of L, and what it took to get them. */
  private record Factor(Map<Index, double[]> tiles, long tasksRun, long elapsedNs) {}

  private static Factor factorAsGraph(World world, LocalTiles a) {
    Graph g = world.graph("cholesky");
    CholeskyGraph graph = new CholeskyGraph(g, a.tiling());
    try (Run run = g.start();
        var phase = FACTOR.enter()) {
      Runnable seedOwnTiles =
          () -> a.owned().forEach(x -> graph.seed(run, x.m(), x.k(), a.remove(x)));
      long elapsedNs = Timing.of(world, run, 1, seedOwnTiles).totalNs();
      return new Factor(graph.takeFactor(run), run.tasksRun(), elapsedNs);
    }
  }

  private static Factor factorAsFlow(World world, LocalTiles a) {
    try (Flow flow = world.flow("cholesky");
        var phase = FACTOR.enter()) {
      CholeskyFlow loop = new CholeskyFlow(flow, a);
      world.barrier();
      long beginNs = System.nanoTime();
      loop.submit();
      flow.fence();
      long elapsedNs = System.nanoTime() - beginNs;
      return new Factor(loop.factor(), loop.tasksRun(), elapsedNs);
    }
  }

  private static double ownLogdet(Tiling tiling, Map<Index, double[]> l) {
    double sum = 0;
    for (int k = 0; k < tiling.tiles(); k++) {
      double[] lkk = l.get(new Index(k, k));
      for (int i = 0; lkk != null && i < lkk.length; i += tiling.size(k) + 1) {
        sum += 2 * Math.log(lkk[i]);
      }
    }
    return sum;
  }

  private static double[] add(double[] a, double[] b) {
    double[] sum = new double[a.length];
    Arrays.setAll(sum, i -> a[i] + b[i]);
    return sum;
  }
}
