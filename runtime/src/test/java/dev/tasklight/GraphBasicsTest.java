package dev.tasklight;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tasklight.Jobs.Ij;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class GraphBasicsTest {
  @ParameterizedTest
  @CsvSource({"1,1", "1,4", "2,1", "3,2"})
  void aWavefrontReachesItsFarCorner(int ranks, int threads) {
    int n = 60;
    Jobs.run(
        ranks,
        threads,
        world -> {
          Graph g = world.graph("wavefront");
          var cell = g.template("cell", Ij.class).keymap(k -> k.i() % world.ranks());
          var north = cell.reads("north", Codecs.LONG);
          var west = cell.reads("west", Codecs.LONG);
          var corner = g.sink("corner", Ij.class, Codecs.LONG);
          var down = cell.edgeTo(north);
          var right = cell.edgeTo(west);
          var out = cell.edgeTo(corner);
          cell.body(
              (k, t) -> {
                long depth = Math.max(north.get(t), west.get(t)) + 1;
                if (k.i() + 1 < n) {
                  down.send(t, new Ij(k.i() + 1, k.j()), depth);
                }
                if (k.j() + 1 < n) {
                  right.send(t, new Ij(k.i(), k.j() + 1), depth);
                } else if (k.i() + 1 == n) {
                  out.send(t, k, depth);
                }
              });
          try (Run run = g.start()) {
            for (int x = 0; x < n && world.rank() == 0; x++) {
              run.seed(north, new Ij(0, x), 0L);
              run.seed(west, new Ij(x, 0), 0L);
            }
            run.fence();
            assertThat(Jobs.sum(world, run.tasksRun())).isEqualTo(n * n);
            assertThat(run.gather(corner, ranks - 1))
                .isEqualTo(
                    world.rank() == ranks - 1
                        ? Map.of(new Ij(n - 1, n - 1), 2L * n - 1)
                        : Map.of());
          }
        });
  }

  @Test
  void oneWorkerRunsItsReadyTasksInPriorityOrder() {
    List<Long> priorities = new Random(1).longs(500, -4, 5).boxed().toList();
    List<Long> order = new ArrayList<>();
    Jobs.run(
        1,
        1,
        world -> {
          Graph g = world.graph("g");
          var source = g.longTemplate("source");
          var task = g.longTemplate("task").priority(k -> priorities.get((int) k));
          var go = task.awaits("go");
          var start = source.edgeTo(go);
          CountDownLatch running = new CountDownLatch(1);
          CountDownLatch seeded = new CountDownLatch(1);
          source.body(
              (k, t) -> {
                LongStream.range(0, 250).forEach(key -> start.signal(t, key));
                running.countDown();
                Jobs.await(seeded);
              });
          task.body((k, t) -> order.add(priorities.get((int) k)));
          Jobs.seedAndFence(
              world,
              g,
              run -> {
                run.invoke(source, 0);
                Jobs.await(running);
                LongStream.range(250, 500).forEach(key -> run.signal(go, key));
                seeded.countDown();
              });
        });
    assertThat(order).hasSize(500).isSortedAccordingTo(Comparator.reverseOrder());
  }

  @Test
  void idleWorkersStealWhatOneTaskMadeReady() {
    CyclicBarrier allFour = new CyclicBarrier(4);
    AtomicInteger met = new AtomicInteger();
    Jobs.run(
        1,
        4,
        world -> {
          Graph g = world.graph("g");
          var source = g.longTemplate("source");
          var meet = g.longTemplate("meet");
          var start = source.edgeTo(meet.awaits("go"));
          source.body((k, t) -> LongStream.range(0, 4).forEach(key -> start.signal(t, key)));
          meet.body(
              (k, t) -> {
                allFour.await(60, TimeUnit.SECONDS);
                met.incrementAndGet();
              });
          Jobs.fromOneTask(world, g, source);
        });
    assertThat(met).hasValue(4);
  }

  @Test
  void theDefaultKeymapSpreadsAGridEvenly() {
    Jobs.run(
        4,
        1,
        world -> {
          Graph g = world.graph("g");
          var cell = g.template("cell", Ij.class);
          cell.body((k, t) -> {});
          try (Run run = g.start()) {
            for (int at = 0; at < 10_000 && world.rank() == 0; at++) {
              run.invoke(cell, new Ij(at / 100 * 4, at % 100 * 4));
            }
            run.fence();
            assertThat(run.tasksRun()).isBetween(2_300L, 2_700L);
          }
        });
  }

  @Test
  void aKeyRunsAgainAndAClosedGraphStartsAgain() {
    AtomicLong total = new AtomicLong();
    Jobs.run(
        2,
        1,
        world -> {
          Graph g = world.graph("g");
          var add = g.template("add", String.class);
          var a = add.reads("a", Codecs.LONG);
          var b = add.reads("b", Codecs.LONG);
          var nextA = add.edgeTo(a);
          var nextB = add.edgeTo(b);
          add.body(
              (k, t) -> {
                total.addAndGet(b.get(t));
                if (a.get(t) > 1) {
                  nextA.send(t, k, a.get(t) - 1);
                  nextB.send(t, k, b.get(t));
                }
              });
          for (long step : new long[] {1, 100}) {
            Jobs.seedAndFence(
                world,
                g,
                run -> {
                  run.seed(a, "same", 5L);
                  run.seed(b, "same", step);
                });
          }
        });
    assertThat(total).hasValue(505);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 7})
  void collectivesKeepRankOrder(int ranks) {
    List<String> all = IntStream.range(0, ranks).mapToObj(Integer::toString).toList();
    Jobs.run(
        ranks,
        1,
        world -> {
          String own = all.get(world.rank());
          world.barrier();
          assertThat(world.allReduce(own, Codecs.STRING, String::concat))
              .isEqualTo(String.join("", all));
          for (int root = 0; root < ranks; root++) {
            assertThat(world.broadcast(own, Codecs.STRING, root)).isEqualTo(all.get(root));
            assertThat(world.gather(own, Codecs.STRING, root))
                .isEqualTo(root == world.rank() ? all : List.of());
          }
          long[] large = LongStream.range(0, 100_000).toArray();
          assertThat(world.broadcast(world.rank() == 0 ? large : null, Codecs.LONGS, 0))
              .isEqualTo(large);
        });
  }

  @Test
  void aBarrierWaitsForTheLastRank() {
    AtomicBoolean lastArrived = new AtomicBoolean();
    Jobs.run(
        5,
        1,
        world -> {
          if (world.rank() == 3) {
            Thread.sleep(100);
            lastArrived.set(true);
          }
          world.barrier();
          assertThat(lastArrived).isTrue();
        });
  }

  @Test
  void aBodyDoesNotInheritTheInterruptThatAnotherLeft() {
    Jobs.run(
        1,
        1,
        world -> {
          Graph g = world.graph("g");
          var step = g.longTemplate("step");
          var go = step.awaits("go");
          var next = step.edgeTo(go);
          step.body(
              (k, t) -> {
                assertThat(Thread.currentThread().isInterrupted()).isFalse();
                Thread.currentThread().interrupt();
                if (k < 3) {
                  next.signal(t, k + 1);
                }
              });
          Jobs.seedAndFence(world, g, run -> run.signal(go, 0));
        });
  }
}
