package dev.tasklight.benchmarks.analysis;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.tasklight.benchmarks.analysis.corpus.Corpus;
import dev.tasklight.benchmarks.analysis.corpus.Corpus.Trait;
import dev.tasklight.profile.internal.measure.ProcessMeter;
import dev.tasklight.testing.Command;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/**
 * Runs jobs and analyses through the {@code tasklight} script, as a user would, and keeps the
 * score.
 */
final class Bench {
  private static final Duration LONGEST = Duration.ofMinutes(10);
  static final Path SCRIPT = Command.checkout().resolve("tasklight").toAbsolutePath();

  private final Path directory;
  private int runs;
  private boolean allHeld = true;

  /** A finished job. */
  record Job(Path trace, String out) {}

  Bench(Path directory) {
    this.directory = directory;
  }

  Path freshDirectory() {
    return directory.resolve("run" + runs++);
  }

  Job example(List<?> wrapper, int ranks, int threads, Object... nameAndArgs) {
    return run(wrapper, ranks, threads, List.of("--example"), nameAndArgs);
  }

  /** Runs {@link Planted}, which needs nothing but the runtime, with settings split at spaces. */
  Job planted(List<?> wrapper, int ranks, String settings, String... options) {
    List<String> program = new ArrayList<>(List.of(options));
    program.addAll(List.of("-cp", ownClasses(), Planted.class.getName()));
    return run(
        wrapper, ranks, 1, program, settings.isEmpty() ? new Object[0] : settings.split(" ", -1));
  }

  /**
   * Returns the trace of a run of a program of the corpus. Unless the directory already has it,
   * this makes the run, in a heap that its backlogs fill well.
   */
  Path corpus(Corpus program, boolean faulty, int number) {
    String form = faulty ? "faulty" : "mended";
    Path trace = directory.resolve(program + "-" + form + "-" + number);
    if (Files.exists(trace.resolve("trace.tlt"))) {
      return trace;
    }
    boolean oneCore =
        program.has(Trait.ONE_CORE) || (faulty && program.has(Trait.ONE_CORE_IF_FAULTY));
    String cpu = ProcessMeter.cpus().orElse("0").split("[-,]", 2)[0];
    String samples = program.has(Trait.SAMPLED) ? ",sample(period=2ms)" : "";
    Command.of(oneCore ? new Object[] {"taskset", "-c", cpu, SCRIPT} : new Object[] {SCRIPT})
        .with("run", "--launcher", "local", "-np", program.ranks(), "--threads", program.workers())
        .with("--profile=trace(dir=" + trace + ")" + samples, "--jvm-opt=-Xmx256m")
        // Two fresh JVMs keep two cores busy with the JIT's last tier for longer than a run takes.
        .with("--jvm-opt=-XX:TieredStopAtLevel=" + (program.ranks() > 1 ? 1 : 4))
        .with("-cp", ownClasses(), Corpus.class.getName(), program, form)
        .env("TASKLIGHT_SHM", program.has(Trait.WITHOUT_SHARED_MEMORY) ? "off" : "on")
        .within(LONGEST)
        .run()
        .outOrFail();
    return trace;
  }

  private Job run(List<?> wrapper, int ranks, int threads, List<String> program, Object[] args) {
    Path trace = freshDirectory();
    Command command =
        Command.of(wrapper.toArray())
            .with(
                SCRIPT,
                "run",
                "-np",
                ranks,
                "--threads",
                threads,
                "--profile=trace(dir=" + trace + ")");
    if (!wrapper.isEmpty()) {
      command.with("--launcher", "local", "--transport", "tcp");
    }
    return new Job(
        trace, command.with(program.toArray()).with(args).within(LONGEST).run().outOrFail());
  }

  /** The words that put a command in a network of its own, whose loopback has a rate limit. */
  static List<String> limitedTo(String rate, int mtu) {
    String setUp =
        "ip link set lo up mtu "
            + mtu
            + " && tc qdisc add dev lo root tbf rate "
            + rate
            + " burst "
            + (mtu + 100)
            + " limit 16m";
    return List.of("unshare", "--net", "sh", "-c", setUp + " && exec \"$@\"", "sh");
  }

  /** The same, with a one-way latency of about 4 ms. */
  static List<String> slowLink() {
    List<String> words = new ArrayList<>(limitedTo("40mbit", 1500));
    words.addAll(
        List.of(Command.javaLine().get(0), "-cp", ownClasses(), StandingQueue.class.getName()));
    return words;
  }

  private static String ownClasses() {
    return Command.checkout().resolve("benchmarks/target/classes").toAbsolutePath().toString();
  }

  JsonNode ask(Object... words) {
    return json(Command.of(SCRIPT).with(words).with("--json"));
  }

  static JsonNode json(Command command) {
    Command.Result result = command.within(LONGEST).run();
    try {
      return new ObjectMapper()
          .readTree(result.out().isEmpty() ? result.outOrFail() : result.out());
    } catch (JsonProcessingException e) {
      throw new IllegalStateException("not JSON: " + result.out(), e);
    }
  }

  long wallNs(Job job) {
    return ask("report", job.trace()).path("wall_ns").asLong();
  }

  void judge(boolean holds, String claim, String evidence) {
    allHeld &= holds;
    System.out.printf(Locale.ROOT, "%-6s %-52s %s%n", holds ? "ok" : "MISSED", claim, evidence);
  }

  void judgeClose(String claim, double gotNs, double trueNs, double percent) {
    double error = 100 * (gotNs - trueNs) / trueNs;
    judge(
        Math.abs(error) <= percent,
        claim,
        String.format(
            Locale.ROOT,
            "%.3f s against %.3f s: %+.1f%%, within %.0f%% wanted",
            gotNs / 1e9,
            trueNs / 1e9,
            error,
            percent));
  }

  boolean allHeld() {
    return allHeld;
  }
}
