import dev.tasklight.*;

/** Each rank improves a square root by Newton's method, until all of them are close enough. */
public class Newton {
  public static void main(String[] args) {
    try (World world = World.init(args)) {
      double square = 2 + world.rank();
      double[] root = {1};
      Graph g = world.graph("newton");
      // The key is a rank's number, so each task works on its own rank's root.
      var improve = g.longTemplate("improve").keymap(k -> (int) k);
      improve.body((k, t) -> root[0] = (root[0] + square / root[0]) / 2);

      try (Run run = g.start()) {
        int rounds = 0;
        for (double worst = 1; worst > 1e-12; rounds++) {
          run.invoke(improve, world.rank());
          run.fence();
          // Every rank learns the largest error, so all of them leave the loop together.
          worst = world.allReduce(Math.abs(root[0] * root[0] - square), Codecs.DOUBLE, Math::max);
        }
        var roots = world.gather((float) root[0], Codecs.FLOAT, 0);
        if (world.rank() == 0) System.out.println(roots + " after " + rounds + " rounds");
      }
    }
  }
}
