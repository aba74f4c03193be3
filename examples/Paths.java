import dev.tasklight.*;

/** Counts the paths across a grid. Each cell adds the counts of its north and west neighbours. */
public class Paths {
  record Ij(int i, int j) {}

  public static void main(String[] args) {
    try (World world = World.init(args)) {
      int n = 30;
      Graph g = world.graph("paths");
      // There is one task for each key, and the rows are dealt to the ranks in turn.
      var cell = g.template("cell", Ij.class).keymap(k -> k.i() % world.ranks());
      var north = cell.reads("north", Codecs.LONG);
      var west = cell.reads("west", Codecs.LONG);
      var down = cell.edgeTo(north);
      var right = cell.edgeTo(west);

      cell.body((k, t) -> {
        long paths = north.get(t) + west.get(t);
        if (k.i() < n) down.send(t, new Ij(k.i() + 1, k.j()), paths);
        if (k.j() < n) right.send(t, new Ij(k.i(), k.j() + 1), paths);
        if (k.i() == n && k.j() == n) System.out.println(paths + " paths, says rank " + world.rank());
      });

      try (Run run = g.start()) {
        // The cells on the border have no neighbour to hear from, so rank 0 gives them a value.
        for (int x = 1; x <= n && world.rank() == 0; x++) {
          run.seed(north, new Ij(1, x), 1L);
          run.seed(west, new Ij(x, 1), 1L);
        }
        run.fence(); // Returns when no rank has anything left to do.
      }
    }
  }
}
