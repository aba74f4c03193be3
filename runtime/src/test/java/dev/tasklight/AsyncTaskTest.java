package dev.tasklight;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AsyncTaskTest {
  @Test
  void tenThousandTasksAreOpenAtOnceOnTwoWorkers() {
    int tasks = 10_000;
    AtomicInteger opened = new AtomicInteger();
    CompletableFuture<Void> allOpen = new CompletableFuture<>();
    Jobs.run(
        1,
        2,
        world -> {
          Graph g = world.graph("g");
          var fetch = g.longTemplate("fetch");
          var sum = g.sink("sum", Integer.class, Codecs.LONG, Long::sum);
          var out = fetch.edgeTo(sum);
          fetch.asyncBody(
              (k, t) -> {
                if (opened.incrementAndGet() == tasks) {
                  allOpen.complete(null);
                }
                return after(100)
                    .thenCombine(allOpen, (a, b) -> k)
                    .thenAccept(v -> out.send(t, 0, v));
              });
          try (Run run = g.start()) {
            LongStream.range(0, tasks).forEach(k -> run.invoke(fetch, k));
            run.fence();
            assertThat(run.take(sum)).isEqualTo(Map.of(0, tasks * (tasks - 1L) / 2));
            assertThat(run.tasksRun()).isEqualTo(tasks);
          }
        });
  }

  @Test
  void aLimitCountsOpenTasks() {
    Queue<CompletableFuture<Void>> open = new ConcurrentLinkedQueue<>();
    AtomicInteger began = new AtomicInteger();
    AtomicInteger ended = new AtomicInteger();
    AtomicInteger most = new AtomicInteger();
    Jobs.run(
        1,
        2,
        world -> {
          Graph g = world.graph("g");
          var fetch = g.template("fetch", Integer.class).limit(8);
          fetch.asyncBody(
              (k, t) -> {
                CompletableFuture<Void> stage = new CompletableFuture<>();
                open.add(stage);
                int number = began.incrementAndGet();
                most.accumulateAndGet(number - ended.get(), Math::max);
                if (number % 8 == 0) { // Nothing completes until eight are open.
                  for (int i = 0; i < 8; i++) {
                    after(2).thenRun(() -> open.remove().complete(null)).join();
                  }
                }
                return stage.thenRun(ended::incrementAndGet);
              });
          Jobs.seedAndFence(
              world, g, run -> LongStream.range(0, 64).forEach(k -> run.invoke(fetch, (int) k)));
        });
    assertThat(most).hasValue(8);
    assertThat(ended).hasValue(64);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 3})
  void callbacksReadInputsAndSendToAnyRank(int ranks) {
    Jobs.run(
        ranks,
        2,
        world -> {
          Graph g = world.graph("g");
          var step = g.template("step", Jobs.Ij.class);
          var counts = step.takes("counts", Codecs.LONGS);
          var results = g.sink("results", Integer.class, Codecs.LONGS);
          var next = step.edgeTo(counts);
          var out = step.edgeTo(results);
          step.asyncBody(
              (k, t) -> {
                Runnable work =
                    () -> {
                      counts.get(t)[0] += k.j();
                      if (k.j() < 200) {
                        next.send(t, new Jobs.Ij(k.i(), k.j() + 1), counts.get(t));
                      } else {
                        out.send(t, k.i(), counts.get(t));
                      }
                    };
                // Some stages are complete at once, and the rest race with the body's return.
                return k.j() % 3 == 0
                    ? completedFuture(0).thenRun(work)
                    : CompletableFuture.runAsync(
                        work, CompletableFuture.delayedExecutor(0, MILLISECONDS, Runnable::run));
              });
          try (Run run = g.start()) {
            for (int i = 0; world.rank() == 0 && i < 20; i++) {
              run.seed(counts, new Jobs.Ij(i, 1), new long[] {i});
            }
            run.fence();
            Map<Integer, long[]> all = run.gather(results, 0);
            assertThat(all).hasSize(world.rank() == 0 ? 20 : 0);
            all.forEach((i, total) -> assertThat(total).containsExactly(i + 20_100));
          }
        });
  }

  @Test
  void aFlushDeliversWhileTheTaskStaysOpenAndFinishCountsAcrossIt() {
    List<CompletableFuture<Void>> arrived =
        List.of(new CompletableFuture<>(), new CompletableFuture<>());
    AtomicInteger total = new AtomicInteger();
    Jobs.run(
        1,
        1,
        world -> {
          Graph g = world.graph("g");
          var source = g.longTemplate("source");
          var echo = g.longTemplate("echo");
          var add = g.longTemplate("add");
          var terms = add.reduces("terms", Codecs.INT, Integer::sum);
          var toEcho = source.edgeTo(echo.awaits("go"));
          var toAdd = source.edgeTo(terms);
          Function<Task, Function<Integer, CompletionStage<Void>>> round =
              t ->
                  i -> {
                    toAdd.send(t, 0, 1 + i);
                    toEcho.signal(t, i);
                    t.flush();
                    return arrived.get(i);
                  };
          source.asyncBody(
              (k, t) ->
                  round
                      .apply(t)
                      .apply(0)
                      .thenCompose(none -> after(1).thenApply(later -> 1))
                      .thenCompose(round.apply(t))
                      .thenRun(() -> toAdd.finish(t, 0)));
          echo.body((k, t) -> arrived.get((int) k).complete(null));
          add.body((k, t) -> total.set(terms.get(t)));
          Jobs.fromOneTask(world, g, source);
        });
    assertThat(total).hasValue(3);
  }

  @Test
  void aCallbackMayShareABufferAndReleaseAGateDuringTheFence() {
    Jobs.run(
        1,
        2,
        world -> {
          Graph g = world.graph("g");
          Gate window = g.gate("window");
          var fetch = g.longTemplate("fetch").constrain(window, k -> k);
          var results = g.sink("results", Long.class, Codecs.LONGS);
          var out = fetch.edgeTo(results);
          long[] buffer = new long[1];
          fetch.asyncBody(
              (k, t) ->
                  after(5)
                      .thenRun(
                          () -> {
                            buffer[0] = k;
                            out.share(t, k, buffer);
                            buffer[0] = -1;
                            window.release(k + 1);
                          }));
          window.release(0);
          try (Run run = g.start()) {
            LongStream.range(0, 5).forEach(k -> run.invoke(fetch, k));
            run.fence();
            assertThat(run.take(results))
                .hasSize(5)
                .allSatisfy((k, value) -> assertThat(value).containsExactly(k));
          }
        });
  }

  @Test
  void aFailedOrCancelledStageFailsTheFenceWithItsTask() {
    assertThat(failureOf((k, t) -> after(5).thenCompose(none -> failed())))
        .hasMessage("fetch 7 failed on rank 0: java.io.IOException: no such blob")
        .hasCauseInstanceOf(IOException.class);
    assertThat(failureOf((k, t) -> failed())).hasMessageContainingAll("fetch 7", "no such blob");
    assertThat(
            failureOf(
                (k, t) -> {
                  CompletableFuture<Void> stage = new CompletableFuture<>();
                  assertThat(after(5).thenRun(() -> stage.cancel(true))).isNotNull();
                  return stage;
                }))
        .hasMessageContaining("fetch 7")
        .hasCauseInstanceOf(CancellationException.class);
    assertThat(failureOf((k, t) -> null)).hasMessageContainingAll("fetch 7", "returned null");
  }

  @ParameterizedTest
  @ValueSource(strings = {"send", "read", "flush"})
  void aCallAfterCompletionReachesTheFenceThoughTheFutureSwallowsIt(String call) {
    Jobs.run(
        1,
        1,
        world -> {
          Graph g = world.graph("g");
          var fetch = g.longTemplate("fetch");
          var in = fetch.reads("in", Codecs.INT);
          var out = fetch.edgeTo(g.sink("results", Long.class, Codecs.INT));
          Map<String, Consumer<Task>> calls =
              Map.of("send", t -> out.send(t, 0L, 1), "read", in::get, "flush", Task::flush);
          CompletableFuture<Void> late = new CompletableFuture<>();
          AtomicReference<CompletableFuture<Void>> forgotten = new AtomicReference<>();
          fetch.asyncBody(
              (k, t) -> {
                forgotten.set(late.thenRun(() -> calls.get(call).accept(t)));
                return completedFuture(null);
              });
          try (Run run = g.start()) {
            run.seed(in, 7, 0);
            run.fence();
            late.complete(null);
            assertThat(forgotten.get()).isCompletedExceptionally();
            assertThatThrownBy(run::fence)
                .isInstanceOf(TaskFailedException.class)
                .hasMessageContainingAll("fetch 7 cannot " + call, "its stage has completed");
          }
        });
  }

  @Test
  void aFailedRunLeavesOpenStagesAloneAndRefusesTheirSends() {
    Jobs.run(
        1,
        1,
        world -> {
          Graph g = world.graph("g");
          var fetch = g.longTemplate("fetch").priority(k -> -k);
          var out = fetch.edgeTo(g.sink("results", Long.class, Codecs.INT));
          CompletableFuture<Void> slow = new CompletableFuture<>();
          AtomicReference<CompletableFuture<Void>> stage = new AtomicReference<>();
          fetch.asyncBody(
              (k, t) -> {
                if (k == 1) {
                  throw new IOException("no such blob");
                }
                stage.set(slow.thenRun(() -> out.send(t, k, 1)));
                return stage.get();
              });
          try (Run run = g.start()) {
            run.invoke(fetch, 0);
            run.invoke(fetch, 1);
            assertThatThrownBy(run::fence).hasMessageContaining("fetch 1 failed");
          }
          assertThat(stage.get()).isNotDone();
          slow.complete(null);
          assertThatThrownBy(stage.get()::join)
              .hasMessageContainingAll("fetch 0 cannot send", "the run of graph 'g' has ended");
          world.barrier();
        });
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aCallbackThatChangesWhatItDoesNotOwnFailsItsTask(boolean changesInput) {
    Jobs.run(
        1,
        1,
        world -> {
          Graph g = world.graph("g");
          var fetch = g.longTemplate("fetch");
          var in = fetch.reads("in", Codecs.INTS);
          var out = fetch.edgeTo(g.sink("results", Long.class, Codecs.INTS));
          fetch.asyncBody(
              (k, t) ->
                  after(2)
                      .thenRun(
                          () -> {
                            int[] sent = {1};
                            out.send(t, k, sent);
                            (changesInput ? in.get(t) : sent)[0]++;
                          }));
          assertThatThrownBy(() -> Jobs.seedAndFence(world, g, run -> run.seed(in, 7, new int[1])))
              .hasMessageContainingAll("fetch 7", changesInput ? "read-only" : "after sending");
        });
  }

  @Test
  void aGraphIsCalledStuckOnlyOnceItsOpenTasksHaveEnded() {
    Jobs.run(
        1,
        1,
        world -> {
          Graph g = world.graph("g");
          var fetch = g.longTemplate("fetch");
          var join = g.longTemplate("join");
          var toLeft = fetch.edgeTo(join.awaits("left"));
          join.awaits("right");
          join.body((k, t) -> {});
          fetch.asyncBody((k, t) -> after(50).thenRun(() -> toLeft.signal(t, 3)));
          assertThatThrownBy(() -> Jobs.fromOneTask(world, g, fetch))
              .isInstanceOf(GraphStuckException.class)
              .hasMessageContainingAll("join 3", "right");
        });
  }

  @Test
  void theWatchdogNamesAStageThatNeverCompletes() {
    World.Main program =
        world -> {
          Graph g = world.graph("g");
          var fetch = g.longTemplate("fetch").keymap(k -> 1);
          fetch.asyncBody((k, t) -> new CompletableFuture<>());
          Jobs.seedAndFence(world, g, run -> run.invoke(fetch, 42));
        };
    Jobs.withProperty(
        "tasklight.watchdog",
        "1s,abort",
        () ->
            assertThat(Jobs.thrownOnEveryRank(2, program))
                .allSatisfy(
                    e ->
                        assertThat(e)
                            .hasMessageContaining(
                                "fetch 42 on rank 1 has waited for over 1000 ms for its stage")));
  }

  private static Throwable failureOf(LongTemplate.AsyncBody body) {
    List<Throwable> thrown =
        Jobs.thrownOnEveryRank(
            2,
            world -> {
              Graph g = world.graph("g");
              var fetch = g.longTemplate("fetch").keymap(k -> 0);
              fetch.asyncBody(body);
              Jobs.seedAndFence(world, g, run -> run.invoke(fetch, 7));
            });
    assertThat(thrown).hasOnlyElementsOfType(TaskFailedException.class);
    return thrown.get(0);
  }

  private static CompletableFuture<Void> failed() {
    return CompletableFuture.failedFuture(new IOException("no such blob"));
  }

  /** Completes on the JDK's timer thread. */
  private static CompletableFuture<Void> after(long ms) {
    return new CompletableFuture<Void>().completeOnTimeout(null, ms, MILLISECONDS);
  }
}
