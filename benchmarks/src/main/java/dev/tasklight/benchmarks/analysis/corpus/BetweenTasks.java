package dev.tasklight.benchmarks.analysis.corpus;

import dev.tasklight.Codecs;
import dev.tasklight.Graph;
import dev.tasklight.World;
import java.util.Collections;
import java.util.List;
import java.util.stream.LongStream;

/**
 * Programs whose cause lies between their tasks. With {@code faulty} off, each has the advised fix.
 */
final class BetweenTasks {
  private BetweenTasks() {}

  static void fold(World world, boolean faulty) {
    Graph graph = world.graph("sum");
    var map = graph.longTemplate("map");
    var total = graph.longTemplate("total");
    var add =
        map.edgeTo(
            total.reduces(
                "terms", Codecs.LONG, (a, b) -> a + b + Work.compute(faulty ? 4 : 0), k -> 150));
    map.body((k, t) -> add.send(t, 0, Work.compute(2)));
    total.body((k, t) -> {});
    Work.invokeAll(world, graph, map, 150);
  }

  static void priority(World world, boolean faulty) {
    Graph graph = world.graph("search");
    var visit = graph.longTemplate("visit").priority(k -> Work.compute(faulty ? 2 : 0) & 7);
    var child = visit.edgeTo(visit.awaits("parent", k -> k == 0 ? 0 : 1));
    visit.body(
        (k, t) -> {
          Work.compute(1);
          if (k < 127) {
            child.signal(t, 2 * k + 1);
            child.signal(t, 2 * k + 2);
          }
        });
    Work.invokeAll(world, graph, visit, 1);
  }

  /** Several consumers take one large array, though they only read it. */
  static void takers(World world, boolean faulty) {
    Graph graph = world.graph("fan");
    var make = graph.longTemplate("make");
    var scan = graph.longTemplate("scan").priority(k -> 1);
    var table = faulty ? scan.takes("table", Codecs.DOUBLES) : scan.reads("table", Codecs.DOUBLES);
    var out = make.edgeTo(table);
    make.body(
        (k, t) -> {
          double[] values = new double[1 << 19];
          for (int i = 0; i < 8; i++) {
            out.send(t, 8 * k + i, values);
          }
        });
    scan.body((k, t) -> Work.keep(table.get(t).length + Work.compute(0.5)));
    Work.invokeAll(world, graph, make, 50);
  }

  /** Producers send long lists of strings to the other rank, where their lengths would do. */
  static void strings(World world, boolean faulty) {
    Graph graph = world.graph("words");
    var read = graph.longTemplate("read").keymap(k -> (int) (k % 2));
    var count = graph.longTemplate("count").keymap(k -> (int) ((k + 1) % 2)).priority(k -> 1);
    var words = count.reads("words", Codecs.list(Codecs.STRING));
    var out = read.edgeTo(words);
    List<String> page =
        Collections.nCopies(faulty ? 20_000 : 1, "a line of ordinary text, forty-odd bytes long");
    read.body(
        (k, t) -> {
          Work.compute(2);
          out.send(t, k, page);
        });
    count.body((k, t) -> Work.keep(words.get(t).size()));
    Work.invokeAll(world, graph, read, 200);
  }

  /** A binary tree that does the same work in many leaves or in few. */
  static void tree(World world, boolean faulty) {
    long inner = faulty ? 1 << 18 : 1 << 7;
    Graph graph = world.graph("tree");
    var node = graph.longTemplate("node");
    var child = node.edgeTo(node.awaits("parent", k -> k == 0 ? 0 : 1));
    node.body(
        (k, t) -> {
          if (k < inner) {
            child.signal(t, 2 * k + 1);
            child.signal(t, 2 * k + 2);
          } else {
            Work.compute(256.0 / inner);
          }
        });
    Work.invokeAll(world, graph, node, 1);
  }

  static void lanes(World world, boolean faulty) {
    long tasks = faulty ? 1_000_000 : 500;
    Graph graph = world.graph("lanes");
    var step = graph.longTemplate("step");
    var next = step.edgeTo(step.awaits("turn", k -> k < 16 ? 0 : 1));
    step.body(
        (k, t) -> {
          Work.compute(250.0 / tasks);
          if (k + 16 < tasks) {
            next.signal(t, k + 16);
          }
        });
    Work.invokeAll(world, graph, step, 16);
  }

  /** Each task sends its terms one by one, or adds them up first. */
  static void manySends(World world, boolean faulty) {
    int tasks = 400;
    long sends = faulty ? 2000 : 1;
    Graph graph = world.graph("terms");
    var make = graph.longTemplate("make");
    var total = graph.longTemplate("total");
    var add = make.edgeTo(total.reduces("terms", Codecs.LONG, Long::sum, k -> tasks * sends));
    make.body(
        (k, t) -> {
          Work.compute(0.8);
          for (int i = 0; i < sends; i++) {
            add.send(t, 0, 2000 / sends);
          }
        });
    total.body((k, t) -> {});
    Work.invokeAll(world, graph, make, tasks);
  }

  /** Every task of one stage signals every task of the next, or else one task in between does. */
  static void allToAll(World world, boolean faulty) {
    int before = 400;
    int after = 2000;
    Graph graph = world.graph("stages");
    var first = graph.longTemplate("first");
    var join = graph.longTemplate("join");
    var second = graph.longTemplate("second");
    var go = second.awaits("go", k -> faulty ? before : 1);
    var direct = first.edgeTo(go);
    var done = first.edgeTo(join.awaits("done", k -> before));
    var onward = join.edgeTo(go);
    first.body(
        (k, t) -> {
          Work.compute(0.4);
          if (faulty) {
            LongStream.range(0, after).forEach(key -> direct.signal(t, key));
          } else {
            done.signal(t, 0);
          }
        });
    join.body((k, t) -> LongStream.range(0, after).forEach(key -> onward.signal(t, key)));
    second.body((k, t) -> Work.compute(0.08));
    Work.invokeAll(world, graph, first, before);
  }

  /** Blocks are all read before any is used, unless their consumer has the higher priority. */
  static void eagerReader(World world, boolean faulty) {
    Graph graph = world.graph("blocks");
    var read = graph.longTemplate("read");
    var use = graph.longTemplate("use").priority(k -> faulty ? -1 : 1);
    var out = read.edgeTo(use.reads("block", Codecs.BYTES));
    read.body((k, t) -> out.send(t, k, new byte[200_000]));
    use.body((k, t) -> Work.compute(1));
    Work.invokeAll(world, graph, read, 500);
  }

  /** The two halves of each join are made far apart, or one after the other. */
  static void lateHalves(World world, boolean faulty) {
    int pairs = 500;
    Graph graph = world.graph("join");
    var make = graph.longTemplate("make").priority(k -> faulty ? -k : -(k % pairs));
    var join = graph.longTemplate("join").priority(k -> 1);
    var left = make.edgeTo(join.reads("left", Codecs.BYTES));
    var right = make.edgeTo(join.awaits("right"));
    make.body(
        (k, t) -> {
          Work.compute(0.5);
          if (k < pairs) {
            left.send(t, k, new byte[200_000]);
          } else {
            right.signal(t, k - pairs);
          }
        });
    join.body((k, t) -> {});
    Work.invokeAll(world, graph, make, 2 * pairs);
  }
}
