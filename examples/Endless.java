import dev.tasklight.*;
import dev.tasklight.profile.*;
import java.nio.file.*;

/** Stands in for a simulation that runs for hours. It steps until a file named "stop" appears. */
public class Endless {
  static final Loop STEPS = Loop.named("time step");

  public static void main(String[] args) {
    try (World world = World.init(args)) {
      Graph g = world.graph("simulation");
      var solve = g.longTemplate("solve").keymap(k -> (int) k);
      var log = g.longTemplate("log").keymap(k -> (int) k);
      var toLog = solve.edgeTo(log.awaits("solved"));
      solve.body((k, t) -> {
        Thread.sleep(20);
        toLog.signal(t, k);
      });
      log.body((k, t) -> {});

      try (Run run = g.start()) {
        if (world.rank() == 0) System.out.println("running");
        boolean stop = false;
        for (int step = 0; !stop; step++) {
          try (var iteration = STEPS.iteration(step)) {
            run.invoke(solve, world.rank());
            run.fence();
          }
          stop = world.broadcast(Files.exists(Path.of("stop")), Codecs.BOOLEAN, 0);
        }
      }
    }
  }
}
