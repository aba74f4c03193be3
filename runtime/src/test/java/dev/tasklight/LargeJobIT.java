package dev.tasklight;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tasklight.testing.Command;
import dev.tasklight.testing.Mpirun;
import dev.tasklight.testing.Slow;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/** Jobs whose point is the size of their heaps, and so have JVMs of their own. */
class LargeJobIT {
  @Test
  void seedsForARankThatStallsRunInSmallHeaps() {
    long seeds = Slow.WANTED ? 50_000_000 : 12_500_000;
    String heap = Slow.WANTED ? "-Xmx256m" : "-Xmx64m";
    Command job =
        Mpirun.OPEN_MPI
            .ranks(2)
            .with(Command.javaLine(), heap, Flood.class.getName(), "--threads=1", seeds);
    assertThat(job.within(Duration.ofMinutes(4)).run().outOrFail())
        .contains("tasks " + seeds + " sum " + seeds * (seeds - 1) / 2);
  }

  @Test
  @Slow("fills several gibibytes of memory")
  void aGibibyteArrivesWholeAndAValuePastTheLimitIsRefusedByItsSender() {
    Command job =
        Mpirun.MPICH
            .ranks(2)
            .with(Command.javaLine(), "-Xmx3500m", Giant.class.getName(), "--threads=1");
    assertThat(job.within(Duration.ofMinutes(4)).run().outOrFail())
        .contains("1073741824 bytes whole")
        .contains("the codec encoding 'in' of refused 0 failed on rank 0", "more than 2 GiB");
  }

  @Test
  void sixMillionTasksWaitAndThenAreReadyInLessRoomThanTheirObjectsWouldTake() {
    Command job = Command.of(Command.javaLine(), "-Xmx680m", Pile.class.getName(), "--threads=1");
    assertThat(job.within(Duration.ofMinutes(2)).run().outOrFail()).contains("tasks 6000001");
  }

  /** One generator, on the only worker, sends all of one input and then all of the next. */
  static final class Pile {
    public static void main(String[] args) {
      try (World world = World.init(args)) {
        Graph g = world.graph("pile");
        var source = g.longTemplate("source");
        var task = g.longTemplate("task");
        List<LongEdge<Long>> edges =
            List.of(
                source.edgeTo(task.reads("first", Codecs.LONG)),
                source.edgeTo(task.reads("second", Codecs.LONG)));
        task.body((k, t) -> {});
        source.body(
            (k, t) -> {
              for (LongEdge<Long> edge : edges) {
                for (long key = 0; key < 6_000_000; key++) {
                  edge.send(t, key, key);
                  if (key % 256 == 0) {
                    t.flush();
                  }
                }
              }
            });
        try (Run run = g.start()) {
          run.invoke(source, 0);
          run.fence();
          System.out.println("tasks " + run.tasksRun());
        }
      }
    }
  }

  static final class Flood {
    public static void main(String[] args) {
      try (World world = World.init(args)) {
        long seeds = Long.parseLong(world.args()[0]);
        long[] sum = {0};
        CompletableFuture<Void> stall = new CompletableFuture<>();
        Graph g = world.graph("flood");
        var task = g.longTemplate("task").keymap(k -> 1);
        var in = task.reads("in", Codecs.LONG);
        task.body(
            (k, t) -> {
              stall.join();
              sum[0] += in.get(t);
            });
        try (Run run = g.start()) {
          stall.completeOnTimeout(null, Math.max(2, seeds / 10_000_000), TimeUnit.SECONDS);
          for (long key = 0; key < seeds && world.rank() == 0; key++) {
            run.seed(in, key, key);
          }
          run.fence();
          if (world.rank() == 1) {
            System.out.println("tasks " + run.tasksRun() + " sum " + sum[0]);
          }
        }
      }
    }
  }

  static final class Giant {
    /** A value that is a count of mebibytes, and takes that many on the wire. */
    private static final Codec<Integer> PADDED =
        new Codec<>() {
          @Override
          public void encode(Integer mebibytes, Encoder out) {
            byte[] block = new byte[1 << 20];
            IntStream.range(0, mebibytes).forEach(i -> out.writeBytes(block, 0, block.length));
          }

          @Override
          public Integer decode(Decoder in) {
            throw new AssertionError("it was sent");
          }
        };

    public static void main(String[] args) {
      try (World world = World.init(args)) {
        send(
            world,
            "whole",
            Codecs.LONGS,
            () -> LongStream.range(0, 1 << 27).toArray(),
            value -> {
              boolean whole = IntStream.range(0, value.length).allMatch(i -> value[i] == i);
              System.out.println(8L * value.length + " bytes " + (whole ? "whole" : "damaged"));
            });
        try {
          send(world, "refused", PADDED, () -> 2049, value -> {});
        } catch (TaskFailedException e) {
          System.out.println(e.getMessage());
        }
      }
    }

    private static <V> void send(
        World world, String name, Codec<V> codec, Supplier<V> make, Consumer<V> use) {
      Graph g = world.graph(name);
      var source = g.longTemplate("source").keymap(k -> 0);
      var consumer = g.longTemplate(name).keymap(k -> 1);
      var in = consumer.takes("in", codec);
      var out = source.edgeTo(in);
      source.body((k, t) -> out.send(t, 0, make.get()));
      consumer.body((k, t) -> use.accept(in.get(t)));
      try (Run run = g.start()) {
        if (world.rank() == 0) {
          run.invoke(source, 0);
        }
        run.fence();
      }
    }
  }
}
