package dev.tasklight.benchmarks.workloads;

import com.sun.management.OperatingSystemMXBean;
import dev.tasklight.Codecs;
import dev.tasklight.World;
import dev.tasklight.workloads.internal.cholesky.Cholesky;
import dev.tasklight.workloads.internal.harness.Options;
import dev.tasklight.workloads.internal.harness.Program;
import dev.tasklight.workloads.internal.harness.Results;
import dev.tasklight.workloads.internal.jacobi.Jacobi;
import dev.tasklight.workloads.internal.programs.Chain;
import dev.tasklight.workloads.internal.programs.Wavefront;
import dev.tasklight.workloads.internal.taskbench.TaskBench;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.lang.management.ManagementFactory;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;

/**
 * A timed JVM, which runs a job for each line of its input and so stays warm from round to round.
 * Given no arguments, it makes a World for each job. Given some, it is one rank of one World, since
 * a process can start MPI only once.
 */
public final class Contestant {
  /** Ends the figures of one job. */
  public static final String DONE = "done";

  /** How much to run of every other graph before anything is timed: 1, or less for a smoke test. */
  public static final String WARM_UP_PROPERTY = "benchmarks.warmUp";

  private static final Map<String, Function<Options, Program>> WORKLOADS =
      Map.ofEntries(
          Map.entry("chain", Chain::new),
          Map.entry("wavefront", Wavefront::new),
          Map.entry("cholesky", Cholesky::new),
          Map.entry("taskbench", TaskBench::new),
          Map.entry("jacobi", Jacobi::new),
          Map.entry("tree", Tree::new),
          Map.entry("join", WaitingJoin::new),
          Map.entry("flood", Flood::new),
          Map.entry("sweep", StencilSweep::new),
          Map.entry("on-and-off", OnAndOff::new),
          Map.entry("extra-time", ExtraTime::new),
          Map.entry("wavefront-jfr", FlightRecordedWavefront::new));

  private static final double WARM_UP =
      Double.parseDouble(System.getProperty(WARM_UP_PROPERTY, "1"));

  private final BufferedReader requests =
      new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
  private boolean warm;

  private Contestant() {}

  public static void main(String[] args) throws IOException {
    Contestant contestant = new Contestant();
    if (args.length == 0) {
      for (String job = contestant.nextJob(); !job.isEmpty(); job = contestant.nextJob()) {
        try (World world = World.init(job.split("\t", -1))) {
          contestant.runJob(world, world.args());
        }
        System.out.println(DONE);
      }
      return;
    }
    try (World world = World.init(args)) {
      for (String job = contestant.nextJob(world);
          !job.isEmpty();
          job = contestant.nextJob(world)) {
        contestant.runJob(world, job.split("\t", -1));
        if (world.rank() == 0) {
          System.out.println(DONE);
        }
      }
    }
  }

  private String nextJob() throws IOException {
    return Objects.requireNonNullElse(requests.readLine(), "");
  }

  private String nextJob(World world) throws IOException {
    return world.broadcast(world.rank() == 0 ? nextJob() : "", Codecs.STRING, 0);
  }

  private void runJob(World world, String[] words) {
    if (!warm) {
      runOtherTemplates(world);
      warm = true;
    }
    awaitCompiler();
    var compiler = ManagementFactory.getCompilationMXBean();
    long beforeMs = compiler.getTotalCompilationTime();
    Results results = run(world, words);
    awaitCompiler(); // Or it would go on during the next side's turn.
    long compiledMs = compiler.getTotalCompilationTime() - beforeMs;
    results.put("compiled_ms", world.allReduce(compiledMs, Codecs.LONG, Math::max));
    if (world.rank() == 0) {
      results.values().forEach((name, value) -> System.out.println(name + ": " + value));
    }
  }

  /**
   * A JVM that has seen one template inlines its body into the scheduler, which no real program
   * enjoys. So every kind of key, input and priority passes through the runtime first.
   */
  static void runOtherTemplates(World world) {
    int side = 1 + (int) (150 * Math.sqrt(WARM_UP));
    for (String job :
        List.of(
            "cholesky --tile 4 --n " + side,
            "jacobi --tile 4 --tolerance 1e-3 --n " + (1 + side / 4),
            "taskbench --width 64 --steps " + 2 * side,
            "tree --n " + side * side,
            "join --n " + side * side,
            "chain --bytes 16 --n " + 20 * side,
            "wavefront --n " + side)) {
      run(world, job.split(" ", -1));
    }
  }

  /** Where the workers fill every core, the JIT lags far behind unless they pause for it. */
  private static void awaitCompiler() {
    var process = (OperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean();
    long pauseNs = (long) (100e6 * WARM_UP);
    long usedNs = pauseNs;
    for (int i = 0; i < 50 && usedNs > pauseNs / 4; i++) {
      long beforeNs = process.getProcessCpuTime();
      LockSupport.parkNanos(pauseNs);
      usedNs = process.getProcessCpuTime() - beforeNs;
    }
  }

  static Results run(World world, String... words) {
    Options options = new Options(Arrays.copyOfRange(words, 1, words.length));
    Program program = Objects.requireNonNull(WORKLOADS.get(words[0]), words[0]).apply(options);
    options.rejectTheRest();
    program.load(world);
    Results results = program.run(world);
    if (!results.faults().isEmpty()) {
      throw new IllegalStateException(words[0] + " went wrong: " + results.faults());
    }
    return results;
  }
}
