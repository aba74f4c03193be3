package dev.tasklight.system.profiling;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tasklight.Codecs;
import dev.tasklight.Flow;
import dev.tasklight.Graph;
import dev.tasklight.LongTemplate;
import dev.tasklight.Run;
import dev.tasklight.World;
import dev.tasklight.profile.Region;
import dev.tasklight.system.support.InProcess;
import dev.tasklight.system.support.Launching;
import dev.tasklight.system.support.ProfiledJobs;
import dev.tasklight.testing.Command;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Stack samples, from Flight Recorder to the report and the flame graph. */
class SamplingTest {
  private static final String PROGRAM = Program.class.getName();
  private static final int TASKS = 400;

  @TempDir Path dir;

  /** Two templates whose short tasks alternate, each with a method of its own, and then a lock. */
  static final class Program {
    private static final Object LEDGER = new StringBuilder();
    static volatile long result;

    public static void main(String[] args) {
      if (args.length == 0) {
        try (var span = Region.named("plain").enter()) {
          repeat(300, Program::mix);
        }
        return;
      }
      World.inProcess(2, args, Program::run);
    }

    static void run(World world) {
      Graph g = world.graph("g");
      LongTemplate parse = g.longTemplate("parse").keymap(k -> 0);
      LongTemplate hash = g.longTemplate("ha;sh").keymap(k -> 0);
      LongTemplate post = g.longTemplate("post").keymap(k -> 1);
      parse.body((k, t) -> repeat(1, Program::validate));
      hash.body((k, t) -> repeat(1, Program::mix));
      post.body((k, t) -> post());
      try (Run run = g.start()) {
        for (int i = 0; i < TASKS && world.rank() == 0; i++) {
          run.invoke(parse, i);
          run.invoke(hash, i);
          if (i % 10 == 0) {
            run.invoke(post, i);
          }
        }
        run.fence();
      }
    }

    static void validate() {
      for (int i = 0; i < 100; i++) {
        result += "file-17".matches("([a-z]+)-([0-9]+)") ? 1 : 0;
      }
    }

    static void mix() {
      for (int i = 0; i < 100_000; i++) {
        result = result * 31 + i;
      }
    }

    static void post() throws InterruptedException {
      synchronized (LEDGER) {
        Thread.sleep(3);
      }
    }

    static void repeat(long cpuMs, Runnable work) {
      var clock = ManagementFactory.getThreadMXBean();
      long untilNs = clock.getCurrentThreadCpuTime() + cpuMs * 1_000_000;
      while (clock.getCurrentThreadCpuTime() < untilNs) {
        work.run();
      }
    }
  }

  /** Two bodies that are just a loop, and run often enough for the JIT to inline both. */
  static final class Loops {
    static volatile long result;

    public static void main(String[] args) {
      try (World world = World.init(args)) {
        Graph g = world.graph("g");
        LongTemplate first = g.longTemplate("first");
        LongTemplate second = g.longTemplate("second");
        var toSecond = first.edgeTo(second.reads("x", Codecs.LONG));
        var start = first.reads("x", Codecs.LONG);
        var toFirst = second.edgeTo(start);
        first.body(
            (k, t) -> {
              first();
              toSecond.send(t, k, 1L);
            });
        second.body(
            (k, t) -> {
              second();
              if (k < 30_000) {
                toFirst.send(t, k + 1, 1L);
              }
            });
        try (Run run = g.start()) {
          run.seed(start, 0, 1L);
          run.fence();
        }
        try (Flow flow = world.flow("f")) {
          for (int i = 0; i < 30_000; i++) {
            flow.task("third", i).run(t -> first());
            flow.task("fourth", i).run(t -> second());
          }
          flow.fence();
        }
      }
    }

    static void first() {
      long x = result;
      for (int i = 0; i < 10_000; i++) {
        x = x * 31 + (x >>> 7) + i;
      }
      result = x;
    }

    static void second() {
      long x = result;
      for (int i = 0; i < 10_000; i++) {
        x = x * 37 + (x >>> 9) + i;
      }
      result = x;
    }
  }

  @Test
  void aLoopIsNotTakenForAnotherTemplatesBody() throws IOException {
    Command.java(
            "-XX:+UnlockDiagnosticVMOptions",
            "-XX:+DebugNonSafepoints",
            "-Xbatch",
            "-XX:+UseParallelGC",
            "-XX:InlineSmallCode=100000",
            Loops.class.getName(),
            "--threads=1",
            "--profile=sample(period=2ms),dir=" + dir)
        .run()
        .outOrFail();

    List<String> stacks = flameGraph();
    List<String> bodies =
        Stream.of("first;", "second;", "third;", "fourth;")
            .map(
                template ->
                    stacks.stream()
                        .filter(line -> line.startsWith(template))
                        .max(Comparator.comparingLong(line -> samples(List.of(line), "", "")))
                        .orElseThrow()
                        .split("[; ]")[1])
            .toList();
    assertThat(bodies)
        .doesNotHaveDuplicates()
        .allMatch(body -> body.startsWith(Loops.class.getName() + ".lambda"));
  }

  @Test
  void everyKindOfBodyGetsItsKeyAndKeepsItsException() {
    Set<Object> keys = ConcurrentHashMap.newKeySet();
    Executor later = CompletableFuture.delayedExecutor(20, TimeUnit.MILLISECONDS);
    IOException thrown = new IOException("no such tile");
    World.inProcess(
        1,
        new String[] {"--profile=sample,dir=" + dir},
        world -> {
          Graph g = world.graph("g");
          var named = g.template("named", String.class);
          var namedLater = g.template("namedLater", String.class);
          var numbered = g.longTemplate("numbered");
          var numberedLater = g.longTemplate("numberedLater");
          var fails = g.longTemplate("fails");
          named.body((k, t) -> keys.add(k));
          namedLater.asyncBody((k, t) -> CompletableFuture.runAsync(() -> keys.add(k), later));
          numbered.body((k, t) -> keys.add(k));
          numberedLater.asyncBody((k, t) -> CompletableFuture.runAsync(() -> keys.add(k), later));
          fails.body(
              (k, t) -> {
                throw thrown;
              });
          try (Run run = g.start()) {
            run.invoke(named, "a");
            run.invoke(namedLater, "b");
            run.invoke(numbered, 1);
            run.invoke(numberedLater, 2);
            run.fence();
            assertThat(keys).containsOnly("a", "b", 1L, 2L);
            // The task may fail before its seed returns, which then throws in the fence's place.
            assertThatThrownBy(
                    () -> {
                      run.invoke(fails, 0);
                      run.fence();
                    })
                .cause()
                .isSameAs(thrown);
          }
        });
  }

  @Test
  void eachSampleIsTiedToItsTask() throws IOException {
    Command.java(
            Launching.QUICK_JVM, PROGRAM, "--threads=2", "--profile=sample(period=2ms),dir=" + dir)
        .run()
        .outOrFail();
    JsonNode report = ProfiledJobs.json("report", dir);
    JsonNode hottest = template(report, "parse").at("/methods/0");
    assertThat(hottest.get("method").asText()).isEqualTo(PROGRAM + ".validate");
    assertThat(hottest.at("/calls/0").asText()).isEqualTo("java.lang.String.matches");
    assertThat(template(report, "ha;sh").at("/methods/0/method").asText())
        .isEqualTo(PROGRAM + ".mix");
    assertThat(template(report, "post").get("locks"))
        .anyMatch(
            lock ->
                lock.get("lock").asText().equals("java.lang.StringBuilder")
                    && lock.get("method").asText().equals(PROGRAM + ".post"));
    assertThat(InProcess.tasklight("report", dir).outOrFail())
        .contains("Hot methods", "Contended locks");
    assertThat(ProfiledJobs.json("check", dir).get("ok").asBoolean()).isTrue();

    List<String> stacks = flameGraph();
    long ofParse = samples(stacks, "parse;" + PROGRAM, ".validate");
    assertThat(ofParse).isEqualTo(hottest.get("samples").asLong());
    long all = samples(stacks, "", ".validate");
    assertThat(all - ofParse).as("tied to another task, or to none").isLessThanOrEqualTo(all / 20);
  }

  @Test
  void aProgramWithoutAWorldIsSampledUntilItExits() throws IOException {
    Command.java(Launching.QUICK_JVM, "-Dtasklight.profile=sample,dir=" + dir, PROGRAM)
        .run()
        .outOrFail();
    assertThat(samples(flameGraph(), "[main];", ".mix")).isPositive();
  }

  @Test
  void aJvmWithoutFlightRecorderSaysSoAndTracesOn() throws IOException {
    Command.Result job =
        Command.java(
                Launching.QUICK_JVM,
                "--limit-modules",
                "java.se,jdk.management,jdk.unsupported",
                PROGRAM,
                "--threads=1",
                "--profile=sample,dir=" + dir)
            .run();
    job.outOrFail();
    assertThat(job.err()).contains("sample needs Flight Recorder");
    JsonNode parse = template(ProfiledJobs.json("report", dir), "parse");
    assertThat(parse.get("count").asLong()).isEqualTo(TASKS);
    assertThat(parse.get("methods").isNull()).isTrue();
    assertThat(
            InProcess.tasklight("export", dir, "--format", "flamegraph", "-o", dir.resolve("f"))
                .err())
        .contains("no stack samples");
  }

  private List<String> flameGraph() throws IOException {
    Path file = dir.resolve("stacks.txt");
    InProcess.tasklight("export", dir, "--format", "flamegraph", "-o", file).outOrFail();
    return Files.readAllLines(file);
  }

  private static long samples(List<String> stacks, String root, String method) {
    return stacks.stream()
        .filter(line -> line.startsWith(root) && line.contains(method))
        .mapToLong(line -> Long.parseLong(line.substring(line.lastIndexOf(' ') + 1)))
        .sum();
  }

  private static JsonNode template(JsonNode report, String name) {
    for (JsonNode template : report.get("templates")) {
      if (template.get("name").asText().equals(name)) {
        return template;
      }
    }
    throw new AssertionError("no template " + name);
  }
}
