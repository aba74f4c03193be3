import dev.tasklight.*;

/** A dot product with a bug, to show what the runtime says of a graph that cannot finish. */
public class Forgetful {
  public static void main(String[] args) {
    // Three ranks run this code, each on a thread of this JVM.
    World.inProcess(3, args, world -> {
      Graph g = world.graph("forgetful");
      var deal = g.longTemplate("deal");
      var pair = g.longTemplate("pair").keymap(k -> (int) (k % world.ranks()));
      var total = g.longTemplate("total").keymap(k -> 0);
      var left = pair.reads("left", Codecs.LONG);
      var right = pair.reads("right", Codecs.LONG);
      var terms = total.reduces("terms", Codecs.LONG, Long::sum, k -> 8);
      var toLeft = deal.edgeTo(left);
      var toRight = deal.edgeTo(right);
      var toTotal = pair.edgeTo(terms);

      deal.body((k, t) -> {
        for (long i = 0; i < 8; i++) toLeft.send(t, i, i);
        for (long i = 0; i < 7; i++) toRight.send(t, i, i); // The bug: this 7 should be 8.
      });
      pair.body((k, t) -> toTotal.send(t, 0, left.get(t) * right.get(t)));
      total.body((k, t) -> System.out.println(terms.get(t)));

      try (Run run = g.start()) {
        if (world.rank() == 0) run.invoke(deal, 0);
        run.fence(); // Throws GraphStuckException on every rank.
      }
    });
  }
}
