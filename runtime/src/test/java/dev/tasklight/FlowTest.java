package dev.tasklight;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiConsumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a sequential flow promises besides its result, and what it refuses. */
class FlowTest {
  private static Data<Integer, long[]> cells(World world, Flow flow) {
    return flow.data("x", Integer.class, Codecs.LONGS, i -> i % world.ranks(), i -> new long[] {i});
  }

  private static void failsWith(int ranks, String message, BiConsumer<World, Flow> loop) {
    World.Main main =
        world -> {
          try (Flow flow = world.flow("f")) {
            loop.accept(world, flow);
            flow.fence();
          }
        };
    assertThat(Jobs.thrownOnEveryRank(ranks, main))
        .allSatisfy(
            e ->
                assertThat(e)
                    .isInstanceOf(TaskFailedException.class)
                    .hasMessageContaining(message));
  }

  @Test
  void anUpdateWaitsForItsReadersAndTakesTheLoadedObjectItself(@TempDir Path dir)
      throws IOException {
    long[] loaded = {5};
    AtomicLong seen = new AtomicLong();
    World.inProcess(
        1,
        new String[] {"--threads=2", Traced.option(dir)},
        world -> {
          try (Flow flow = world.flow("f")) {
            var family = flow.data("x", String.class, Codecs.LONGS, k -> 0, k -> loaded);
            var x = family.at("only");
            for (int i = 0; i < 100; i++) {
              flow.task("read", i).reads(x).run(t -> seen.addAndGet(x.get(t)[0]));
            }
            flow.task("write", 0).updates(x).priority(9).run(t -> x.get(t)[0] = -1);
            assertThatThrownBy(family::owned).hasMessageContaining("call fence first");
            flow.fence();
            assertThat(family.owned().get("only")).isSameAs(loaded).containsExactly(-1);
            assertThat(family.gather(0).get("only")).isNotSameAs(loaded).containsExactly(-1);
          }
        });
    assertThat(seen).hasValue(500);
    Traced traced = Traced.read(dir);
    assertThat(traced.ran("write").get(0).sources().stream().flatMap(traced::producers))
        .containsAll(traced.ran("read"))
        .hasSize(101);
  }

  @Test
  void aDatumThatIsSetToAnothersValueDoesNotChangeWithIt() {
    Jobs.run(
        1,
        1,
        world -> {
          try (Flow flow = world.flow("f")) {
            var x = cells(world, flow);
            flow.task("assign", 0)
                .reads(x.at(1))
                .updates(x.at(2))
                .run(t -> x.at(2).set(t, x.at(1).get(t)));
            flow.task("bump", 0).updates(x.at(1)).run(t -> x.at(1).get(t)[0] += 10);
            assertThat(x.gather(0).values()).containsExactly(new long[] {11}, new long[] {1});
          }
        });
  }

  @ParameterizedTest
  @ValueSource(strings = {"key", "datum", "owner", "shorter", "much shorter", "never sent"})
  void loopsThatDifferAreAnError(String how) {
    failsWith(
        3,
        "the ranks' loops differ in flow 'f'",
        (world, flow) -> {
          String own = world.rank() == 1 ? how : "";
          var x =
              flow.data(
                  "x",
                  Integer.class,
                  Codecs.LONG,
                  i -> (own.equals("owner") ? i + 1 : i) % 3,
                  i -> 0L);
          int tasks = how.equals("much shorter") || how.equals("never sent") ? 40_000 : 9;
          for (int i = 0; i < (own.endsWith("shorter") ? 8 : tasks); i++) {
            // With "never sent", rank 1 alone waits for a value, and all its later tasks with it.
            boolean strays = i == 4 && (own.equals("datum") || own.equals("never sent"));
            flow.task("t", own.equals("key") ? -i : i)
                .updates(x.at(i % 3))
                .reads(x.at(strays ? 0 : i % 3))
                .run(t -> {});
          }
        });
  }

  @Test
  void aFailedTaskEndsEveryRanksLoopAndIsNamed() {
    failsWith(
        2,
        "t 3 failed on rank 1: java.io.IOException: disk",
        (world, flow) -> {
          var x = cells(world, flow);
          for (int i = 0; i < Integer.MAX_VALUE; i++) {
            boolean fails = i == 3;
            flow.task("t", i)
                .updates(x.at(i % 2))
                .run(
                    t -> {
                      if (fails) {
                        throw new IOException("disk");
                      }
                    });
          }
        });
  }

  @Test
  void misuseOfADatumFailsTheFlow() {
    failsWith(
        2,
        "it changed x 1, which it only reads",
        (world, flow) -> {
          var x = cells(world, flow).at(1);
          flow.task("t", 0).reads(x).run(t -> x.get(t)[0]++);
        });
    failsWith(
        1,
        "t 0 cannot set x 1, which it only reads",
        (world, flow) -> {
          var x = cells(world, flow).at(1);
          flow.task("t", 0).reads(x).run(t -> x.set(t, new long[1]));
        });
    failsWith(
        1,
        "t 0 cannot read x 1: declare it",
        (world, flow) -> {
          var x = cells(world, flow).at(1);
          flow.task("t", 0).run(x::get);
        });
    failsWith(
        1,
        "cannot be called from a body",
        (world, flow) -> flow.task("t", 0).run(t -> flow.task("t", 1).run(inner -> {})));
    failsWith(
        1,
        "return a new array for each datum",
        (world, flow) -> {
          long[] zeros = {0};
          var x = flow.data("x", Integer.class, Codecs.LONGS, i -> 0, i -> zeros);
          flow.task("t", 0).updates(x.at(0), x.at(1)).run(t -> {});
        });
    failsWith(
        2,
        "sending x 1 to rank 0 failed on rank 1",
        (world, flow) -> {
          var x = flow.data("x", Integer.class, Codecs.local(), i -> i, i -> new Object());
          flow.task("t", 0).updates(x.at(0)).reads(x.at(1)).run(t -> {});
        });
  }

  @Test
  void badDeclarationsAreRefusedAtOnce() {
    Jobs.run(
        1,
        1,
        world -> {
          try (Flow flow = world.flow("f");
              Flow other = world.flow("g")) {
            var x = cells(world, flow);
            assertThatThrownBy(() -> cells(world, flow))
                .hasMessageContaining("already has data named 'x'");
            assertThatThrownBy(() -> other.task("t", 0).reads(x.at(0)))
                .hasMessageContaining("no datum of flow 'g'");
            assertThatThrownBy(() -> other.task("t", "zero"))
                .hasMessageContaining("of class Integer, not String");
            var astray = flow.data("y", Integer.class, Codecs.INT, i -> i, i -> i);
            assertThatThrownBy(() -> astray.at(1))
                .hasMessageContaining("owner of y 1 is given as 1");
          }
        });
  }

  @Test
  void closingBeforeAFenceIsAnError() {
    World.Main main =
        world -> {
          try (Flow flow = world.flow("f")) {
            flow.task("t", 0).run(t -> {});
          }
        };
    assertThat(Jobs.thrownOnEveryRank(1, main).get(0))
        .hasMessageContaining("work that no fence has covered");
  }

  @Test
  void theWatchdogNamesATaskThatHangs() {
    World.Main main =
        world -> {
          try (Flow flow = world.flow("f")) {
            flow.task("sleeper", 7).run(t -> Thread.sleep(60_000));
            flow.fence();
          }
        };
    Jobs.withProperty(
        "tasklight.watchdog",
        "200ms,abort",
        () ->
            assertThat(Jobs.thrownOnEveryRank(1, main).get(0))
                .hasMessageContaining("sleeper 7 on rank 0 has run for over"));
  }

  private record Tile(long[] values) {}

  private static <V> void loadTwice(Flow flow, Codec<V> codec, V value) {
    var data = flow.data("x", Integer.class, codec, i -> 0, i -> value);
    flow.task("use", 0).updates(data.at(0), data.at(1)).run(t -> {});
  }

  @Test
  void oneObjectMayStartTwoDataOnlyIfItCannotChange() {
    Codec<List<Long>> lists = Codecs.list(Codecs.LONG);
    failsWith(
        1,
        "the same ArrayList was loaded for x",
        (world, flow) -> loadTwice(flow, lists, new ArrayList<>()));
    failsWith(
        1,
        "Tile was loaded for x",
        (world, flow) -> loadTwice(flow, Codecs.record(Tile.class), new Tile(new long[1])));
    Jobs.run(
        1,
        1,
        world -> {
          try (Flow flow = world.flow("f")) {
            loadTwice(flow, lists, List.of(1L));
            assertThatCode(flow::fence).doesNotThrowAnyException();
          }
        });
  }

  /** Copies x 0 to x 1 twice, and changes x 0 on its owner in between. */
  private static Map<Integer, long[]> changeBetweenReads(World world, Flow flow, boolean drop) {
    var cells = cells(world, flow);
    var from = cells.at(0);
    var to = cells.at(1);
    flow.task("copy", 0).reads(from).updates(to).run(t -> to.set(t, from.get(t)));
    flow.fence();
    cells.owned().values().forEach(value -> value[0] = 7 + world.rank());
    if (drop) {
      from.dropCopies();
    }
    flow.task("copy", 1).reads(from).updates(to).run(t -> to.set(t, from.get(t)));
    return cells.gather(1);
  }

  @Test
  void aChangeThroughOwnedNeverLeavesAnotherRankWithTheOldValue() {
    failsWith(
        2,
        "x 0 was changed through owned(), so the copy on rank 1 is out of date",
        (world, flow) -> changeBetweenReads(world, flow, false));
    Jobs.run(
        2,
        1,
        world -> {
          try (Flow flow = world.flow("f")) {
            var all = changeBetweenReads(world, flow, true);
            if (world.rank() == 1) {
              assertThat(all.get(1)).containsExactly(7);
            }
          }
        });
  }

  @Test
  void loopsDifferEvenIfTheirKeysHaveTheSameHashCode() {
    failsWith(
        2,
        "the ranks' loops differ",
        (world, flow) -> {
          var names = flow.data("x", String.class, Codecs.STRING, k -> 0, k -> k);
          flow.task("use", 0).reads(names.at(world.rank() == 0 ? "Aa" : "BB")).run(t -> {});
        });
  }
}
