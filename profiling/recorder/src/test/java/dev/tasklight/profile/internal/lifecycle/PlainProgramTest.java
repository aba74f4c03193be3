package dev.tasklight.profile.internal.lifecycle;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tasklight.profile.Counter;
import dev.tasklight.profile.Lane;
import dev.tasklight.profile.Loop;
import dev.tasklight.profile.Profiler;
import dev.tasklight.profile.Region;
import dev.tasklight.testing.Command;
import dev.tasklight.trace.Ending;
import dev.tasklight.trace.Trace;
import dev.tasklight.trace.TraceVisitor;
import dev.tasklight.trace.TracedRank;
import dev.tasklight.trace.TracedRegion;
import dev.tasklight.trace.TracedThread;
import dev.tasklight.trace.internal.format.FileNames;
import dev.tasklight.trace.internal.merge.Merger;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.lang.management.ManagementFactory;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Programs with no task graph, in JVMs of their own. */
class PlainProgramTest {
  @TempDir Path dir;

  private Command program(String profile, String mode) {
    return Command.quickJava(Program.class.getName(), mode)
        .in(dir)
        .env("TASKLIGHT_PROFILE", profile);
  }

  @Test
  void theEnvironmentAloneGivesATraceAReportAndCounters() throws IOException {
    Command.Result result =
        program("trace,report,counters(print=/user/*,interval=1h)", "plain").run();
    assertThat(result.outOrFail()).containsPattern("/user\\{locality#0/total}/flops +42 flop");
    assertThat(result.err())
        .containsPattern("Path +Time \\(E\\)")
        .containsPattern("\nwork .* 1  flops 42 \\(.*/s\\)\n");
    assertThat(Runs.files(dir))
        .singleElement()
        .asString()
        .matches("tasklight-PlainProgramTest_Program-\\d{8}-\\d{6}");
    assertThat(Runs.annotations(FileNames.list(dir).get(0))).containsExactly("+work", "-");
  }

  @Test
  void aLaneKeepsSpansThatWereOverBeforeTheFirstAnnotation() throws IOException {
    Command.quickJava(ReportsAfterwards.class.getName())
        .in(dir)
        .env("TASKLIGHT_PROFILE", "trace(dir=out)")
        .run()
        .outOrFail();
    assertThat(Runs.annotations(dir.resolve("out"))).filteredOn("+kernel"::equals).hasSize(200);
  }

  static final class ReportsAfterwards {
    public static void main(String[] args) {
      long[] timesNs = LongStream.generate(System::nanoTime).limit(201).toArray();
      for (int i = 199; i >= 0; i--) {
        Lane.named("gpu").span(Region.named("kernel"), timesNs[i], timesNs[i + 1]);
      }
    }
  }

  @Test
  void withNoProfileOrOnlyAReportNoFileIsWritten() {
    assertThat(program("", "plain").run()).isEqualTo(new Command.Result(0, "", ""));
    assertThat(program("report(output=stdout,format=json)", "plain").run().outOrFail())
        .contains("\"path\": \"work\", \"calls\": 1");
    assertThat(dir).isEmptyDirectory();
  }

  @Test
  void eachOfALaunchersProcessesHasFilesOfItsOwn() throws IOException {
    long pid;
    try (Command.Running running =
        program("trace(dir=out),report(output=times.json),counters(output=counts)", "plain")
            .env("PMI_RANK", "1")
            .env("PMI_SIZE", "2")
            .start()) {
      pid = running.process().pid();
      running.await().outOrFail();
    }
    assertThat(Runs.files(dir))
        .containsExactly("counts-process-" + pid, "out", "times-process-" + pid + ".json");
    assertThat(Runs.files(dir.resolve("out"))).containsExactly("process-" + pid);
  }

  @Test
  void aTildeIsTheHomeDirectoryAlthoughTheShellLeftIt() throws IOException {
    Path home = Files.createDirectory(dir.resolve("home"));
    Files.writeString(home.resolve("f"), "");
    program("trace(dir=~/out),report(output=~/times),filter=~/f", "plain")
        .env("HOME", home.toString())
        .run()
        .outOrFail();
    assertThat(Runs.files(dir)).containsExactly("home");
    assertThat(Runs.files(home)).containsExactly("f", "out", "times");
  }

  @Test
  void metadataCarriesOverToAJobThatCannotContinueTheRecording() {
    assertThat(program("report(output=none)", "job").run().outOrFail()).contains("{tile=256}");
  }

  @Test
  void aMistakeEndsTheProgramWithOneLine() {
    Command.Result result = program("reprot", "plain").run();
    assertThat(result.exitCode()).isEqualTo(2);
    assertThat(result.err()).hasLineCount(1).contains("did you mean 'report'");
  }

  @Test
  void aKillLosesNoEvent() throws Exception {
    for (int kill = 0; kill < 2; kill++) {
      Path count = Files.write(dir.resolve("count"), new byte[8]);
      try (Command.Running running = program("trace(dir=out)", "endless").start()) {
        long wanted = 1 + new Random(kill).nextInt(600_000);
        while (ByteBuffer.wrap(Files.readAllBytes(count)).getLong() < wanted
            && running.process().isAlive()) {
          Thread.sleep(1);
        }
        running.process().destroyForcibly().waitFor();
      }
      long finished = ByteBuffer.wrap(Files.readAllBytes(count)).getLong();
      long[] ends = {0};
      Merger.merge(dir.resolve("out"), dir.resolve("saved.tlt"));
      try (Trace trace = Trace.open(dir.resolve("saved.tlt"))) {
        trace.read(
            new TraceVisitor() {
              @Override
              public void regionEnd(
                  TracedThread thread,
                  long timeNs,
                  TracedRegion region,
                  long iteration,
                  Ending ending) {
                ends[0] += ending == Ending.NORMAL && iteration == ends[0] ? 1 : 0;
              }
            });
        assertThat(trace.damage()).isEmpty();
        assertThat(trace.ranks().get(0).state()).isEqualTo(TracedRank.State.INCOMPLETE);
      }
      assertThat(ends[0]).isPositive().isBetween(finished, finished + 1);
    }
  }

  @Test
  void aFileThatCannotGrowCostsOneWarningAndTheTraceStatesTheLoss() throws IOException {
    Command.Result result =
        Command.of(
                "sh",
                "-c",
                "ulimit -f 4000 && exec \"$@\"",
                "sh",
                Command.javaLine(),
                Program.class.getName(),
                "long")
            .in(dir)
            .env("TASKLIGHT_PROFILE", "trace(dir=out,merge=later)")
            .run();
    assertThat(result.outOrFail()).contains("done");
    assertThat(result.err()).containsOnlyOnce("cannot write its trace");
    try (Trace trace = Trace.open(dir.resolve("out"))) {
      trace.read(new TraceVisitor() {});
      TracedRank rank = trace.ranks().get(0);
      assertThat(rank.gaps())
          .extracting(TracedRank.Gap::cause)
          .containsExactly(TracedRank.Gap.Cause.DISK_FAILURE);
      assertThat(rank.events()).isGreaterThan(100_000);
      assertThat(rank.events() + rank.gaps().get(0).droppedEvents())
          .isGreaterThanOrEqualTo(2 * Program.LONG_RUN);
    }
  }

  /**
   * The JVM's own log is the yardstick, at the start of each pause. At the end the JVM wakes other
   * threads first, and on a busy machine they hold its line up for many milliseconds.
   */
  @Test
  void collectionsAreOnTheClockOfTheTrace() throws IOException {
    String out =
        Command.quickJava(
                "-Xlog:gc,gc+start:file=gc.log:timenanos",
                "-XX:+UseSerialGC",
                Program.class.getName(),
                "gc")
            .in(dir)
            .env("TASKLIGHT_PROFILE", "trace(dir=out)")
            .run()
            .outOrFail();
    List<Long> traced = new ArrayList<>();
    long[] shiftNs = {0};
    try (Trace trace = Trace.open(dir.resolve("out"))) {
      trace.read(
          new TraceVisitor() {
            @Override
            public void regionBegin(
                TracedThread thread, long timeNs, TracedRegion region, long iteration) {
              shiftNs[0] = Long.parseLong(out.strip()) - timeNs;
            }

            @Override
            public void gcBegin(TracedThread thread, long timeNs, String collector) {
              traced.add(timeNs);
            }
          });
    }
    long[] logged =
        Files.readAllLines(dir.resolve("gc.log")).stream()
            .filter(line -> line.contains("Pause") && !line.contains("->"))
            .mapToLong(line -> Long.parseLong(line.substring(1, line.indexOf("ns]"))))
            .toArray();
    long[] errors =
        IntStream.rangeClosed(1, Program.COLLECTIONS / 2)
            .mapToLong(
                i ->
                    Math.abs(
                        traced.get(traced.size() - i) + shiftNs[0] - logged[logged.length - i]))
            .sorted()
            .toArray();
    assertThat(errors[errors.length / 2]).as(Arrays.toString(errors)).isLessThan(1_000_000);
  }

  static final class Program {
    static final long LONG_RUN = 1_500_000;
    static final int COLLECTIONS = 60;
    private static final Loop STEPS = Loop.named("step");

    public static void main(String[] args) throws Exception {
      switch (args[0]) {
        case "endless" -> countInFile();
        case "long" -> {
          LongStream.range(0, LONG_RUN).forEach(i -> STEPS.iteration(i).close());
          System.out.println("done");
        }
        case "gc" -> collect();
        case "job" -> {
          Profiler.metadata("tile", 256);
          SessionStarter rankZero = new SessionStarter(0, 2, 1, "local", "", List.of());
          System.out.println(rankZero.start(rankZero.plan("counters")).recorder().metadata());
        }
        default -> {
          try (var span = Region.named("work").enter()) {
            Counter.named("flops", "flop").add(42);
          }
        }
      }
    }

    private static void countInFile() throws IOException {
      try (RandomAccessFile file = new RandomAccessFile("count", "rw")) {
        ByteBuffer count = file.getChannel().map(FileChannel.MapMode.READ_WRITE, 0, 8);
        for (long i = 0; i < 100_000_000; i++) {
          STEPS.iteration(i).close();
          count.putLong(0, i + 1);
        }
      }
    }

    private static void collect() throws InterruptedException {
      Profiler.on();
      long nowNs = System.nanoTime();
      Lane.named("clock").span(Region.named("reference"), nowNs, nowNs);
      System.out.println(nowNs);
      ManagementFactory.getGarbageCollectorMXBeans();
      for (int i = 0; i < COLLECTIONS; i++) {
        Thread.sleep(10);
        System.gc();
      }
    }
  }
}
