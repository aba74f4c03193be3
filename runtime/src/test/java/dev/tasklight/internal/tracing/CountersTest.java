package dev.tasklight.internal.tracing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tasklight.Codecs;
import dev.tasklight.Graph;
import dev.tasklight.Run;
import dev.tasklight.UsageException;
import dev.tasklight.World;
import dev.tasklight.profile.Counter;
import dev.tasklight.profile.CounterSet;
import dev.tasklight.profile.CounterValue;
import dev.tasklight.profile.Counters;
import dev.tasklight.profile.internal.control.CounterType;
import dev.tasklight.trace.Trace;
import dev.tasklight.trace.TraceVisitor;
import dev.tasklight.trace.TracedCounter;
import dev.tasklight.trace.TracedThread;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CountersTest {
  private static final Counter ITEMS = Counter.named("items", "item");

  @TempDir Path dir;

  private static List<Double> values(World world, String pattern) {
    return world.counters(pattern).read(false).stream().map(CounterValue::value).toList();
  }

  @Test
  void anyRankReadsTheBuiltInCountersOfAnyOtherWithNoProfile() {
    Rings.job(
        3,
        "off",
        world -> {
          Rings.run(world, "hop", 10, ITEMS::add);
          assertThat(world.counters("/tasks{locality#2/total}/count/*").read(false))
              .containsExactly(
                  new CounterValue(
                      "/tasks{locality#2/total}/count/hop", "", CounterValue.Kind.COUNT, "", 3));
          assertThat(values(world, "/tasks{locality#*/total}/executed"))
              .containsExactly(4.0, 3.0, 3.0);
          assertThat(values(world, "/user{locality#*}/items")).containsExactly(18.0, 12.0, 15.0);
          assertThat(values(world, "/messages{locality#1/peer#*}/count/sent"))
              .containsExactly(0.0, 0.0, 3.0);
          assertThat(values(world, "/arithmetics/add@/tasks{locality#*/worker-thread#*}/count/h?p"))
              .containsExactly(10.0);
          assertThat(
                  values(
                      world,
                      "/arithmetics/divide@/user{locality#0}/items,/tasks{locality#0}/executed"))
              .containsExactly(4.5);
          assertThat(values(world, "/threads/idle-rate").get(0)).isBetween(0.0, 100.0);
          List<String> names =
              world.counters("/*").read(false).stream().map(CounterValue::name).toList();
          assertThat(Stream.of(CounterType.values()))
              .allSatisfy(
                  type ->
                      assertThat(names)
                          .anyMatch(name -> CounterType.matching(name).contains(type)));
        });
  }

  @Test
  void theIdleRateStaysAPercentageHoweverOftenItIsRead() {
    World.inProcess(
        1,
        new String[] {"--threads", "2"},
        world -> {
          var rates = world.counters("/threads{locality#0/worker-thread#*}/idle-rate");
          for (int i = 0; i < 200; i++) {
            assertThat(rates.read(true)).allMatch(rate -> rate.value() >= 0 && rate.value() <= 100);
          }
        });
  }

  @Test
  void hpxNamesMeanWhatTheyDoThere() {
    Rings.job(
        3,
        "off",
        world -> {
          Rings.run(world, "hop", 10, ITEMS::add);
          assertThat(values(world, "/threads{locality#*/pool#default/total}/count/cumulative"))
              .containsExactly(4.0, 3.0, 3.0);
          assertThat(
                  values(world, "/threads{locality#0/pool#default/worker-thread#*}/time/overall"))
              .hasSize(2);
          assertThat(Stream.of("mean", "min", "max"))
              .flatMap(name -> values(world, "/arithmetics/" + name + "@/user{locality#*}/items"))
              .containsExactly(15.0, 12.0, 18.0);
          assertThat(values(world, "/runtime/memory/resident").get(0)).isGreaterThan(1e6);
          assertThatThrownBy(() -> world.counters("/threadqueue{locality#0/total}/length"))
              .hasMessageContaining("the nearest is /tasks/ready");
        });
  }

  @Test
  void theAverageTimeIsOverTheTasksThatWereTimed() {
    Rings.job(
        1,
        "off",
        world -> {
          Rings.run(world, "untimed", 1000, k -> {});
          CounterSet set =
              world.counters(
                  "/threads/time/average", "/threads/time/cumulative", "/threads/time/overall");
          Rings.run(
              world,
              "timed",
              2,
              k -> {
                for (long end = System.nanoTime() + 5_000_000; System.nanoTime() < end; ) {
                  Thread.onSpinWait();
                }
              });
          List<CounterValue> times = set.read(false);
          assertThat(times.get(0).value()).isGreaterThanOrEqualTo(5e6);
          assertThat(times.get(1).value()).isBetween(10e6, times.get(2).value());
        });
  }

  @Test
  void aDeviationIsOverAllSamplesAndARollingAverageOverTheLast() {
    Rings.job(
        1,
        "off",
        world -> {
          AtomicLong level = new AtomicLong();
          Counters.registerValue("/tank/level", "", () -> (double) level.get());
          CounterSet set =
              world.counters(
                  "/statistics{/tank/level}/stddev@3600000",
                  "/arithmetics/add@/statistics{/tank/level}/rolling_average@3600000,2,/tank/level");
          List<CounterValue> last = List.of();
          for (long sample : new long[] {2, 4, 4, 4, 5, 5, 7, 9}) {
            level.set(sample);
            last = set.read(false);
          }
          assertThat(last.get(0).value()).isBetween(1.999999, 2.000001);
          assertThat(last.get(1).value()).isEqualTo(8 + 9);
        });
  }

  @Test
  void intervalsReadWithResetAddUpExactlyWhileTasksAdd() {
    Rings.job(
        3,
        "off",
        world -> {
          world.barrier();
          CounterSet set =
              world.counters("/user{locality#*/total}/items", "/user{locality#1}/item?");
          AtomicBoolean running = new AtomicBoolean(true);
          AtomicLong sum = new AtomicLong();
          Thread reader =
              new Thread(
                  () -> {
                    for (boolean last = false; !last; ) {
                      last = !running.get();
                      set.read(true).forEach(value -> sum.addAndGet((long) value.value()));
                    }
                  });
          reader.start();
          Rings.run(world, "hop", 3000, k -> ITEMS.add(7));
          running.set(false);
          reader.join();
          assertThat(world.allReduce(sum.get(), Codecs.LONG, Long::sum)).isEqualTo(21_000);
        });
  }

  @Test
  void aSetThatGrowsTwiceIsPrintedAndTracedAsItWasAtEachTime() throws IOException {
    Path csv = dir.resolve("counters.csv");
    String profile =
        "trace(dir="
            + dir
            + "),counters(print=/solver{locality#*/total}/*,interval=1h,reset,format=csv,output="
            + csv
            + ")";
    Rings.job(
        3,
        profile,
        world -> {
          AtomicLongArray counts = new AtomicLongArray(3);
          AtomicInteger length = new AtomicInteger(1);
          Counters.registerArray(
              "/solver/evaluations",
              reset -> List.of("a", "b", "c").subList(0, length.get()),
              () -> IntStream.range(0, length.get()).mapToLong(counts::get).toArray());
          for (int members = 1; members <= 3; members++) {
            length.set(members);
            IntStream.range(0, members).forEach(i -> counts.addAndGet(i, 10));
            if (members == 3) {
              Counters.registerCount("/solver/restarts", "", () -> 5);
            }
            world.barrier();
            if (world.rank() == members - 1) {
              Counters.reinitActive(false);
            }
            world.barrier();
          }
        });

    List<String[]> rows =
        Files.readAllLines(csv).stream().skip(1).map(line -> line.split(",", -1)).toList();
    assertThat(
            rows.stream()
                .collect(
                    Collectors.groupingBy(row -> row[0], LinkedHashMap::new, Collectors.counting()))
                .values())
        .containsExactly(3L, 6L, 12L, 12L);
    Map<String, List<Double>> printed = new HashMap<>();
    rows.forEach(
        row ->
            printed.computeIfAbsent(row[1], name -> new ArrayList<>()).add(Double.valueOf(row[2])));
    assertThat(printed)
        .containsEntry("/solver{locality#2/total}/evaluations[a]", List.of(10.0, 10.0, 10.0, 0.0))
        .containsEntry("/solver{locality#1/total}/evaluations[c]", List.of(10.0, 0.0))
        .containsEntry("/solver{locality#0/total}/restarts", List.of(5.0, 0.0));
    assertThat(tracedSamples()).isEqualTo(printed);
  }

  private Map<String, List<Double>> tracedSamples() throws IOException {
    Map<String, List<Double>> traced = new HashMap<>();
    try (Trace trace = Trace.open(dir)) {
      trace.read(
          new TraceVisitor() {
            @Override
            public void counterSample(
                TracedThread thread, long timeNs, TracedCounter counter, double value) {
              assertThat(counter.name()).contains("locality#" + thread.rank());
              traced.computeIfAbsent(counter.name(), name -> new ArrayList<>()).add(value);
            }
          });
    }
    return traced;
  }

  @Test
  void aRemoteArrayKeepsItsLengthUntilItsSetIsReinitialised() {
    List<String> labels = new CopyOnWriteArrayList<>(List.of("x"));
    List<Boolean> resets = new CopyOnWriteArrayList<>();
    Rings.job(
        2,
        "off",
        world -> {
          if (world.rank() == 1) {
            Counters.registerArray(
                "/mesh/cells",
                reset -> {
                  resets.add(reset);
                  return labels;
                },
                () -> new long[] {4, 9});
          }
          world.barrier();
          if (world.rank() == 0) {
            CounterSet set = world.counters("/mesh{locality#1/total}/cells");
            labels.add("y");
            assertThat(set.read(false)).extracting(CounterValue::label).containsExactly("x");
            set.reinit(false);
            assertThat(set.read(false)).extracting(CounterValue::value).containsExactly(4.0, 9.0);
            set.reinit(true);
            assertThat(set.read(false)).extracting(CounterValue::value).containsExactly(0.0, 0.0);
          }
        });
    assertThat(resets).containsExactly(false, false, true);
  }

  @Test
  void waitingAndStolenTasksAreCounted() {
    Rings.job(
        1,
        "off",
        world -> {
          Graph g = world.graph("join");
          var join = g.longTemplate("join");
          var left = join.reads("left", Codecs.LONG);
          var right = join.reads("right", Codecs.LONG);
          var source = g.longTemplate("source");
          var toRight = source.edgeTo(right);
          CyclicBarrier both = new CyclicBarrier(2);
          source.body((k, t) -> toRight.broadcast(t, new long[] {0, 1}, 0L));
          join.body((k, t) -> both.await(60, TimeUnit.SECONDS));
          try (Run run = g.start()) {
            run.seed(left, 0, 0L);
            run.seed(left, 1, 0L);
            run.quiesce();
            assertThat(values(world, "/tasks/waiting")).containsExactly(2.0);
            run.invoke(source, 0);
            run.fence();
            assertThat(values(world, "/threads/count/stolen")).containsExactly(1.0);
          }
        });
  }

  @Test
  void mistakesInNamesAreRefused() {
    Rings.job(
        1,
        "off",
        world -> {
          assertThatThrownBy(() -> world.counters("/threads/idle-rat"))
              .hasMessageEndingWith("did you mean '/threads/idle-rate'?");
          Counters.registerValue("/solver/residual", "", () -> 0);
          Rings.run(world, "hop", 1, k -> {});
          Map.of(
                  "/solver{locality#*}/residal", "did you mean '/solver{locality#*}/residual'?",
                  "/tasks/count/hpo", "did you mean '/tasks/count/hop'?",
                  "/tasks{locality#0/peer#0}/ready", "the instances of /tasks/ready are total",
                  "/tasks{locality#0/peer#0}/executed",
                      "are total, worker-thread#0 to worker-thread#1",
                  "/zzz/qqq", "`tasklight counters` lists the built-in ones")
              .forEach(
                  (name, hint) ->
                      assertThatThrownBy(() -> world.counters(name)).hasMessageEndingWith(hint));
          assertThatThrownBy(() -> world.counters("/tasks{locality#4/total}/ready"))
              .hasMessageContaining("rank 4");
        });
    assertThatThrownBy(() -> Rings.job(2, "counters(print=/tasks{locality#2}/ready)", world -> {}))
        .isInstanceOf(UsageException.class)
        .hasMessageContaining("rank 2");
  }
}
