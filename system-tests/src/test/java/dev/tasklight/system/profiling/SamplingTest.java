package dev.tasklight.system.profiling;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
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
import java.util.List;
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
