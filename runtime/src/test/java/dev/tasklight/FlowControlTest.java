package dev.tasklight;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FlowControlTest {
  @ParameterizedTest
  @CsvSource({"8,60000", "100000,400"})
  void ranksThatAllFloodEachOtherFromSeedsAndTasksDoNotDeadlock(int bytes, int count) {
    int ranks = 4;
    Jobs.run(
        ranks,
        2,
        world -> {
          Graph g = world.graph("g");
          var bounce = g.longTemplate("bounce").keymap(k -> (int) (k % ranks));
          var end = g.longTemplate("end").keymap(k -> (int) (k % ranks));
          var in = bounce.takes("in", Codecs.BYTES);
          var onward = bounce.edgeTo(end.reads("in", Codecs.BYTES));
          bounce.body((k, t) -> onward.broadcast(t, new long[] {k + 1, k + 2, k + 3}, in.get(t)));
          end.body((k, t) -> {});
          try (Run run = g.start()) {
            byte[] value = new byte[bytes];
            LongStream.range(0, count).forEach(key -> run.seed(in, key, value));
            run.fence();
            assertThat(run.tasksRun()).isEqualTo(4L * count);
          }
        });
  }

  @ParameterizedTest
  @CsvSource({"0,8,400000", "1,8,600000", "0,1000000,300", "1,1000000,300"})
  void seedingWaitsWhileTheWorkersOfItsDestinationAreStalled(
      int destination, int bytes, int count) {
    CountDownLatch resume = new CountDownLatch(1);
    AtomicLong seeded = new AtomicLong();
    AtomicLong seededWhileStalled = new AtomicLong();
    World.Main main =
        world -> {
          Graph g = world.graph("g");
          var task = g.longTemplate("task").keymap(k -> destination);
          var in = task.takes("in", Codecs.BYTES);
          task.body((k, t) -> Jobs.await(resume));
          try (Run run = g.start()) {
            byte[] value = new byte[bytes];
            for (long key = 0; key < count && world.rank() == 0; key = seeded.incrementAndGet()) {
              run.seed(in, key, value);
            }
            if (world.rank() == 1) {
              seededWhileStalled.set(awaitStandstill(seeded));
              resume.countDown();
            }
            run.fence();
            assertThat(Jobs.sum(world, run.tasksRun())).isEqualTo(count);
          }
        };
    // The default grows with the heap, and these seeds have to be more than it holds.
    Jobs.withProperty("tasklight.backlog", "64MiB", () -> Jobs.run(2, 1, main));
    assertThat(seededWhileStalled.get()).isBetween(1L, count / 2L);
  }

  @ParameterizedTest
  @CsvSource({"1,8000000,3", "2,1000000,6"})
  void manyThreadsThatSeedAtOnceDoNotWaitForEachOther(int ranks, int bytes, int seedsEach) {
    int seeders = 20;
    Jobs.run(
        ranks,
        1,
        world -> {
          Graph g = world.graph("g");
          var task = g.longTemplate("task").keymap(k -> ranks - 1 - world.rank());
          var in = task.takes("in", Codecs.BYTES);
          task.body((k, t) -> Thread.sleep(2));
          byte[] value = new byte[bytes];
          try (Run run = g.start()) {
            Runnable seeding =
                () -> LongStream.range(0, seedsEach).forEach(key -> run.seed(in, key, value));
            Stream.generate(
                    () -> CompletableFuture.runAsync(seeding, job -> new Thread(job).start()))
                .limit(seeders)
                .toList()
                .forEach(CompletableFuture::join);
            run.fence();
            assertThat(run.tasksRun()).isEqualTo(seeders * seedsEach);
          }
        });
  }

  @Test
  void theTasksThatAFailedRunLeftBehindHoldBackNoSeeds() {
    CountDownLatch seeded = new CountDownLatch(1);
    Jobs.run(
        2,
        1,
        world -> {
          Graph failing = world.graph("failing");
          var limited = failing.longTemplate("limited").keymap(k -> 1).limit(1);
          limited.body(
              (k, t) -> {
                Jobs.await(seeded);
                throw new IllegalStateException("planted");
              });
          Graph next = world.graph("next");
          var task = next.longTemplate("task").keymap(k -> 1);
          var in = task.takes("in", Codecs.BYTES);
          task.body((k, t) -> {});
          try (Run run = failing.start()) {
            if (world.rank() == 1) {
              LongStream.range(0, 100).forEach(key -> run.invoke(limited, key));
              seeded.countDown();
            }
            assertThatThrownBy(run::fence).hasMessageContaining("planted");
            Jobs.seedAndFence(
                world,
                next,
                again ->
                    LongStream.range(0, 20).forEach(key -> again.seed(in, key, new byte[1 << 20])));
          }
        });
  }

  @Test
  void seedsForTheNextEpochDoNotBlockOnARankThatWaitsInACollective() {
    Jobs.run(
        2,
        1,
        world -> {
          Graph g = world.graph("g");
          var task = g.longTemplate("task").keymap(k -> 1);
          task.body((k, t) -> {});
          try (Run run = g.start()) {
            run.fence();
            LongStream.range(0, world.rank() == 0 ? 200_000 : 0)
                .forEach(key -> run.invoke(task, key));
            world.barrier();
            assertThat(run.tasksRun()).isZero();
            run.fence();
            assertThat(Jobs.sum(world, run.tasksRun())).isEqualTo(200_000);
          }
        });
  }

  private static long awaitStandstill(AtomicLong count) throws InterruptedException {
    long before = 0;
    while (before == 0 || count.get() != before) {
      before = count.get();
      Thread.sleep(300);
    }
    return before;
  }
}
