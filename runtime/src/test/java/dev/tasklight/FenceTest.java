package dev.tasklight;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;

class FenceTest {
  @Test
  void aThousandFencesWithOneSlowRankNeverMixEpochs() {
    int ranks = 3;
    DelayedTransport.run(
        ranks,
        1,
        Duration.ofNanos(100_000),
        List.of("--threads=1"),
        world -> {
          List<Long> seen =
              new ArrayList<>(); // Unguarded: no body runs between a fence and a seed.
          Graph g = world.graph("g");
          var hop = g.longTemplate("hop").keymap(k -> (int) (k % ranks));
          var epochIn = hop.reads("epoch", Codecs.LONG);
          var next = hop.edgeTo(epochIn);
          hop.body(
              (k, t) -> {
                seen.add(epochIn.get(t));
                if (k < ranks) {
                  next.send(t, ranks + (k + 1) % ranks, epochIn.get(t));
                }
              });
          try (Run run = g.start()) {
            for (long epoch = 0; epoch < 1_000; epoch++) {
              run.seed(epochIn, (world.rank() + 1) % ranks, epoch);
              run.fence();
              if (world.rank() == 1) {
                LockSupport.parkNanos(500_000);
              }
              assertThat(seen).containsExactly(epoch, epoch);
              seen.clear();
            }
          }
        });
  }

  @Test
  void aLargeValueThatIsTheLastWorkInFlightHoldsTheFenceUntilItsConsumerEnds() {
    AtomicInteger consumedBytes = new AtomicInteger();
    DelayedTransport.run(
        3,
        2,
        Duration.ofMillis(100),
        List.of(),
        world -> {
          Graph g = world.graph("g");
          var source = g.longTemplate("source");
          var consumer = g.longTemplate("consumer").keymap(k -> 2);
          var in = consumer.takes("in", Codecs.BYTES);
          var out = source.edgeTo(in);
          source.body((k, t) -> out.send(t, 0, new byte[32 << 20]));
          consumer.body(
              (k, t) -> {
                Thread.sleep(100);
                consumedBytes.set(in.get(t).length);
              });
          Jobs.fromOneTask(world, g, source);
          assertThat(consumedBytes).hasValue(32 << 20);
        });
  }

  @Test
  void quiesceLetsIncompleteTasksWaitAndCancelDropsThem() {
    List<Long> sums = new CopyOnWriteArrayList<>();
    Jobs.run(
        2,
        1,
        world -> {
          Graph g = world.graph("g");
          var add = g.longTemplate("add").keymap(k -> 1 - (int) k % 2);
          var a = add.reads("a", Codecs.LONG);
          var b = add.reads("b", Codecs.LONG);
          add.body((k, t) -> sums.add(a.get(t) + b.get(t)));
          long key = world.rank();
          try (Run run = g.start()) {
            run.seed(a, key, 1L);
            run.seed(a, key + 2, 1_000L);
            run.quiesce();
            run.seed(b, key, 10L);
            run.cancel();
            run.seed(a, key + 2, 2L);
            run.seed(b, key + 2, 20L);
            run.fence();
          }
        });
    assertThat(sums).containsExactly(11L, 11L, 22L, 22L);
  }

  @Test
  void aGraphIsFencedWhileAnotherKeepsTheOnlyWorkerBusy() {
    AtomicBoolean shortOneFenced = new AtomicBoolean();
    Jobs.run(
        2,
        1,
        world -> {
          Graph endless = world.graph("endless");
          var spin = endless.longTemplate("spin").keymap(k -> (int) k);
          var go = spin.awaits("go");
          var again = spin.edgeTo(go);
          spin.body(
              (k, t) -> {
                if (!shortOneFenced.get()) {
                  again.signal(t, k);
                }
              });
          Graph brief = world.graph("brief");
          var once = brief.longTemplate("once").keymap(k -> (int) k);
          once.body((k, t) -> {});
          try (Run first = endless.start();
              Run second = brief.start()) {
            first.signal(go, world.rank());
            second.invoke(once, 1 - world.rank());
            second.fence();
            assertThat(second.tasksRun()).isEqualTo(1);
            world.barrier();
            shortOneFenced.set(true);
            first.fence();
          }
        });
  }

  @Test
  void threadsRunGraphsOfTheirOwnAtOnce() {
    Jobs.run(
        3,
        2,
        world -> {
          List<CompletableFuture<Long>> counts = new ArrayList<>();
          for (int i = 0; i < 3; i++) {
            int length =
                100 * (1 + (i + world.rank()) % 3); // Each rank starts them in another order.
            counts.add(
                CompletableFuture.supplyAsync(
                    () -> runChain(world, length), job -> new Thread(job).start()));
          }
          assertThat(Jobs.sum(world, counts.stream().mapToLong(CompletableFuture::join).sum()))
              .isEqualTo(5 * 600);
        });
  }

  @Test
  void seedingDuringAFenceThrowsAndHarmsNothing() {
    Jobs.run(
        1,
        1,
        world -> {
          Graph g = world.graph("g");
          var wait = g.longTemplate("wait");
          CountDownLatch refused = new CountDownLatch(1);
          wait.body((k, t) -> Jobs.await(refused));
          try (Run run = g.start()) {
            run.invoke(wait, 0);
            CompletableFuture<Void> fence =
                CompletableFuture.runAsync(run::fence, job -> new Thread(job).start());
            long accepted = 1;
            Throwable refusal = null;
            while (refusal == null) {
              refusal = catchThrowable(() -> run.invoke(wait, 1));
              accepted += refusal == null ? 1 : 0;
              Thread.sleep(1);
            }
            refused.countDown();
            fence.join();
            assertThat(refusal).hasMessageContaining("is in a fence on another thread");
            assertThat(run.tasksRun()).isEqualTo(accepted);
          }
        });
  }

  @Test
  void aSinkGivesEachFencedResultOnceByTheContentOfItsKey() {
    record Route(int[] steps) {}
    Jobs.run(
        1,
        1,
        world -> {
          Graph g = world.graph("g");
          var sink = g.sink("sink", Route.class, Codecs.STRING);
          try (Run run = g.start()) {
            run.seed(sink, new Route(new int[] {1, 2}), "here");
            assertThat(run.take(sink)).isEmpty();
            run.fence();
            assertThat(run.take(sink).get(new Route(new int[] {1, 2}))).isEqualTo("here");
            assertThat(run.take(sink)).isEmpty();
          }
        });
  }

  private static long runChain(World world, int length) {
    Graph g = world.graph("chain " + length);
    var link = g.longTemplate("link");
    var go = link.awaits("go");
    var next = link.edgeTo(go);
    link.body(
        (k, t) -> {
          if (k > 1) {
            next.signal(t, k - 1);
          }
        });
    try (Run run = g.start()) {
      for (int round = 0; round < 5; round++) {
        if (world.rank() == 0) {
          run.signal(go, length);
        }
        run.fence();
      }
      return run.tasksRun();
    }
  }
}
