package dev.tasklight;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatNoException;

import dev.tasklight.profile.Counter;
import dev.tasklight.profile.Region;
import dev.tasklight.profile.Span;
import dev.tasklight.profile.TaskAccount;
import dev.tasklight.trace.Ending;
import dev.tasklight.trace.Measurement;
import dev.tasklight.trace.Measurement.Steps;
import dev.tasklight.trace.Measurement.TaskTime;
import dev.tasklight.trace.Sources;
import dev.tasklight.trace.Step;
import dev.tasklight.trace.Trace;
import dev.tasklight.trace.TraceVisitor;
import dev.tasklight.trace.TracedRegion;
import dev.tasklight.trace.TracedTask;
import dev.tasklight.trace.TracedThread;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a plain trace measures in real runs. Every bound holds on a loaded machine too. */
class MeasuringTest implements TraceVisitor {
  private static final long MS = 1_000_000;

  private static final class Ledger {}

  private record Seen(int rank, long timeNs, Measurement measurement) {}

  @TempDir Path directory;
  private final List<Seen> seen = new ArrayList<>();
  private final Map<String, Long> taskNs = new HashMap<>();
  private final Map<String, Long> taskCounters = new HashMap<>();
  private final Map<String, Long> regionCounters = new HashMap<>();
  private final Map<Integer, String> paths = new HashMap<>();
  private volatile Object kept = "";

  @Test
  void computingSleepingAndAllocatingAreToldApart() throws IOException {
    trace(
        1,
        1,
        world -> {
          Graph g = world.graph("g");
          LongTemplate compute = g.longTemplate("compute");
          compute.body((k, t) -> compute(2 * MS));
          LongTemplate sleep = g.longTemplate("sleep");
          sleep.body((k, t) -> Thread.sleep(5));
          LongTemplate litter = g.longTemplate("litter");
          litter.body((k, t) -> kept = new byte[1000]);
          Jobs.seedAndFence(
              world,
              g,
              run -> {
                for (int i = 0; i < 20; i++) {
                  run.invoke(compute, i);
                  run.invoke(sleep, i);
                  LongStream.range(1000L * i, 1000L * (i + 1)).forEach(k -> run.invoke(litter, k));
                }
              });
        });
    taskNs.forEach((template, ns) -> assertThat(sum(template, TaskTime::wallNs)).isEqualTo(ns));
    assertThat(sum("litter", TaskTime::tasks)).isEqualTo(20_000);
    assertThat(sum("compute", TaskTime::cpuNs)).isBetween(38 * MS, 60 * MS);
    assertThat(sum("sleep", time -> time.blockedNs() + time.gcNs())).isGreaterThan(80 * MS);
    assertThat(sum("sleep", TaskTime::cpuNs)).isLessThan(20 * MS);
    assertThat(sum("sleep", TaskTime::lockNs)).isZero();
    assertThat(sum("litter", TaskTime::allocatedBytes)).isBetween(20_000_000L, 24_000_000L);
    assertThat(sum("sleep", TaskTime::allocatedBytes)).isLessThan(2_000_000);
    assertThat(all(Measurement.ProcessUse.class))
        .isNotEmpty()
        .allMatch(use -> use.heapBytes() > 0 && use.residentBytes() > 0 && use.cpuNs() > 0);
  }

  @Test
  void waitingForALockNamesItsClass() throws IOException {
    Ledger ledger = new Ledger();
    ReentrantLock lock = new ReentrantLock(true);
    trace(
        1,
        4,
        world -> {
          Graph g = world.graph("g");
          LongTemplate monitor = g.longTemplate("monitor");
          monitor.body(
              (k, t) -> {
                synchronized (ledger) {
                  compute(10 * MS);
                }
              });
          LongTemplate locked = g.longTemplate("locked");
          locked.body(
              (k, t) -> {
                lock.lock();
                try {
                  compute(10 * MS);
                } finally {
                  lock.unlock();
                }
              });
          try (Run run = g.start()) {
            for (LongTemplate template : List.of(monitor, locked)) {
              LongStream.range(0, 24).forEach(k -> run.invoke(template, k));
              run.fence();
            }
          }
        });
    for (String template : List.of("monitor", "locked")) {
      assertThat(sum(template, TaskTime::lockNs))
          .isGreaterThan(240 * MS)
          .isGreaterThan(sum(template, TaskTime::blockedNs));
    }
    assertThat(all(TaskTime.class).stream().filter(time -> time.lockNs() > 0).map(TaskTime::lock))
        .containsOnly(Ledger.class.getName(), ReentrantLock.class.getName());
  }

  @Test
  void moreWorkersThanCoresWaitForOne() throws IOException {
    int workers = 3 * Runtime.getRuntime().availableProcessors();
    trace(
        1,
        workers,
        world -> {
          Graph g = world.graph("g");
          LongTemplate work = g.longTemplate("work");
          work.body((k, t) -> compute(20 * MS));
          Jobs.seedAndFence(
              world, g, run -> LongStream.range(0, workers).forEach(k -> run.invoke(work, k)));
        });
    assertThat(sum("work", TaskTime::starvedNs)).isGreaterThan(sum("work", TaskTime::cpuNs) / 4);
  }

  @Test
  void callbacksAndCodecsAreCountedByInput() throws IOException {
    trace(
        2,
        1,
        world -> {
          Graph g = world.graph("g");
          LongTemplate source = g.longTemplate("source");
          LongTemplate use = g.longTemplate("use").keymap(k -> 1);
          var tile = source.edgeTo(use.reads("tile", Codecs.DOUBLES));
          var add = source.edgeTo(use.reduces("sum", Codecs.LONG, (a, b) -> slowly(a + b), k -> 4));
          use.pulls("data", Codecs.LONG, k -> 0, MeasuringTest::slowly);
          var rest = source.longOutput("rest", Codecs.LONG);
          source.body(
              (k, t) -> {
                tile.share(t, 0, new double[1000]);
                LongStream.range(0, 4).forEach(i -> add.send(t, 0, i));
                LongStream.range(0, 7).forEach(i -> rest.send(t, i, i));
              });
          use.body((k, t) -> {});
          Jobs.fromOneTask(world, g, source);
        });
    assertThat(steps(Step.FOLD, 1))
        .hasSize(3)
        .allMatch(fold -> fold.single() && fold.totalNs() >= MS);
    assertThat(steps(Step.PULL, 2)).singleElement().matches(pull -> pull.totalNs() >= MS);
    for (Step step : List.of(Step.COPY, Step.ENCODE, Step.DECODE)) {
      assertThat(steps(step, 0))
          .singleElement()
          .extracting(Steps::bytes)
          .matches(bytes -> bytes >= 8000 && bytes < 8010);
    }
    assertThat(steps(Step.KEYMAP, -1).stream().mapToLong(Steps::count).sum()).isEqualTo(5);
    assertThat(all(Measurement.DroppedSends.class))
        .allMatch(sends -> sends.output().equals("source.rest"));
    assertThat(all(Measurement.DroppedSends.class).stream().mapToLong(sends -> sends.count()).sum())
        .isEqualTo(7);
  }

  @Test
  void aCollectiveShowsItsBytesAndWhoCameLate() throws IOException {
    CompletableFuture<Boolean> firstIsThere = new CompletableFuture<>();
    trace(
        2,
        1,
        world -> {
          world.allReduce(1L, Codecs.LONG, Long::sum);
          if (world.rank() == 0) {
            firstIsThere.complete(true);
          } else if (firstIsThere.join()) {
            Thread.sleep(300);
          }
          world.allReduce(new double[1000], Codecs.DOUBLES, (a, b) -> a);
        });
    long[] enteredNs = new long[2];
    for (Seen each : seen) {
      if (each.measurement() instanceof Measurement.Collective call && call.ordinal() == 1) {
        assertThat(call.call()).isEqualTo("allReduce");
        assertThat(call.bytes()).isBetween(8000L, 8100L);
        enteredNs[each.rank()] = each.timeNs() - call.durationNs();
      }
    }
    assertThat(enteredNs[0]).isPositive().isLessThan(enteredNs[1]);
  }

  @Test
  void aTaskThatALimitHeldSaysWhenItWasReady() throws IOException {
    CompletableFuture<Boolean> seeded = new CompletableFuture<>();
    trace(
        1,
        2,
        world -> {
          Graph g = world.graph("g");
          LongTemplate work = g.longTemplate("work").limit(1);
          work.body((k, t) -> Thread.sleep(seeded.join() ? 20 : 0));
          Jobs.seedAndFence(
              world,
              g,
              run -> {
                LongStream.range(0, 3).forEach(k -> run.invoke(work, k));
                seeded.complete(true);
              });
        });
    List<Measurement.LimitWait> waits = all(Measurement.LimitWait.class);
    assertThat(waits).hasSize(2).allMatch(wait -> Sources.kind(wait.cause()) == Sources.Kind.SEED);
    assertThat(waits.get(1).heldNs()).isGreaterThan(40 * MS);
  }

  @Test
  void aProducerThatFlowControlHoldsSaysForWhichRank() {
    World.Main pipeline =
        world -> {
          Graph g = world.graph("g");
          LongTemplate read = g.longTemplate("read").keymap(k -> 0);
          LongTemplate use = g.longTemplate("use").keymap(k -> 1);
          var blocks = read.edgeTo(use.reads("block", Codecs.BYTES));
          read.body((k, t) -> blocks.send(t, k, new byte[40_000]));
          use.body((k, t) -> Thread.sleep(5));
          Jobs.seedAndFence(
              world,
              g,
              run ->
                  LongStream.range(0, world.rank() == 0 ? 40 : 0)
                      .forEach(k -> run.invoke(read, k)));
        };
    Jobs.withProperty(
        "tasklight.backlog",
        "64KiB",
        () -> assertThatNoException().isThrownBy(() -> trace(2, 1, pipeline)));

    assertThat(all(Measurement.CreditWait.class))
        .isNotEmpty()
        .allMatch(wait -> wait.peer() == 1 && wait.waitedNs() > 0);
  }

  @Test
  void theBacklogIsCountedAndWeighedByTemplate() throws IOException {
    trace(
        1,
        1,
        world -> {
          Graph g = world.graph("g");
          LongTemplate source = g.longTemplate("source");
          LongTemplate pair = g.longTemplate("pair");
          LongTemplate use = g.longTemplate("use");
          var small = source.edgeTo(pair.reads("small", Codecs.LONG));
          var large = source.edgeTo(pair.reads("large", Codecs.BYTES));
          var shared = source.edgeTo(use.reads("shared", Codecs.BYTES));
          source.body(
              (k, t) -> {
                byte[] one = new byte[50_000];
                LongStream.range(0, 300).forEach(i -> large.send(t, i, new byte[1000]));
                LongStream.range(0, 200).forEach(i -> shared.send(t, i, one));
                t.flush();
                Thread.sleep(1000);
                LongStream.range(0, 300).forEach(i -> small.send(t, i, i));
              });
          pair.body((k, t) -> {});
          use.body((k, t) -> {});
          Jobs.fromOneTask(world, g, source);
        });
    assertThat(all(Measurement.Backlog.class))
        .extracting(
            held ->
                List.of(
                    held.template().name(),
                    held.ready(),
                    held.waiting(),
                    held.bytes(),
                    held.input()))
        .contains(List.of("pair", 0L, 300L, 300_000L, 1), List.of("use", 200L, 0L, 50_000L, 0));
  }

  @Test
  void helpersAreChargedToTheirTaskAndRegionsKeepTheirCounters() throws IOException {
    Counter rows = Counter.named("measured rows", "");
    Region row = Region.named("row");
    trace(
        2,
        1,
        world -> {
          Graph g = world.graph("g");
          LongTemplate work = g.longTemplate("work").keymap(k -> (int) k);
          work.body(
              (k, t) -> {
                TaskAccount account = TaskAccount.current();
                IntStream.range(0, 100).parallel().forEach(i -> account.run(() -> rows.add(1)));
                Thread helper =
                    new Thread(
                        () ->
                            account.run(
                                () -> {
                                  try (Span unused = row.enter()) {
                                    rows.add(1000);
                                  }
                                }));
                helper.start();
                helper.join();
              });
          Jobs.seedAndFence(
              world, g, run -> LongStream.range(0, 2).forEach(k -> run.invoke(work, k)));
        });
    assertThat(taskCounters).isEqualTo(Map.of("0 work", 1100L, "1 work", 1100L));
    assertThat(regionCounters)
        .containsEntry("0/work (helper)/row", 1000L)
        .containsEntry("1/work (helper)/row", 1000L);
  }

  @Override
  public void measurement(TracedThread thread, long timeNs, Measurement measurement) {
    seen.add(new Seen(thread.rank(), timeNs, measurement));
    if (measurement instanceof Measurement.RegionCounter added) {
      regionCounters.merge(thread.rank() + paths.get(thread.index()), added.amount(), Long::sum);
    }
  }

  @Override
  public void regionBegin(TracedThread thread, long timeNs, TracedRegion region, long iteration) {
    paths.merge(thread.index(), "/" + region.name(), String::concat);
  }

  @Override
  public void regionEnd(
      TracedThread thread, long timeNs, TracedRegion region, long iteration, Ending ending) {
    paths.computeIfPresent(
        thread.index(), (index, path) -> path.substring(0, path.lastIndexOf('/')));
  }

  @Override
  public void taskEnd(TracedThread thread, long timeNs, TracedTask task, Ending ending) {
    taskNs.merge(task.template().name(), timeNs - task.beginNs(), Long::sum);
    for (int i = 0; i < task.counterCount(); i++) {
      taskCounters.merge(
          thread.rank() + " " + task.template().name(), task.counterDelta(i), Long::sum);
    }
  }

  private void trace(int ranks, int threads, World.Main main) throws IOException {
    World.inProcess(ranks, new String[] {"--threads=" + threads, Traced.option(directory)}, main);
    try (Trace trace = Trace.open(directory)) {
      trace.read(this);
      assertThat(trace.damage()).isEmpty();
      assertThat(trace.measured())
          .contains(Measurement.Kind.CORE_WAIT)
          .doesNotContain(Measurement.Kind.STACKS);
    }
  }

  private <M> List<M> all(Class<M> type) {
    return seen.stream().map(Seen::measurement).filter(type::isInstance).map(type::cast).toList();
  }

  private long sum(String template, ToLongFunction<TaskTime> figure) {
    return all(TaskTime.class).stream()
        .filter(time -> time.template().name().equals(template))
        .mapToLong(figure)
        .sum();
  }

  private List<Steps> steps(Step step, int input) {
    return all(Steps.class).stream()
        .filter(each -> each.step() == step && each.input() == input)
        .filter(each -> each.template().name().equals("use"))
        .toList();
  }

  /** Uses so much CPU time, however long that takes. */
  static void compute(long cpuNs) {
    var threads = ManagementFactory.getThreadMXBean();
    long untilNs = threads.getCurrentThreadCpuTime() + cpuNs;
    while (threads.getCurrentThreadCpuTime() < untilNs) {
      Thread.onSpinWait();
    }
  }

  private static long slowly(long value) {
    for (long untilNs = System.nanoTime() + MS; System.nanoTime() < untilNs; ) {
      LockSupport.parkNanos(MS);
    }
    return value;
  }
}
