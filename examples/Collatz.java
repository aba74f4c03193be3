import dev.tasklight.*;
import java.util.TreeMap;

/** Counts the steps that a few numbers take to reach 1 under Collatz's rule, one task a step. */
public class Collatz {
  /** A task's key: the number that its chain began with, and the steps taken so far. */
  record Step(long start, int count) {}

  public static void main(String[] args) {
    try (World world = World.init(args)) {
      Graph g = world.graph("collatz");
      var step = g.template("step", Step.class);
      var number = step.reads("number", Codecs.LONG);
      // A sink runs no task. It keeps what is sent to it, for the program to collect.
      var lengths = g.sink("lengths", Long.class, Codecs.INT);
      var next = step.edgeTo(number);
      var done = step.edgeTo(lengths);

      // k is the task's key, and t is its handle for reading inputs and sending.
      step.body((k, t) -> {
        long n = number.get(t);
        if (n == 1) {
          done.send(t, k.start(), k.count());
        } else {
          next.send(t, new Step(k.start(), k.count() + 1), n % 2 == 0 ? n / 2 : 3 * n + 1);
        }
      });

      try (Run run = g.start()) {
        if (world.rank() == 0) {
          for (long n : new long[] {6, 27, 97}) run.seed(number, new Step(n, 0), n);
        }
        run.fence();
        var all = run.gather(lengths, 0); // Brings every rank's part of the sink to rank 0.
        if (world.rank() == 0) System.out.println(new TreeMap<>(all));
      }
    }
  }
}
