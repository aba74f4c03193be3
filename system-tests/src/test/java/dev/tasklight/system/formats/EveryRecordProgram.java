package dev.tasklight.system.formats;

import dev.tasklight.Codecs;
import dev.tasklight.Graph;
import dev.tasklight.LongTemplate;
import dev.tasklight.Run;
import dev.tasklight.Sink;
import dev.tasklight.TaskFailedException;
import dev.tasklight.World;
import dev.tasklight.profile.Counter;
import dev.tasklight.profile.Lane;
import dev.tasklight.profile.Loop;
import dev.tasklight.profile.Profiler;
import dev.tasklight.profile.Region;
import java.util.stream.IntStream;

/**
 * A small job for three ranks that leaves every kind of record of format 1 but a ring's wait, and
 * then fails.
 */
final class EveryRecordProgram {
  /** More inputs than fit in their task's record. */
  private static final int SLOTS = 2100;

  private static final Counter FLOPS = Counter.named("flops", "flop");
  private static final Region KERNEL = Region.named("kernel", 1);

  enum Side {
    LEFT,
    RIGHT
  }

  record Cell(int i, boolean odd, char letter, double x, Side side, String name, int[] path) {
    static Cell of(int i) {
      return new Cell(
          i,
          i % 2 == 1,
          (char) ('a' + i),
          i / 4.0,
          Side.values()[i % 2],
          "größe " + i,
          new int[] {i, -i});
    }
  }

  private EveryRecordProgram() {}

  public static void main(String[] args) {
    try (World world = World.init(args)) {
      run(world);
    }
  }

  static void run(World world) {
    Profiler.metadata("slots", SLOTS);
    try (var phase = Region.phase("compute").enter()) {
      compute(world);
    }
    Profiler.mark("computed");
    long beginNs = System.nanoTime();
    System.gc();
    Lane.named("device").span(KERNEL, beginNs, System.nanoTime());
    fail(world);
  }

  private static void compute(World world) {
    Graph g = world.graph("compute");
    var gate = g.gate("round");
    var source = g.longTemplate("source").keymap(k -> 0);
    var cell =
        g.template("cell", Cell.class)
            .keymap(k -> k.i() % 3)
            .priority(Cell::i)
            .constrain(gate, k -> 1);
    var tile = cell.reads("tile", Codecs.DOUBLES);
    var scale = cell.pulls("scale", Codecs.LONG, k -> (k.i() + 1) % 3, k -> 2L);
    var sum = g.longTemplate("sum").keymap(k -> 1).limit(1);
    var terms = sum.reduces("terms", Codecs.LONG, Long::sum);
    var wide = g.longTemplate("wide").keymap(k -> 0);
    var toSlots = source.edgeTo(wide.gathers("slots", Codecs.LONG, k -> k == 0 ? SLOTS : 2));
    var scribble = g.longTemplate("scribble").keymap(k -> 0);
    var toScribble = source.edgeTo(scribble.takes("tile", Codecs.DOUBLES));
    var toCells = source.edgeTo(tile);
    var count = source.edgeTo(terms);
    var toSum = cell.edgeTo(terms);
    var total = g.sink("total", Long.class, Codecs.LONG);
    var toTotal = sum.edgeTo(total);
    source.body(
        (k, t) -> {
          double[] values = new double[16];
          toCells.broadcast(t, IntStream.range(0, 6).mapToObj(Cell::of).toList(), values);
          toScribble.send(t, k, values);
          t.flush();
          count.expect(t, 0, 6);
          IntStream.range(0, k == 0 ? SLOTS : 2).forEach(slot -> toSlots.send(t, k, slot, 1L));
        });
    cell.body(
        (k, t) -> {
          try (var span = KERNEL.enter()) {
            span.value("n", tile.get(t).length);
            span.value("x", k.x());
            span.value("name", k.name());
            FLOPS.add(1000);
          }
          toSum.send(t, 0, scale.get(t));
        });
    sum.body((k, t) -> toTotal.send(t, k, terms.get(t)));
    wide.body((k, t) -> {});
    scribble.body((k, t) -> {});
    try (Run run = g.start()) {
      gate.release(1);
      runRounds(world, run, source, total);
    }
  }

  /** The second of the three is not recorded. */
  private static void runRounds(World world, Run run, LongTemplate source, Sink<Long, Long> total) {
    for (long round = 0; round < 3; round++) {
      try (var iteration = Loop.named("round").iteration(round)) {
        if (round == 1) {
          Profiler.off();
        }
        world.barrier();
        if (world.rank() == 2) {
          run.invoke(source, round);
        }
        run.fence();
        run.take(total);
        Profiler.on();
      }
    }
  }

  private static void fail(World world) {
    Graph g = world.graph("fail");
    var doomed = g.longTemplate("doomed").keymap(k -> 1);
    doomed.body(
        (k, t) -> {
          throw new ArithmeticException("as planned");
        });
    try (Run run = g.start()) {
      if (world.rank() == 1) {
        run.invoke(doomed, 7);
      }
      run.fence();
    } catch (TaskFailedException expected) {
      System.out.println(expected.getMessage());
    }
  }
}
