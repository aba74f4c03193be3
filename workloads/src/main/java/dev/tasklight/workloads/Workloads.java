package dev.tasklight.workloads;

import dev.tasklight.TasklightException;
import dev.tasklight.UsageException;
import dev.tasklight.World;
import dev.tasklight.workloads.internal.cholesky.Netlib;
import dev.tasklight.workloads.internal.harness.Harness;
import dev.tasklight.workloads.internal.programs.Catalog;
import java.io.PrintStream;
import java.util.Arrays;
import java.util.List;

/**
 * Runs the programs that come with Tasklight, which is what {@code tasklight example NAME} does.
 * Each process of a job calls {@link #run} with the same arguments and becomes one rank. Rank 0
 * prints the results.
 *
 * <pre>{@code
 * int exitCode = Workloads.run("cholesky", new String[] {"--n", "4096", "--profile"});
 * }</pre>
 */
public final class Workloads {
  private Workloads() {}

  /** The names that {@link #run} accepts. */
  public static List<String> names() {
    return Catalog.NAMES;
  }

  /** Whether {@code cholesky} finds a native BLAS here, and so runs several times faster. */
  public static boolean hasNativeBlas() {
    return Netlib.isNative();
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
    return new Harness(name, world, out, err).run(() -> Catalog.create(name));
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
