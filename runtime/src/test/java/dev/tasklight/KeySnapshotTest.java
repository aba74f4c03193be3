package dev.tasklight;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A key is what it held when it was given, and holds no null, wherever it enters. */
class KeySnapshotTest {
  record Route(String name, long[] steps) {}

  record Nested(int level, Route route) {}

  record Unit() {}

  record Tagged(Unit unit, Long id) {}

  private final Collection<Long> seen = new ConcurrentLinkedQueue<>();

  @ParameterizedTest
  @ValueSource(ints = {1, 2})
  void aBodyMayReuseOneArrayForTheKeysOfSendsFoldsAndSinks(int ranks) {
    Jobs.run(
        ranks,
        2,
        world -> {
          Graph g = world.graph("g");
          var source = g.longTemplate("source").keymap(k -> 0);
          var use = g.template("use", int[].class).keymap(k -> k[0] % ranks);
          var sink = g.sink("sink", int[].class, Codecs.INT);
          var toFold = source.edgeTo(use.reduces("sum", Codecs.INT, Integer::sum));
          var toSignal = source.edgeTo(use.awaits("go"));
          var toSink = source.edgeTo(sink);
          source.body(
              (k, t) -> {
                int[] key = new int[1];
                for (key[0] = 0; key[0] < 4; key[0]++) {
                  toFold.send(t, key, 1);
                  t.flush();
                  toFold.finish(t, key);
                  toSignal.signal(t, key);
                  toSink.send(t, key, key[0]);
                }
              });
          use.body((k, t) -> seen.add((long) k[0]));
          try (Run run = g.start()) {
            if (world.rank() == 0) {
              run.invoke(source, 0);
            }
            run.fence();
            var results = run.gather(sink, 0);
            assertThat(results).hasSize(world.rank() == 0 ? 4 : 0);
            results.forEach((key, value) -> assertThat(key).containsExactly(value));
          }
        });
    assertThat(seen).containsExactlyInAnyOrder(0L, 1L, 2L, 3L);
  }

  @Test
  void seedsAndInvocationsMayReuseAnArrayDeepInsideARecord() {
    Jobs.run(
        1,
        1,
        world -> {
          Graph g = world.graph("g");
          Gate gate = g.gate("gate");
          var seeded = g.template("seeded", Nested.class).constrain(gate, k -> 0);
          var invoked = g.template("invoked", Nested.class).constrain(gate, k -> 0);
          var in = seeded.reads("in", Codecs.INT);
          var pulled = invoked.pulls("pulled", Codecs.LONG, k -> 0, k -> k.route().steps()[0]);
          seeded.body((k, t) -> seen.add(k.route().steps()[0]));
          invoked.body((k, t) -> seen.add(10 * k.route().steps()[0] + pulled.get(t)));
          Nested key = new Nested(0, new Route("r", new long[1]));
          Jobs.seedAndFence(
              world,
              g,
              run -> {
                for (long step = 1; step <= 3; step++) {
                  key.route().steps()[0] = step;
                  run.seed(in, key, 0);
                  run.invoke(invoked, key);
                }
                gate.release(0);
              });
        });
    assertThat(seen).containsExactlyInAnyOrder(1L, 2L, 3L, 11L, 22L, 33L);
  }

  @Test
  void aBodyThatChangesItsOwnKeyIsStillNamedByTheKeyThatItHad() {
    World.Main program =
        world -> {
          Graph g = world.graph("g");
          var step = g.template("step", int[].class);
          step.body(
              (k, t) -> {
                k[0]++;
                throw new IllegalStateException("planted");
              });
          Jobs.seedAndFence(world, g, run -> run.invoke(step, new int[] {7}));
        };
    assertThatThrownBy(() -> Jobs.run(1, 1, program)).hasMessageContaining("step [7] failed");
  }

  @Test
  void aNullIsRefusedAlikeWithAndWithoutATraceOrASecondRank(@TempDir Path out) {
    assertNullsAreRefused(1);
    assertNullsAreRefused(1, Traced.option(out));
    assertNullsAreRefused(2);
  }

  @Test
  void aRefusalThatNobodyCatchesIsWhatTheJobThrows() {
    World.Main program = world -> invokeWithNull(world, world.graph("g"));
    for (int attempt = 0; attempt < 10; attempt++) {
      assertThatThrownBy(() -> Jobs.run(3, 1, program))
          .isInstanceOf(IllegalArgumentException.class);
    }
  }

  private static void invokeWithNull(World world, Graph g) {
    var template = g.template("t", Route.class);
    template.body((k, t) -> {});
    Jobs.seedAndFence(world, g, run -> run.invoke(template, new Route("r", null)));
  }

  private static void assertNullsAreRefused(int ranks, String... args) {
    World.inProcess(
        ranks,
        args,
        world -> {
          assertRefused(world, String.class, null);
          assertRefused(world, int[].class, null);
          assertRefused(world, Unit.class, null);
          assertRefused(world, Nested.class, new Nested(0, null));
          for (Route route : List.of(new Route(null, new long[0]), new Route("r", null))) {
            assertRefused(world, Route.class, route);
          }
          for (Tagged tagged : List.of(new Tagged(null, 1L), new Tagged(new Unit(), null))) {
            assertRefused(world, Tagged.class, tagged);
          }
        });
  }

  private static <K> void assertRefused(World world, Class<K> type, K key) {
    Graph g = world.graph("g");
    var template = g.template("t", type).keymap(k -> world.ranks() - 1);
    template.body((k, t) -> {});
    Jobs.seedAndFence(
        world,
        g,
        run ->
            assertThatThrownBy(() -> run.invoke(template, key))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageStartingWith("a key cannot be or hold null"));
  }
}
