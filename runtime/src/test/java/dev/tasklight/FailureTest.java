package dev.tasklight;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tasklight.Jobs.Ij;
import dev.tasklight.trace.Note;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.concurrent.CountDownLatch;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class FailureTest {
  enum Site {
    BODY,
    KEYMAP,
    PRIORITY,
    COUNT,
    ENCODE,
    DECODE,
    COPY,
    FOLD,
    PULL,
    STEP
  }

  @AfterEach
  void noThreadIsLeft() throws InterruptedException {
    for (Thread thread : Thread.getAllStackTraces().keySet()) {
      if (thread.getName().startsWith("tasklight-")) {
        thread.join(10_000);
        assertThat(thread.isAlive()).as("%s is alive", thread).isFalse();
      }
    }
  }

  @ParameterizedTest
  @EnumSource(Site.class)
  void aCallbackThatThrowsFailsTheFenceOnEveryRankWithItsStack(Site site) {
    for (Throwable thrown : Jobs.thrownOnEveryRank(3, world -> runFaulty(world, site))) {
      assertThat(thrown)
          .isInstanceOf(TaskFailedException.class)
          .hasMessageContainingAll(
              "victim Ij[i=4, j=2]",
              "on rank " + ((TaskFailedException) thrown).rank(),
              "planted " + site)
          .hasStackTraceContaining("FailureTest.failAt");
    }
  }

  @Test
  void aFailureEndsAJobWhoseOtherTasksWouldRunForEver() {
    World.Main program =
        world -> {
          Graph g = world.graph("g");
          var task = g.longTemplate("task").keymap(k -> (int) k % 3);
          var go = task.awaits("go");
          var again = task.edgeTo(go);
          task.body(
              (k, t) -> {
                switch (world.rank()) {
                  case 0 -> Thread.sleep(Long.MAX_VALUE);
                  case 1 -> again.signal(t, k);
                  default -> throw new IOException("disk on fire");
                }
              });
          Jobs.seedAndFence(
              world, g, run -> LongStream.range(0, 3).forEach(key -> run.signal(go, key)));
        };
    assertThatThrownBy(() -> Jobs.run(3, 1, program))
        .hasMessage("task 2 failed on rank 2: java.io.IOException: disk on fire")
        .hasCauseInstanceOf(IOException.class);
  }

  @Test
  void theTraceOfAFailedRunIsMergedAndHoldsTheCause(@TempDir Path out) throws IOException {
    assertThatThrownBy(
            () ->
                World.inProcess(
                    3, new String[] {Traced.option(out)}, world -> runFaulty(world, Site.BODY)))
        .isInstanceOf(TaskFailedException.class);
    assertThat(Traced.read(out).notes)
        .singleElement()
        .extracting(Note::text)
        .asString()
        .contains("planted BODY");
  }

  @Test
  void aProgramCanCatchAFailedFenceAndRunTheGraphAgain() {
    Jobs.run(
        4,
        1,
        world -> {
          for (int attempt = 0; attempt < 20; attempt++) {
            assertThatThrownBy(() -> runFaulty(world, Site.FOLD))
                .isInstanceOf(TaskFailedException.class);
            assertThat(Jobs.sum(world, runFaulty(world, null))).isEqualTo(2);
          }
        });
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 3})
  void anExceptionInOneRanksMainEndsAllWithThatCause(int culprit) {
    World.Main program =
        world -> {
          if (world.rank() == culprit) {
            throw new ArithmeticException("planted");
          }
          world.barrier();
        };
    assertThatThrownBy(() -> Jobs.run(4, 1, program))
        .isInstanceOf(ArithmeticException.class)
        .satisfies(
            e ->
                assertThat(e.getSuppressed())
                    .hasSize(3)
                    .allSatisfy(
                        other ->
                            assertThat(other)
                                .hasMessageContainingAll("rank " + culprit, "planted")));
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 2, 3})
  void aRankThatLeavesWithoutAFenceIsNamed(int leaver) {
    Jobs.run(
        4,
        1,
        world -> {
          try (Run run = world.graph("g").start()) {
            if (world.rank() != leaver) {
              assertThatThrownBy(run::fence)
                  .hasMessageContaining(
                      "rank " + leaver + " closed its World without entering fence of graph 'g'");
            }
          }
        });
  }

  @Test
  void ranksInDifferentCollectivesAreNamed() {
    World.Main program =
        world -> {
          try (Run run = world.graph("g").start()) {
            if (world.rank() == 0) {
              run.fence();
            } else {
              world.barrier();
            }
          }
        };
    assertThat(Jobs.thrownOnEveryRank(2, program))
        .allSatisfy(
            e ->
                assertThat(e)
                    .hasMessageContaining(
                        "rank 0 is in fence of graph 'g' while rank 1 is in barrier"));
    assertThat(Jobs.thrownOnEveryRank(2, world -> world.broadcast(1, Codecs.INT, world.rank())))
        .allSatisfy(
            e ->
                assertThat(e)
                    .hasMessageContainingAll("broadcast from rank 0", "broadcast from rank 1"));
  }

  @Test
  void aGraphThatLostTasksToAnothersFullHeapFailsInsteadOfEndingWithoutThem() {
    Jobs.run(
        1,
        1,
        world -> {
          Graph bystander = world.graph("bystander");
          var join = bystander.longTemplate("join");
          var left = join.awaits("left");
          join.awaits("right");
          join.body((k, t) -> {});
          Graph greedy = world.graph("greedy");
          var glutton = greedy.longTemplate("glutton");
          glutton.body((k, t) -> Arrays.fill(new long[Integer.MAX_VALUE], 1));
          try (Run run = bystander.start()) {
            run.signal(left, 0);
            assertThatThrownBy(() -> Jobs.fromOneTask(world, greedy, glutton))
                .hasCauseInstanceOf(OutOfMemoryError.class);
            assertThatThrownBy(run::quiesce)
                .hasMessageContaining("lost its waiting tasks")
                .hasCauseInstanceOf(OutOfMemoryError.class);
          }
        });
  }

  @Test
  void aGraphThatLostTasksHeldByALimitToAFullHeapFailsInsteadOfWaitingForThem() {
    Jobs.run(
        1,
        2,
        world -> {
          CountDownLatch sacrificed = new CountDownLatch(1);
          Graph bystander = world.graph("bystander");
          var limited = bystander.longTemplate("limited").limit(1);
          limited.body((k, t) -> sacrificed.await());
          Graph greedy = world.graph("greedy");
          var glutton = greedy.longTemplate("glutton");
          glutton.body((k, t) -> Arrays.fill(new long[Integer.MAX_VALUE], 1));
          try (Run run = bystander.start()) {
            run.invoke(limited, 0);
            run.invoke(limited, 1);
            assertThatThrownBy(() -> Jobs.fromOneTask(world, greedy, glutton))
                .hasCauseInstanceOf(OutOfMemoryError.class);
            sacrificed.countDown();
            assertThatThrownBy(run::fence).hasMessageContaining("lost its waiting tasks");
          }
        });
  }

  @Test
  void aCombineThatThrowsOnOneRankFailsTheCollectiveOnAll() {
    assertThat(Jobs.thrownOnEveryRank(2, world -> world.allReduce(0, Codecs.INT, (a, b) -> a / b)))
        .allSatisfy(e -> assertThat(e).hasMessageContaining("by zero"));
  }

  @Test
  void aWrongOptionIsRefusedOnEveryRankBeforeTheProgramRuns() {
    assertThatThrownBy(
            () -> World.inProcess(3, new String[] {"--threads=many"}, world -> world.barrier()))
        .isInstanceOf(UsageException.class)
        .hasMessageContainingAll("--threads", "'many'");
    assertThatThrownBy(
            () -> World.inProcess(3, new String[] {"--profile=trcae"}, world -> world.barrier()))
        .isInstanceOf(UsageException.class)
        .hasMessageContaining("trcae");
  }

  private static <V> V failAt(Site here, Site planted, V otherwise) {
    if (here == planted) {
      throw new IllegalStateException("planted " + here);
    }
    return otherwise;
  }

  private static long runFaulty(World world, Site site) {
    Codec<double[]> codec =
        new Codec<>() {
          @Override
          public void encode(double[] value, Encoder out) {
            Codecs.DOUBLES.encode(failAt(Site.ENCODE, site, value), out);
          }

          @Override
          public double[] decode(Decoder in) {
            return failAt(Site.DECODE, site, Codecs.DOUBLES.decode(in));
          }

          @Override
          public double[] copy(double[] value) {
            return failAt(Site.COPY, site, value.clone());
          }
        };
    Graph g = world.graph("faulty");
    Gate gate = g.gate("gate");
    var source = g.longTemplate("source");
    var victim =
        g.template("victim", Ij.class)
            .keymap(k -> failAt(Site.KEYMAP, site, 1))
            .priority(k -> failAt(Site.PRIORITY, site, 1))
            .constrain(gate, k -> failAt(Site.STEP, site, 0));
    var terms =
        source.edgeTo(
            victim.reduces(
                "terms",
                codec,
                (a, b) -> failAt(Site.FOLD, site, a),
                k -> failAt(Site.COUNT, site, 2)));
    victim.pulls("far", Codecs.INT, k -> 2, k -> failAt(Site.PULL, site, 0));
    source
        .keymap(k -> 0)
        .body(
            (k, t) -> {
              terms.share(t, new Ij(4, 2), new double[1]);
              terms.share(t, new Ij(4, 2), new double[1]);
            });
    victim.body((k, t) -> failAt(Site.BODY, site, k));
    gate.release(0);
    try (Run run = g.start()) {
      if (world.rank() == 0) {
        run.invoke(source, 0);
      }
      run.fence();
      return run.tasksRun();
    }
  }
}
