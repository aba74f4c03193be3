import dev.tasklight.*;

/** Reads 50 blocks and adds up their sizes. It fills a small heap, unless it is told "fixed". */
public class Hoarder {
  public static void main(String[] args) {
    try (World world = World.init(args)) {
      boolean fixed = java.util.List.of(world.args()).contains("fixed");
      Graph g = world.graph("hoarder");
      var list = g.longTemplate("list").keymap(k -> 0);
      // The bug: every block is read before any is summed, since reading has the higher priority.
      var read = g.longTemplate("read").priority(k -> fixed ? 0 : 2);
      var sum = g.longTemplate("sum").priority(k -> 1);
      var total = g.sink("total", String.class, Codecs.LONG, Long::sum);
      var block = sum.reads("block", Codecs.BYTES);
      var toRead = list.edgeTo(read.awaits("go"));
      var toSum = read.edgeTo(block);
      var toTotal = sum.edgeTo(total);

      list.body((k, t) -> {
        for (long i = 0; i < 50; i++) toRead.signal(t, i);
      });
      read.body((k, t) -> toSum.send(t, k, new byte[4_000_000]));
      sum.body((k, t) -> toTotal.send(t, "bytes", (long) block.get(t).length));

      try (Run run = g.start()) {
        if (world.rank() == 0) run.invoke(list, 0);
        run.fence();
        run.gather(total, 0).forEach((name, n) -> System.out.println(n + " " + name));
      }
    }
  }
}
