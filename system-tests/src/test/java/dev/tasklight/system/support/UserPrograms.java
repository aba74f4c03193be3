package dev.tasklight.system.support;

import dev.tasklight.Codecs;
import dev.tasklight.Graph;
import dev.tasklight.Run;
import dev.tasklight.World;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;

/** Programs as a user would write them, for the launchers to start. */
public final class UserPrograms {
  private UserPrograms() {}

  record Step(int n) {}

  /** Adds up 0 to {@code steps - 1} along a chain in which each task is on the next rank. */
  public static long sumAlongAChain(World world, int steps) {
    AtomicLong result = new AtomicLong();
    Graph graph = world.graph("sum");
    var add = graph.template("add", Step.class).keymap(step -> step.n() % world.ranks());
    var sum = add.reads("sum", Codecs.LONG);
    var next = add.edgeTo(sum);
    add.body(
        (step, task) -> {
          if (step.n() + 1 < steps) {
            next.send(task, new Step(step.n() + 1), sum.get(task) + step.n());
          } else {
            result.set(sum.get(task) + step.n());
          }
        });
    try (Run run = graph.start()) {
      if (world.rank() == 0) {
        run.seed(sum, new Step(0), 0L);
      }
      run.fence();
    }
    return world.allReduce(result.get(), Codecs.LONG, Long::sum);
  }

  public static final class Sums {
    public static void main(String[] args) {
      try (World world = World.init(args)) {
        long sum = sumAlongAChain(world, 100);
        if (world.rank() == 0) {
          System.out.println(
              sum
                  + " on "
                  + world.ranks()
                  + " ranks over "
                  + world.transport()
                  + " "
                  + List.of(world.args()));
        }
      }
    }
  }

  /** Its last rank runs the arguments as a command, and prints what that printed. */
  public static final class StartsACommand {
    public static void main(String[] args) throws IOException {
      try (World world = World.init(args)) {
        if (world.rank() == world.ranks() - 1) {
          Process child = new ProcessBuilder(world.args()).redirectErrorStream(true).start();
          child.getInputStream().transferTo(System.out);
        }
        long sum = sumAlongAChain(world, 100);
        if (world.rank() == 0) {
          System.out.println(sum + " from " + world.ranks() + " parents");
        }
      }
    }
  }

  /** Rank 0 exits as soon as its World has closed. The others take a while, and may then throw. */
  public static final class ExitsBeforeOthersSave {
    public static void main(String[] args) throws InterruptedException {
      int rank;
      try (World world = World.init(args)) {
        rank = world.rank();
      }
      if (rank > 0) {
        Thread.sleep(1000);
        System.out.println("saved");
        if (List.of(args).contains("throw")) {
          throw new IllegalStateException("the disk is full");
        }
      }
      System.exit(0);
    }
  }

  /** Its second rank fails before it joins, while the first waits for it. */
  public static final class FailsEarly {
    public static void main(String[] args) {
      if ("1".equals(System.getenv("TASKLIGHT_RANK")) || (args.length > 0 && args[0].equals("1"))) {
        throw new IllegalStateException("the second rank's own cause");
      }
      Sums.main(args);
    }
  }

  /** Works a little, ten times a second, until a file named "stop" appears. */
  public static final class Lingers {
    public static void main(String[] args) throws InterruptedException {
      try (World world = World.init(args)) {
        do {
          sumAlongAChain(world, 10);
          if (world.rank() == 0) {
            System.out.println("working");
          }
          Thread.sleep(100);
        } while (world.broadcast(Files.exists(Path.of("stop")) ? 1L : 0L, Codecs.LONG, 0) == 0);
      }
    }
  }

  /** Leaves each rank with a few megabytes of trace. */
  public static final class ManyTasks {
    public static final int EACH = 25_000;

    /** A long key fills the trace with few tasks, which are quick to analyse. */
    record Padded(int n, String padding) {}

    public static void main(String[] args) {
      try (World world = World.init(args)) {
        Graph graph = world.graph("many");
        var task = graph.template("task", Padded.class).keymap(key -> key.n() / EACH);
        var input = task.reads("input", Codecs.LONG);
        task.body((step, self) -> {});
        try (Run run = graph.start()) {
          for (int n = 0; n < EACH; n++) {
            run.seed(input, new Padded(world.rank() * EACH + n, "%0120d".formatted(n)), 0L);
          }
          run.fence();
        }
      }
    }
  }

  /** Prints the processor time that the ranks take while they wait five seconds for rank 0. */
  public static final class Waits {
    public static void main(String[] args) throws InterruptedException {
      try (World world = World.init(args)) {
        world.barrier();
        Duration before = cpu();
        if (world.rank() == 0) {
          Thread.sleep(5000);
        }
        world.barrier();
        long most = world.allReduce(cpu().minus(before).toMillis(), Codecs.LONG, Math::max);
        if (world.rank() == 0) {
          System.out.println(most);
        }
      }
    }

    private static Duration cpu() {
      return ProcessHandle.current().info().totalCpuDuration().orElseThrow();
    }
  }
}
