package dev.tasklight;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.io.IOException;
import java.lang.ref.WeakReference;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** However a run ends, the program hears of what was lost, and no body outlives the news. */
class EndOfRunTest {
  @Test
  void closingWhileAnotherThreadFencesEndsBoth() {
    World.inProcess(
        1,
        new String[] {"--threads=1"},
        world -> {
          for (int i = 0; i < 200; i++) {
            Graph g = world.graph("g");
            g.longTemplate("t").body((k, t) -> {});
            Run run = g.start();
            CountDownLatch fenced = new CountDownLatch(1);
            CompletableFuture<Void> fencer =
                CompletableFuture.runAsync(
                    () -> {
                      while (true) {
                        run.fence();
                        fenced.countDown();
                      }
                    });
            fenced.await();
            catchThrowable(run::close); // It throws if it cuts a fence short.
            assertThatThrownBy(() -> fencer.get(1, TimeUnit.MINUTES))
                .isInstanceOf(ExecutionException.class);
          }
        });
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void closingThrowsAFailureThatNoFenceHasThrown(boolean throughTheWorld) {
    Jobs.run(
        1,
        1,
        world -> {
          Graph g = world.graph("g");
          var task = g.longTemplate("task");
          CountDownLatch seeded = new CountDownLatch(1);
          task.body((k, t) -> failAfter(seeded));
          Run run = g.start();
          run.invoke(task, 0);
          seeded.countDown();
          letTheOnlyWorkerFinish(world);

          assertThatThrownBy(throughTheWorld ? world::close : run::close)
              .isInstanceOf(TaskFailedException.class)
              .hasCauseInstanceOf(IOException.class);
          run.close();
        });
  }

  @Test
  void droppingUnfencedWorkIsAnErrorForEachGraph() {
    World.Main program =
        world -> {
          for (String name : List.of("first", "second")) {
            Graph g = world.graph(name);
            var task = g.longTemplate("task").keymap(k -> 1);
            task.body((k, t) -> {});
            Run run = g.start();
            if (world.rank() == 0) {
              run.invoke(task, 0);
            }
          }
        };

    assertThatThrownBy(() -> Jobs.run(2, 1, program))
        .isInstanceOf(TaskFailedException.class)
        .hasStackTraceContaining("closed its run of graph 'first'")
        .hasStackTraceContaining("closed its run of graph 'second'");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aRankThatPassesOnWhatAllHaveCaughtDoesNotFailTheJobAgain(boolean stuck) {
    World.Main program =
        world -> {
          Graph g = world.graph("g");
          var task = g.longTemplate("task");
          var go = task.awaits("go", k -> stuck ? 2 : 1);
          task.body(
              (k, t) -> {
                throw new IOException("planted");
              });
          try {
            Jobs.seedAndFence(world, g, run -> run.signal(go, 0));
          } catch (TasklightException e) {
            if (world.rank() == 0) {
              throw stuck ? e : new IllegalStateException(e);
            }
            // A second failure would end this call, and have a busy rank interrupted.
            assertThatThrownBy(world::barrier).hasMessageContaining("rank 0 closed its World");
          }
        };

    assertThatThrownBy(() -> Jobs.run(2, 1, program))
        .isInstanceOf(stuck ? GraphStuckException.class : IllegalStateException.class)
        .hasNoSuppressedExceptions();
  }

  @Test
  void tasksThatQuiesceLetWaitAreTheProgramsToDrop() {
    Jobs.run(
        2,
        1,
        world -> {
          Graph g = world.graph("g");
          var join = g.longTemplate("join");
          var left = join.awaits("left");
          join.awaits("right");
          join.body((k, t) -> {});
          try (Run run = g.start()) {
            run.signal(left, world.rank());
            run.quiesce();
            assertThat(run.tasksRun()).isZero();
          }
        });
  }

  @ParameterizedTest
  @ValueSource(strings = {"fence", "seed", "close"})
  void noBodyIsRunningOnceAFailureHasBeenThrown(String call) {
    Jobs.run(
        1,
        2,
        world -> {
          CountDownLatch begun = new CountDownLatch(1);
          AtomicBoolean cleanedUp = new AtomicBoolean();
          Graph g = world.graph("g");
          var idle = g.longTemplate("idle");
          var slow = g.longTemplate("slow");
          var faulty = g.longTemplate("faulty");
          idle.body((k, t) -> {});
          slow.body(
              (k, t) -> {
                try {
                  begun.countDown();
                  Thread.sleep(Long.MAX_VALUE);
                } finally {
                  Thread.sleep(100);
                  cleanedUp.set(true);
                }
              });
          CountDownLatch seeded = new CountDownLatch(1);
          faulty.body((k, t) -> failAfter(seeded));
          try (Run run = g.start()) {
            run.invoke(slow, 0);
            Jobs.await(begun);
            run.invoke(faulty, 0);
            seeded.countDown();
            letTheOnlyWorkerFinish(world);

            assertThatThrownBy(
                    () -> {
                      switch (call) {
                        case "fence" -> run.fence();
                        case "seed" -> run.invoke(idle, 0);
                        default -> run.close();
                      }
                    })
                .hasCauseInstanceOf(IOException.class);
            assertThat(cleanedUp).isTrue();
          }
        });
  }

  @Test
  void anotherGraphsBodyIsNotInterrupted() {
    Jobs.run(
        1,
        2,
        world -> {
          CountDownLatch failed = new CountDownLatch(1);
          Graph g = world.graph("bystander");
          var patient = g.longTemplate("patient");
          patient.body((k, t) -> failed.await());
          try (Run run = g.start()) {
            run.invoke(patient, 0);
            for (int i = 0; i < 50; i++) {
              assertThatThrownBy(() -> runFailing(world, IOException::new))
                  .isInstanceOf(TaskFailedException.class);
            }
            failed.countDown();
            run.fence();
            assertThat(run.tasksRun()).isEqualTo(1);
          }
        });
  }

  @Test
  void aBodyThatOutlastsItsInterruptIsNamedAndEndsTheWorld() {
    Semaphore release = new Semaphore(0);
    Jobs.run(
        1,
        2,
        world -> {
          CountDownLatch begun = new CountDownLatch(2);
          Graph g = world.graph("g");
          var task = g.longTemplate("task");
          task.body(
              (k, t) -> {
                if (k == 7) {
                  begun.countDown();
                  release.acquireUninterruptibly();
                } else {
                  begun.await();
                  throw new IOException("planted");
                }
              });
          try (Run run = g.start()) {
            run.invoke(task, 7);
            run.invoke(task, 8);
            begun.countDown();
            assertThatThrownBy(run::fence)
                .isExactlyInstanceOf(TasklightException.class)
                .hasMessageContainingAll(
                    "task 7 of graph 'g' is still running", "planted", "acquireUninterruptibly");
          } finally {
            release.release();
          }
          assertThatThrownBy(world::barrier).hasMessageContaining("still running");
        });
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void anInterruptedFenceFailsTheRunOnEveryRankAndKeepsTheFlag(boolean beforehand) {
    Jobs.run(
        2,
        1,
        world -> {
          Thread main = Thread.currentThread();
          Graph g = world.graph("g");
          var endless = g.longTemplate("endless").keymap(k -> 1);
          endless.body(
              (k, t) -> {
                Thread.sleep(100);
                if (!beforehand) {
                  main.interrupt();
                }
                Thread.sleep(Long.MAX_VALUE);
              });
          try (Run run = g.start()) {
            if (world.rank() == 1) {
              run.invoke(endless, 0);
              if (beforehand) {
                main.interrupt();
              }
            }
            assertThatThrownBy(run::fence)
                .isInstanceOf(TaskFailedException.class)
                .hasMessageContainingAll("fence of graph 'g'", "rank 1", "interrupted");
          }
          assertThat(Thread.interrupted()).isEqualTo(world.rank() == 1);
          assertThat(Jobs.sum(world, 1)).isEqualTo(2);
        });
  }

  static Stream<Supplier<Exception>> unprintable() {
    return Stream.of(
        () ->
            new IOException() {
              @Override
              public String getMessage() {
                throw new NullPointerException();
              }
            },
        () ->
            new IOException() {
              @Override
              public String getMessage() {
                return toString();
              }
            },
        () ->
            Stream.iterate(new IOException("first"), cause -> new IOException("again", cause))
                .skip(50_000)
                .findFirst()
                .orElseThrow());
  }

  @ParameterizedTest
  @MethodSource("unprintable")
  void anExceptionThatCannotBePrintedIsStillItsTasksFailure(Supplier<Exception> planted) {
    Jobs.run(
        2,
        1,
        world -> {
          String message = "";
          try {
            runFailing(world, planted);
          } catch (TaskFailedException e) {
            message = e.getMessage();
          }
          assertThat(message).startsWith("task 7 failed on rank 0: ");
          assertThat(Jobs.sum(world, 1)).isEqualTo(2);
        });
  }

  @Test
  void aClosedRunKeepsNeitherItsDataNorItsFailure() {
    Jobs.run(
        2,
        2,
        world -> {
          List<WeakReference<Object>> references = List.of(dataOfRun(world), failureOfRun(world));
          world.barrier();
          for (int i = 0; i < 100 && references.stream().anyMatch(r -> r.get() != null); i++) {
            System.gc();
            Thread.sleep(10);
          }
          assertThat(references).allMatch(reference -> reference.get() == null);
        });
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 4})
  void aCollectiveNeitherChangesNorReturnsTheCallersOwnValue(int ranks) {
    Jobs.run(
        ranks,
        1,
        world -> {
          long[] mine = {1};
          long[] sum =
              world.allReduce(
                  mine,
                  Codecs.LONGS,
                  (a, b) -> {
                    a[0] += b[0];
                    b[0] = 0;
                    return a;
                  });

          assertThat(mine).containsExactly(1);
          assertThat(sum).containsExactly(ranks).isNotSameAs(mine);
          assertThat(world.broadcast(mine, Codecs.LONGS, 0)).isNotSameAs(mine);
          assertThat(world.gather(mine, Codecs.LONGS, 0)).noneMatch(each -> each == mine);
        });
  }

  private static WeakReference<Object> dataOfRun(World world) {
    long[] data = new long[1];
    Graph g = world.graph("g");
    var source = g.longTemplate("source");
    var remote = g.longTemplate("remote").keymap(k -> 1);
    var next = source.edgeTo(remote.awaits("go"));
    source.body((k, t) -> next.signal(t, k));
    remote.body((k, t) -> data[0]++);
    Jobs.fromOneTask(world, g, source);
    return new WeakReference<>(data);
  }

  private static WeakReference<Object> failureOfRun(World world) {
    IOException planted = new IOException("planted");
    assertThatThrownBy(() -> runFailing(world, () -> planted)).hasMessageContaining("planted");
    return new WeakReference<>(planted);
  }

  private static void runFailing(World world, Supplier<Exception> planted) {
    Graph g = world.graph("failing");
    var task = g.longTemplate("task").keymap(k -> 0);
    task.body((k, t) -> fail(planted.get()));
    Jobs.seedAndFence(world, g, run -> run.invoke(task, 7));
  }

  /** A task of the lowest priority runs only after those that are already ready. */
  private static void letTheOnlyWorkerFinish(World world) {
    Graph g = world.graph("marker");
    var marker = g.longTemplate("marker").priority(k -> -1);
    marker.body((k, t) -> {});
    Jobs.fromOneTask(world, g, marker);
  }

  /** Waits, or else the seed itself could throw the failure. */
  private static void failAfter(CountDownLatch seeded) throws Exception {
    seeded.await();
    throw new IOException("planted");
  }

  private static void fail(Exception planted) throws Exception {
    throw planted;
  }
}
