package dev.tasklight.workloads.internal.taskbench;

import dev.tasklight.Codecs;
import dev.tasklight.Graph;
import dev.tasklight.Run;
import dev.tasklight.World;
import dev.tasklight.workloads.internal.harness.Between;
import dev.tasklight.workloads.internal.harness.Program;
import dev.tasklight.workloads.internal.harness.Results;
import dev.tasklight.workloads.internal.harness.Timing;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/**
 * Steps of points, dealt to the ranks in blocks. Each task sends its own identity to the tasks that
 * depend on it, and checks that its inputs came from exactly the points that its pattern names.
 */
public final class TaskBench implements Program {
  record Point(int step, int point) {}

  @Option(names = "--type")
  private PatternType type = PatternType.STENCIL_1D;

  @Option(names = "--steps")
  @Between(min = 1, max = 1_000_000_000)
  private int steps = 10;

  @Option(names = "--width")
  @Between(min = 1, max = 10_000_000)
  private int width = 8;

  @Option(names = "--radix")
  @Between(min = 1, max = 100_000)
  private int radix = 3;

  @Option(names = "--period")
  @Between(min = 1, max = 100_000)
  private int period = 3;

  @Option(names = "--kernel")
  private Kernel kernel = Kernel.EMPTY;

  @Option(names = "--iter")
  @Between(min = 0, max = Integer.MAX_VALUE)
  private int iterations = 1000;

  @Option(names = "--repeat")
  @Between(min = 1, max = 1_000_000)
  private int repeats = 1;

  private @Nullable Dependencies loaded;

  @Override
  public void load(World world) {
    loaded = new Dependencies(shape());
  }

  @Override
  public Results run(World world) {
    Dependencies pattern = Objects.requireNonNull(loaded);
    int ranks = world.ranks();
    Graph g = world.graph("taskbench");
    var point = g.template("point", Point.class).keymap(k -> owner(k.point(), ranks));
    var inputs = point.gathers("inputs", Codecs.LONG, k -> pattern.inputCount(k.step(), k.point()));
    var onward = point.edgeTo(inputs);
    var received = new LongAdder();

    point.body(
        (k, t) -> {
          List<Long> senders = inputs.get(t);
          validate(pattern, k, senders);
          received.add(senders.size());
          Long id = id(k.step(), k.point());
          if (!Double.isFinite(kernel.run(iterations, id))) {
            throw new IllegalStateException("the kernel overflowed");
          }
          int next = k.step() + 1;
          for (int target : pattern.targets(k.step(), k.point())) {
            if (pattern.exists(next, target)) {
              onward.send(t, new Point(next, target), pattern.slot(next, target, k.point()), id);
            }
          }
        });

    int lastRootStep = lastRootStep(pattern);
    try (Run run = g.start()) {
      Runnable invokeOwnRoots =
          () ->
              IntStream.rangeClosed(0, lastRootStep)
                  .forEach(
                      step ->
                          roots(pattern, step)
                              .filter(p -> owner(p, ranks) == world.rank())
                              .forEach(p -> run.invoke(point, new Point(step, p))));
      Timing timing = Timing.of(world, run, repeats, invokeOwnRoots);
      long tasks = pattern.taskTotal();
      long dependencies = world.allReduce(received.sum(), Codecs.LONG, Long::sum);
      return Results.of(world, run, timing.totalNs())
          .put("dependencies", dependencies)
          .put("ns_per_task", "%.1f", (double) timing.lastNs() / tasks)
          .requireTasks(tasks * repeats)
          .requireEqual("the number of inputs", dependencies, pattern.dependencyTotal() * repeats);
    }
  }

  private Shape shape() {
    return new Shape(type, steps, width, radix, period);
  }

  private int owner(int point, int ranks) {
    return (int) ((long) point * ranks / width);
  }

  /** The points of a step that wait for nothing. */
  private IntStream roots(Dependencies pattern, int step) {
    return IntStream.range(shape().begin(step), shape().end(step))
        .filter(p -> pattern.inputCount(step, p) == 0);
  }

  /** Found before the clock starts: for most patterns it is 0, and seeding ends there. */
  private int lastRootStep(Dependencies pattern) {
    Shape shape = shape();
    for (int step = steps - 1; step > 0; step--) {
      for (int p = shape.begin(step); p < shape.end(step); p++) {
        if (pattern.inputCount(step, p) == 0) {
          return step;
        }
      }
    }
    return 0;
  }

  static long id(int step, int point) {
    return (long) step << Integer.SIZE | point;
  }

  static void validate(Dependencies pattern, Point k, List<Long> senders) {
    int expected = pattern.inputCount(k.step(), k.point());
    if (senders.size() != expected) {
      throw new IllegalStateException(senders.size() + " inputs instead of " + expected);
    }
    for (int slot = 0; slot < expected; slot++) {
      long sender = senders.get(slot);
      if (sender != id(k.step() - 1, pattern.source(k.step(), k.point(), slot))) {
        Point from = new Point((int) (sender >> Integer.SIZE), (int) sender);
        throw new IllegalStateException("input " + slot + " came from " + from);
      }
    }
  }
}
