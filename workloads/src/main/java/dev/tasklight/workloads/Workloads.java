package dev.tasklight.workloads;

import dev.tasklight.TasklightException;
import dev.tasklight.UsageException;
import dev.tasklight.World;
import dev.tasklight.workloads.internal.cholesky.Cholesky;
import dev.tasklight.workloads.internal.harness.BadInputException;
import dev.tasklight.workloads.internal.harness.Harness;
import dev.tasklight.workloads.internal.harness.Options;
import dev.tasklight.workloads.internal.harness.Program;
import dev.tasklight.workloads.internal.jacobi.Jacobi;
import dev.tasklight.workloads.internal.programs.Chain;
import dev.tasklight.workloads.internal.programs.Quadrature;
import dev.tasklight.workloads.internal.programs.StreamKernels;
import dev.tasklight.workloads.internal.programs.Wavefront;
import dev.tasklight.workloads.internal.taskbench.TaskBench;
import dev.tasklight.workloads.internal.workflow.WorkflowReplay;
import java.io.PrintStream;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** The bundled programs. Each process of a job calls {@link #run} with the same arguments. */
public final class Workloads {
  private static final Map<String, Function<Options, Program>> PROGRAMS = new LinkedHashMap<>();

  static {
    PROGRAMS.put("cholesky", Cholesky::new);
    PROGRAMS.put("workflow", WorkflowReplay::new);
    PROGRAMS.put("wavefront", Wavefront::new);
    PROGRAMS.put("chain", Chain::new);
    PROGRAMS.put("taskbench", TaskBench::new);
    PROGRAMS.put("jacobi", Jacobi::new);
    PROGRAMS.put("quadrature", Quadrature::new);
    PROGRAMS.put("stream", StreamKernels::new);
  }

  private Workloads() {}

  public static List<String> names() {
    return List.copyOf(PROGRAMS.keySet());
  }

  /**
   * Runs one rank of a program, and prints its results or its error.
   *
   * @return 0; 1 for a failure or a wrong result; 2 for bad usage or unreadable input
   */
  public static int run(String name, String[] args) {
    System.getProperties().putIfAbsent("tasklight.program", name); // Names the trace.
    try (World world = World.init(args)) {
      return run(name, world, System.out, System.err);
    } catch (UsageException e) {
      if (e.rank() <= 0) {
        System.err.println(name + ": " + e.getMessage());
      }
      return Harness.BAD_USAGE;
    } catch (TasklightException e) {
      System.err.println(name + ": " + e.getMessage());
      return Harness.FAILED;
    }
  }

  /** The same in a world that the caller made. */
  public static int run(String name, World world, PrintStream out, PrintStream err) {
    return new Harness(name, world, out, err).run(program(name));
  }

  private static Function<Options, Program> program(String name) {
    return PROGRAMS.getOrDefault(name, Workloads::unknown);
  }

  private static Program unknown(Options options) {
    throw new BadInputException("no such example; choose from " + String.join(", ", names()));
  }

  /** Takes a program's name, then its arguments. */
  public static void main(String[] args) {
    if (args.length == 0) {
      System.err.println("name an example: " + String.join(", ", names()));
      System.exit(Harness.BAD_USAGE);
    }
    System.exit(run(args[0], Arrays.copyOfRange(args, 1, args.length)));
  }
}
