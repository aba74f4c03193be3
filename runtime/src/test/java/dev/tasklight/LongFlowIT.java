package dev.tasklight;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tasklight.testing.Command;
import dev.tasklight.testing.Slow;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** A flow's memory does not grow with the length of its loop. */
class LongFlowIT {
  @Test
  void millionsOfTasksOnTwoRanksFitInOneSmallHeap() {
    String tasks = Slow.WANTED ? "10000000" : "2500000";
    String heap = Slow.WANTED ? "-Xmx256m" : "-Xmx64m";
    assertThat(Command.java(heap, Loop.class.getName(), tasks).run().outOrFail())
        .isEqualToIgnoringWhitespace(tasks);
  }

  @Test
  void aQuickWriterCannotFillASlowReadersHeapWithVersions() {
    assertThat(Command.java("-Xmx128m", Flood.class.getName()).run().outOrFail())
        .isEqualToIgnoringWhitespace("500500");
  }

  /** Every task reads a datum that is never updated, and some read one from the other rank. */
  static final class Loop {
    public static void main(String[] args) {
      Jobs.run(2, 1, world -> count(world, Integer.parseInt(args[0])));
    }

    private static void count(World world, int tasks) {
      try (Flow flow = world.flow("long")) {
        var x =
            flow.data(
                "x", Integer.class, Codecs.LONGS, i -> i % 2, i -> new long[] {i == 64 ? 1 : 0});
        var one = x.at(64);
        for (int i = 0; i < tasks; i++) {
          var own = x.at(i % 64);
          Flow.TaskBuilder task = flow.task("add", i).reads(one).updates(own);
          if (i % 101 == 0) {
            task.reads(x.at((i + 1) % 64));
          }
          task.run(t -> own.get(t)[0] += one.get(t)[0]);
        }
        Map<Integer, long[]> all = x.gather(0);
        if (all.remove(64) != null) {
          System.out.println(all.values().stream().mapToLong(value -> value[0]).sum());
        }
      }
    }
  }

  /** Rank 0 makes 1,000 versions of 1 MiB, and rank 1 takes its time over each. */
  static final class Flood {
    public static void main(String[] args) {
      Jobs.run(2, 2, Flood::flood);
    }

    private static void flood(World world) {
      try (Flow flow = world.flow("flood")) {
        var x = flow.data("x", Integer.class, Codecs.LONGS, i -> i, i -> new long[1 << 17]);
        var made = x.at(0);
        var sum = x.at(1);
        for (int i = 0; i < 1000; i++) {
          flow.task("write", i).updates(made).run(t -> made.get(t)[0]++);
          flow.task("read", i)
              .reads(made)
              .updates(sum)
              .run(
                  t -> {
                    Thread.sleep(3);
                    sum.get(t)[0] += made.get(t)[0];
                  });
        }
        Map<Integer, long[]> all = x.gather(0);
        if (world.rank() == 0) {
          System.out.println(all.get(1)[0]);
        }
      }
    }
  }
}
