package dev.tasklight.benchmarks.workloads;

import dev.tasklight.Codecs;
import dev.tasklight.Graph;
import dev.tasklight.Run;
import dev.tasklight.World;
import dev.tasklight.workloads.internal.harness.Between;
import dev.tasklight.workloads.internal.harness.Program;
import dev.tasklight.workloads.internal.harness.Results;
import dev.tasklight.workloads.internal.harness.Timing;
import jdk.jfr.Event;
import jdk.jfr.Recording;
import jdk.jfr.StackTrace;
import picocli.CommandLine.Option;

/** The wavefront on one rank, traced as one would without our recorder: a JFR event per task. */
final class FlightRecordedWavefront implements Program {
  enum Jfr {
    ON,
    OFF
  }

  record Ij(int i, int j) {}

  @StackTrace(false)
  static final class CellEvent extends Event {
    int i;
    int j;
  }

  @Option(names = "--n")
  @Between(min = 1, max = 1_000_000)
  private int n = 1000;

  @Option(names = "--repeat")
  @Between(min = 1, max = 1000)
  private int repeats = 1;

  @Option(names = "--jfr")
  private Jfr jfr = Jfr.ON;

  @Override
  public Results run(World world) {
    int ranks = world.ranks();
    Graph g = world.graph("wavefront");
    var cell = g.template("cell", Ij.class).keymap(k -> k.i() % ranks);
    var north = cell.reads("north", Codecs.LONG);
    var west = cell.reads("west", Codecs.LONG);
    var down = cell.edgeTo(north);
    var right = cell.edgeTo(west);
    cell.body(
        (k, t) -> {
          CellEvent event = new CellEvent();
          event.begin();
          Long depth = Math.max(north.get(t), west.get(t)) + 1;
          if (k.i() + 1 < n) {
            down.send(t, new Ij(k.i() + 1, k.j()), depth);
          }
          if (k.j() + 1 < n) {
            right.send(t, new Ij(k.i(), k.j() + 1), depth);
          }
          event.i = k.i();
          event.j = k.j();
          event.commit();
        });

    try (Recording recording = new Recording();
        Run run = g.start()) {
      if (jfr == Jfr.ON) {
        recording.enable(CellEvent.class);
      } else {
        recording.disable(CellEvent.class);
      }
      recording.start();
      Runnable seedBorders =
          () -> {
            for (int x = 0; x < n; x++) {
              run.seed(north, new Ij(0, x), 0L);
              run.seed(west, new Ij(x, 0), 0L);
            }
          };
      Timing timing = Timing.of(world, run, repeats, seedBorders);
      recording.stop();
      return Results.of(world, run, timing.totalNs())
          .put("ns_per_task", (double) timing.lastNs() / n / n)
          .put("trace_bytes", recording.getSize())
          .requireTasks((long) n * n * repeats);
    }
  }
}
