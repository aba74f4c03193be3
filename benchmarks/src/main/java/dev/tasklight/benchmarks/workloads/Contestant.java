package dev.tasklight.benchmarks.workloads;

import com.sun.management.OperatingSystemMXBean;
import dev.tasklight.Codecs;
import dev.tasklight.World;
import dev.tasklight.workloads.internal.harness.Arguments;
import dev.tasklight.workloads.internal.harness.Program;
import dev.tasklight.workloads.internal.harness.Results;
import dev.tasklight.workloads.internal.programs.Catalog;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.lang.management.ManagementFactory;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.locks.LockSupport;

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
    Program program = create(words[0]);
    new Arguments(program).parse(Arrays.copyOfRange(words, 1, words.length));
    program.load(world);
    Results results = program.run(world);
    if (!results.faults().isEmpty()) {
      throw new IllegalStateException(words[0] + " went wrong: " + results.faults());
    }
    return results;
  }

  private static Program create(String name) {
    return switch (name) {
      case "tree" -> new Tree();
      case "join" -> new WaitingJoin();
      case "flow-wavefront" -> new FlowWavefront();
      case "passing" -> new Passing();
      case "flood" -> new Flood();
      case "sweep" -> new StencilSweep();
      case "on-and-off" -> new OnAndOff();
      case "extra-time" -> new ExtraTime();
      default -> Catalog.create(name);
    };
  }
}
