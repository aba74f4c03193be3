package dev.tasklight.system.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tasklight.Codecs;
import dev.tasklight.World;
import dev.tasklight.profile.Counter;
import dev.tasklight.profile.Region;
import dev.tasklight.system.support.InProcess;
import dev.tasklight.system.support.Launching;
import dev.tasklight.system.support.ProfiledJobs;
import dev.tasklight.testing.Command;
import dev.tasklight.testing.Mpirun;
import java.io.File;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.LongAdder;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** A traced job that starts graphs and threads over and over, for {@code -Dsoak=SECONDS}. */
class SoakIT {
  private static final int SECONDS = Integer.getInteger("soak", 2);
  private static final int SAMPLES = SECONDS < 60 ? 8 : 40;
  private static final int RANKS = 2;

  /** What is sampled, and by how much it may grow from the second quarter to the last. */
  private static final Map<String, Integer> SLACK =
      Map.of("heap_kB", 128, "threads", 0, "files", 0, "rings", 2);

  @TempDir Path directory;

  @Test
  @Timeout(value = 1, unit = TimeUnit.DAYS)
  void heapThreadsOpenFilesAndRingsStayFlat() throws Exception {
    Path run = directory.resolve("run");
    Command command =
        Mpirun.OPEN_MPI
            .ranks(RANKS)
            .with(Command.javaLine(), "-Xmx64m", Program.class.getName(), SECONDS, SAMPLES)
            .with("--threads", 1, "--profile=trace(dir=run,max-size=100MB,keep=last),report")
            .in(directory)
            .within(Duration.ofMinutes(2));
    String out;
    try (Command.Running job = command.start()) {
      Launching.awaitOutput(job, "heap_kB");
      for (int minute = 1; minute < SECONDS / 60; minute++) {
        Thread.sleep(60_000);
        InProcess.tasklight("merge", run, "-o", directory.resolve("so-far.tlt")).outOrFail();
      }
      job.process().waitFor(1, TimeUnit.MINUTES);
      out = job.await().outOrFail();
    }

    out.lines().filter(line -> line.startsWith("done")).forEach(System.out::println);
    for (int rank = 0; rank < RANKS; rank++) {
      for (var slack : SLACK.entrySet()) {
        assertFlat(out, rank, slack.getKey(), slack.getValue());
      }
    }
    assertThat(run.toFile().list()).containsExactly("trace.tlt");
    Launching.assertWhole(run);
  }

  private static void assertFlat(String out, int rank, String what, int slack) {
    List<Long> samples =
        Pattern.compile("rank " + rank + ":.* " + what + " (\\d+)")
            .matcher(out)
            .results()
            .map(match -> Long.valueOf(match.group(1)))
            .toList();
    assertThat(samples).hasSize(SAMPLES).allMatch(sample -> sample > 0);
    LongSummaryStatistics early = quarter(samples, 1);
    LongSummaryStatistics late = quarter(samples, 3);
    System.out.printf(
        "rank %d %s: %d to %d in the second quarter, %d to %d in the last%n",
        rank, what, early.getMin(), early.getMax(), late.getMin(), late.getMax());
    assertThat(late.getMin())
        .as("%s of rank %d: %s", what, rank, samples)
        .isLessThanOrEqualTo(early.getMax() + slack);
  }

  private static LongSummaryStatistics quarter(List<Long> samples, int index) {
    return samples.stream()
        .skip(index * SAMPLES / 4)
        .limit(SAMPLES / 4)
        .mapToLong(Long::longValue)
        .summaryStatistics();
  }

  static final class Program {
    private static final int HOPS = 400;
    private static final int THREADS_A_ROUND = 2;
    private static final Region WORK = Region.named("work");
    private static final Counter ITEMS = Counter.named("items", "item");

    public static void main(String[] args) throws InterruptedException {
      try (World world = World.init(args)) {
        long sampleNs = TimeUnit.SECONDS.toNanos(Long.parseLong(world.args()[0]));
        int samples = Integer.parseInt(world.args()[1]);
        sampleNs /= samples;
        long rounds = 0;
        for (int sample = 0; sample < samples; sample++) {
          long dueNs = System.nanoTime() + sampleNs;
          do {
            round(world);
            rounds++;
          } while (world.broadcast(dueNs - System.nanoTime(), Codecs.LONG, 0) > 0);
          System.out.println("rank " + world.rank() + ":" + sample(world.rank()));
        }
        if (world.rank() == 0) {
          System.out.printf(
              "done: %d graphs, %d tasks, %d user threads a rank%n",
              rounds, rounds * 2 * HOPS, rounds * THREADS_A_ROUND);
        }
      }
    }

    private static void round(World world) throws InterruptedException {
      LongAdder leaves = new LongAdder();
      ProfiledJobs.chains(
          world,
          k -> k + ProfiledJobs.CHAINS < HOPS,
          k -> {
            work();
            leaves.increment();
          });
      if (world.allReduce(leaves.sum(), Codecs.LONG, Long::sum) != HOPS) {
        throw new AssertionError("a round has the wrong number of leaves");
      }
      for (int i = 0; i < THREADS_A_ROUND; i++) {
        Thread thread = new Thread(Program::work);
        thread.start();
        thread.join();
      }
      Thread.sleep(10);
    }

    private static void work() {
      try (var span = WORK.enter()) {
        ITEMS.add(1);
      }
    }

    private static String sample(int rank) {
      System.gc();
      long heapBytes = ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
      long rings =
          Stream.of(new File("run").list())
              .filter(name -> name.startsWith("rank-" + rank + ".") && name.endsWith(".ring"))
              .count();
      return (" heap_kB " + heapBytes / 1000)
          + (" threads " + ManagementFactory.getThreadMXBean().getThreadCount())
          + (" files " + new File("/proc/self/fd").list().length)
          + (" rings " + rings);
    }
  }
}
