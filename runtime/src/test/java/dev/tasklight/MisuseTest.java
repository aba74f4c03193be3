package dev.tasklight;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tasklight.Jobs.Ij;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BiConsumer;
import org.junit.jupiter.api.Test;

class MisuseTest {
  private static final Ij KEY = new Ij(3, 1);

  /** A template on rank 1 that never completes, with edges to it from a task on rank 0. */
  private static final class Fixture {
    final Graph graph;
    final LongTemplate source;
    final Template<Ij> join;
    final Input<Ij, Long> left;
    final Edge<Ij, Long> toLeft;
    final Edge<Ij, Long> toSlots;
    final Edge<Ij, Long> toCounted;
    final Edge<Ij, Long> toOpen;

    Fixture(World world) {
      graph = world.graph("g");
      source = graph.longTemplate("source");
      join = graph.template("join", Ij.class).keymap(Ij::j);
      left = join.reads("left", Codecs.LONG);
      join.reads("never", Codecs.LONG);
      toLeft = source.edgeTo(left);
      toSlots = source.edgeTo(join.gathers("slots", Codecs.LONG, k -> 2));
      toCounted = source.edgeTo(join.reduces("counted", Codecs.LONG, Long::sum, k -> 1));
      toOpen = source.edgeTo(join.reduces("open", Codecs.LONG, Long::sum));
      join.body((k, t) -> {});
    }
  }

  @Test
  void aSecondValueForAWaitingInputNamesTemplateKeyAndRank() {
    World.Main plainJoin =
        world -> {
          Graph g = world.graph("g");
          var join = g.template("join", Ij.class).keymap(Ij::j);
          var left = join.reads("left", Codecs.LONG);
          join.reads("right", Codecs.LONG);
          join.body((k, t) -> {});
          try (Run run = g.start()) {
            run.seed(left, KEY, 1L);
            run.fence();
          }
        };
    String message =
        "join Ij[i=3, j=1] on rank 1 got a second value for 'left' while still waiting";
    assertThat(Jobs.thrownOnEveryRank(2, plainJoin))
        .allSatisfy(e -> assertThat(e).hasMessage(message));
    assertFails(message, (f, t) -> f.toLeft.broadcast(t, List.of(KEY, KEY), 1L));
  }

  @Test
  void aKeymapOutOfRangeNamesTemplateKeyAndRank() {
    assertFails(
        "the keymap of join Ij[i=0, j=7], called on rank 0, gave 7, but the job has only ranks 0 to 1",
        (f, t) -> f.toLeft.send(t, new Ij(0, 7), 1L));
    assertFails("gave -1", (f, t) -> f.toLeft.send(t, new Ij(0, -1), 1L));
  }

  @Test
  void wrongSlotsAndCountsAreNamed() {
    assertFails(
        "got a value for slot 2 of 'slots', which has 2 slots",
        (f, t) -> f.toSlots.send(t, KEY, 2, 1L));
    assertFails(
        "got a second value for slot 0 of 'slots'",
        (f, t) -> {
          f.toSlots.send(t, KEY, 0, 1L);
          f.toSlots.send(t, KEY, 0, 1L);
        });
    assertFails(
        "got more than its count for 'counted'",
        (f, t) -> f.toCounted.broadcast(t, List.of(KEY, KEY), 1L));
    assertFails(
        "got a second count for 'open'",
        (f, t) -> {
          f.toOpen.expect(t, KEY, 3);
          f.toOpen.expect(t, KEY, 3);
        });
  }

  @Test
  void aSendOfTheWrongKindSaysWhatTheInputNeeds() {
    assertFails(
        "'slots' of join gathers values, so each needs a slot",
        (f, t) -> f.toSlots.send(t, KEY, 1L));
    assertFails("'left' of join has no slots", (f, t) -> f.toLeft.send(t, KEY, 0, 1L));
    assertFails("'left' of join needs a value, not a signal", (f, t) -> f.toLeft.signal(t, KEY));
    assertFails("'left' of join cannot be null", (f, t) -> f.toLeft.send(t, KEY, null));
    assertFails("a key cannot be or hold null", (f, t) -> f.toLeft.send(t, null, 1L));
    assertFails(
        "'counted' of join is not a fold declared without a count",
        (f, t) -> f.toCounted.finish(t, KEY));
  }

  @Test
  void aTaskIsOnlyForItsOwnTemplateAndThread() {
    assertFails(
        "source 0 cannot read 'left' of join: that belongs to another template",
        (f, t) -> f.left.get(t));
    assertFails(
        "source 0 cannot send: this is not the thread of its body",
        (f, t) -> CompletableFuture.runAsync(() -> f.toLeft.send(t, KEY, 1L)).join());
  }

  @Test
  void aCallbackThatClosesItsRunFailsItInsteadOfWaitingForItself() {
    World.Main program =
        world -> {
          Graph g = world.graph("g");
          AtomicReference<Run> running = new AtomicReference<>();
          var task = g.longTemplate("task").keymap(k -> 1);
          task.priority(
              k -> {
                running.get().close();
                return 0;
              });
          task.body((k, t) -> {});
          try (Run run = g.start()) {
            running.set(run);
            world.barrier();
            if (world.rank() == 0) {
              run.invoke(task, 0);
            }
            run.fence();
          }
        };
    assertThatThrownBy(() -> Jobs.run(2, 1, program))
        .hasMessageContaining("Run.close cannot be called from a body or another callback");
  }

  @Test
  void aBodyCanNeitherSeedNorCallACollective() {
    for (String call : List.of("invoke", "barrier")) {
      World.Main program =
          world -> {
            Graph g = world.graph("g");
            AtomicReference<Run> running = new AtomicReference<>();
            var task = g.longTemplate("task");
            Runnable misuse =
                call.equals("barrier") ? world::barrier : () -> running.get().invoke(task, 1);
            task.body((k, t) -> misuse.run());
            Jobs.seedAndFence(
                world,
                g,
                run -> {
                  running.set(run);
                  run.invoke(task, 0);
                });
          };
      assertThatThrownBy(() -> Jobs.run(1, 1, program))
          .hasMessageContaining(call + " cannot be called from a body");
    }
  }

  @Test
  void aTaskThatWaitsForASendCannotBeInvoked() {
    World.Main program =
        world -> {
          Fixture f = new Fixture(world);
          f.source.body((k, t) -> {});
          Jobs.seedAndFence(world, f.graph, run -> run.invoke(f.join, KEY));
        };
    assertThatThrownBy(() -> Jobs.run(2, 1, program))
        .hasMessageContaining("cannot be invoked, since it waits for 'left'");
  }

  @Test
  void startRejectsMissingBodiesAndDuplicateNames() {
    World.Main program =
        world -> {
          Fixture f = new Fixture(world);
          f.graph.sink("join", Ij.class, Codecs.LONG);
          f.join.takes("left", Codecs.LONG);
          f.graph.start();
        };
    assertThatThrownBy(() -> Jobs.run(1, 1, program))
        .hasMessageContainingAll(
            "template source has no body",
            "two templates or sinks are named 'join'",
            "two inputs of join are named 'left'");
  }

  @Test
  void startRejectsRanksWhoseGraphsDiffer() {
    World.Main program =
        world -> {
          Graph g = world.graph("g");
          var task = g.longTemplate("task");
          task.reads(world.rank() == 2 ? "other" : "in", Codecs.LONG);
          task.body((k, t) -> {});
          g.start();
        };
    assertThat(Jobs.thrownOnEveryRank(4, program))
        .allSatisfy(
            e ->
                assertThat(e)
                    .hasMessageContainingAll(
                        "different graphs", "rank 2 has input 'other' of task"));
    assertThat(Jobs.thrownOnEveryRank(2, world -> world.graph("g" + world.rank()).start()))
        .allSatisfy(
            e ->
                assertThat(e)
                    .hasMessageContainingAll("start of graph 'g0'", "start of graph 'g1'"));
  }

  @Test
  void aGraphKeepsToItselfAndIsFrozenOnceStarted() {
    Jobs.run(
        1,
        1,
        world -> {
          Fixture f = new Fixture(world);
          f.source.body((k, t) -> {});
          var foreign = world.graph("other").longTemplate("alien").awaits("go");
          assertThatThrownBy(() -> f.source.edgeTo(foreign))
              .hasMessageContaining("of another graph, 'other'");
          try (Run run = f.graph.start()) {
            assertThatThrownBy(() -> run.signal(foreign, 0))
                .hasMessageContaining("alien is of graph 'other'");
            assertThatThrownBy(() -> f.join.limit(1))
                .hasMessageContaining("cannot change once it has started");
            assertThatThrownBy(f.graph::start).hasMessageContaining("already running");
            run.fence();
          }
        });
  }

  private static void assertFails(String message, BiConsumer<Fixture, Task> misuse) {
    World.Main program =
        world -> {
          Fixture f = new Fixture(world);
          f.source.body((k, t) -> misuse.accept(f, t));
          Jobs.fromOneTask(world, f.graph, f.source);
        };
    assertThat(Jobs.thrownOnEveryRank(2, program))
        .allSatisfy(
            e ->
                assertThat(e)
                    .isInstanceOf(TaskFailedException.class)
                    .hasMessageContaining(message));
  }
}
