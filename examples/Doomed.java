import dev.tasklight.*;

/** A chain whose task 7 goes wrong. The argument says how: it may "hang", or "crash" its JVM. */
public class Doomed {
  public static void main(String[] args) {
    try (World world = World.init(args)) {
      boolean hang = java.util.List.of(world.args()).contains("hang");
      Graph g = world.graph("doomed");
      var step = g.longTemplate("step").keymap(k -> (int) (k % world.ranks()));
      var go = step.awaits("go");
      var next = step.edgeTo(go);

      step.body((k, t) -> {
        if (k == 7 && hang) Thread.sleep(Long.MAX_VALUE);
        if (k == 7) Runtime.getRuntime().halt(137); // Like kill -9, this runs no shutdown hook.
        if (k < 9) next.signal(t, k + 1);
      });

      try (Run run = g.start()) {
        if (world.rank() == 0) run.signal(go, 0);
        run.fence();
      }
    }
  }
}
