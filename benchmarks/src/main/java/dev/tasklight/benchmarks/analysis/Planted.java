package dev.tasklight.benchmarks.analysis;

import dev.tasklight.Codecs;
import dev.tasklight.Graph;
import dev.tasklight.Run;
import dev.tasklight.World;
import java.util.HashMap;
import java.util.Map;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;

/**
 * A balanced program, into which {@code name=number} arguments plant faults. After a chain of
 * {@code prepare} tasks, each lane runs {@code compute} and {@code update} in every step, and each
 * update also feeds the next lane, which is on another rank.
 */
public final class Planted {
  record Cell(int step, int lane) {}

  private final Map<String, Double> settings = new HashMap<>();
  private final World world;
  private final Object[] survivors = new Object[1 << 20];
  private int nextSurvivor;

  private Planted(World world) {
    this.world = world;
    for (String setting : world.args()) {
      int equals = setting.indexOf('=');
      settings.put(setting.substring(0, equals), Double.parseDouble(setting.substring(equals + 1)));
    }
  }

  public static void main(String[] args) {
    try (World world = World.init(args)) {
      new Planted(world).run();
    }
  }

  private double setting(String name, double usual) {
    return settings.getOrDefault(name, usual);
  }

  private void run() {
    int chain = (int) setting("chain", 1);
    int steps = (int) setting("steps", 30);
    int lanes = (int) setting("lanes", 16);
    double computeNs = 1000 * setting("compute_us", 2000);
    double updateNs = 1000 * setting("update_us", 2000);
    int garbage = (int) setting("garbage", 0);
    double slowness = world.rank() == 1 ? setting("slow_rank", 1) : 1;
    int crowded = (int) setting("crowded_lanes", 0);
    ToIntFunction<Cell> keymap = cell -> cell.lane() < crowded ? 0 : cell.lane() % world.ranks();

    Graph graph = world.graph("planted");
    var prepare = graph.template("prepare", Cell.class).keymap(cell -> 0);
    var compute =
        graph.template("compute", Cell.class).keymap(keymap).priority(cell -> -cell.step());
    var update = graph.template("update", Cell.class).keymap(keymap).priority(cell -> -cell.step());
    var turn = prepare.awaits("turn");
    var halos = compute.reduces("halos", Codecs.LONG, Long::sum, cell -> cell.step() == 0 ? 1 : 2);
    var next = prepare.edgeTo(turn);
    var start = prepare.edgeTo(halos);
    var computed = compute.edgeTo(update.awaits("computed"));
    var exchange = update.edgeTo(halos);

    prepare.body(
        (cell, task) -> {
          spin(computeNs);
          if (cell.step() + 1 < chain) {
            next.signal(task, new Cell(cell.step() + 1, 0));
          } else {
            IntStream.range(0, lanes).forEach(lane -> start.send(task, new Cell(0, lane), 1L));
          }
        });
    compute.body(
        (cell, task) -> {
          litter(garbage);
          spin(computeNs * slowness);
          computed.signal(task, cell);
        });
    update.body(
        (cell, task) -> {
          spin(updateNs * slowness);
          if (cell.step() + 1 < steps) {
            exchange.send(task, new Cell(cell.step() + 1, cell.lane()), 1L);
            exchange.send(task, new Cell(cell.step() + 1, (cell.lane() + 1) % lanes), 1L);
          }
        });
    try (Run run = graph.start()) {
      if (world.rank() == 0) {
        run.signal(turn, new Cell(0, 0));
      }
      run.fence();
    }
  }

  private static void spin(double ns) {
    for (long startNs = System.nanoTime(); ns > 0 && System.nanoTime() - startNs < ns; ) {
      Thread.onSpinWait();
    }
  }

  /** Objects that live just long enough to be copied by the collector. */
  private void litter(int objects) {
    for (int i = 0; i < objects; i++) {
      survivors[nextSurvivor++ & (survivors.length - 1)] = new long[8];
    }
  }
}
