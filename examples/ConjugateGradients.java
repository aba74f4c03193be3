import dev.tasklight.*;
import java.nio.file.*;
import java.util.*;
import java.util.stream.IntStream;

/** Solves A x = b for a sparse, symmetric, positive definite A, where the true x is all ones. */
public class ConjugateGradients {
  record Entry(int row, int column, double value) {}

  /** The lower triangle: of a symmetric Matrix Market file, or else of a 30 x 30 grid's Laplacian. */
  static List<Entry> lowerTriangle(String[] args) throws Exception {
    if (args.length > 0) {
      return Files.readAllLines(Path.of(args[0])).stream()
          .filter(line -> !line.isBlank() && !line.startsWith("%")).skip(1)
          .map(line -> line.trim().split("\\s+"))
          .map(f -> new Entry(
              Integer.parseInt(f[0]) - 1, Integer.parseInt(f[1]) - 1, Double.parseDouble(f[2])))
          .toList();
    }
    List<Entry> entries = new ArrayList<>();
    for (int i = 0; i < 900; i++) {
      entries.add(new Entry(i, i, 4));
      if (i % 30 > 0) entries.add(new Entry(i, i - 1, -1));
      if (i >= 30) entries.add(new Entry(i, i - 30, -1));
    }
    return entries;
  }

  public static void main(String[] args) throws Exception {
    try (World world = World.init(args)) {
      List<Entry> lower = lowerTriangle(world.args());
      int n = 1 + lower.stream().mapToInt(Entry::row).max().orElseThrow();
      // Each rank holds a block of A's rows, and the same block of each vector.
      int[] own = IntStream.range(0, n)
          .filter(i -> Keymaps.blocks(world.ranks(), n, i) == world.rank()).toArray();
      Map<Integer, List<Entry>> rows = new HashMap<>();
      for (int i : own) rows.put(i, new ArrayList<>());
      for (Entry e : lower) {
        if (rows.containsKey(e.row())) rows.get(e.row()).add(e);
        if (e.row() != e.column() && rows.containsKey(e.column())) {
          rows.get(e.column()).add(new Entry(e.column(), e.row(), e.value()));
        }
      }
      double[] x = new double[own.length];
      double[] r = Arrays.stream(own)
          .mapToDouble(i -> rows.get(i).stream().mapToDouble(Entry::value).sum()).toArray();
      double[] p = r.clone();
      double[] q = new double[own.length];

      // A task computes 64 rows of q = A p. After a fence, the bodies' writes are visible.
      Graph g = world.graph("cg");
      var multiply = g.longTemplate("multiply").keymap(k -> (int) (k / n));
      var wholeP = multiply.reads("p", Codecs.DOUBLES);
      var spread = g.longTemplate("spread").keymap(k -> (int) k);
      var gathered = spread.takes("p", Codecs.DOUBLES);
      var toMultiply = spread.edgeTo(wholeP);
      spread.body((rank, t) -> {
        for (int i = 0; i < own.length; i += 64) toMultiply.send(t, rank * n + i, gathered.get(t));
      });
      multiply.body((k, t) -> {
        double[] v = wholeP.get(t);
        for (int i = (int) (k % n); i < Math.min(k % n + 64, own.length); i++) {
          q[i] = 0;
          for (Entry e : rows.get(own[i])) q[i] += e.value() * v[e.column()];
        }
      });

      int steps = 0;
      try (Run run = g.start()) {
        for (double rr = dot(world, r, r), goal = 1e-20 * rr; rr > goal; steps++) {
          if (steps == 10 * n) throw new ArithmeticException("no convergence");
          run.seed(gathered, world.rank(), world.allGather(p, Codecs.DOUBLES).stream()
              .flatMapToDouble(Arrays::stream).toArray());
          run.fence();
          double alpha = rr / dot(world, p, q);
          Arrays.setAll(x, i -> x[i] + alpha * p[i]);
          Arrays.setAll(r, i -> r[i] - alpha * q[i]);
          double next = dot(world, r, r);
          double beta = next / rr;
          Arrays.setAll(p, i -> r[i] + beta * p[i]);
          rr = next;
        }
      }
      double ownError = Arrays.stream(x).map(v -> Math.abs(v - 1)).max().orElse(0);
      double error = world.allReduce(ownError, Codecs.DOUBLE, Math::max);
      if (world.rank() == 0) {
        System.out.printf(Locale.ROOT, "%d unknowns, %d steps, error %.0e%n", n, steps, error);
      }
    }
  }

  static double dot(World world, double[] a, double[] b) {
    double own = IntStream.range(0, a.length).mapToDouble(i -> a[i] * b[i]).sum();
    return world.allReduce(own, Codecs.DOUBLE, Double::sum);
  }
}
