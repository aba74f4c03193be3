package dev.tasklight.workloads.internal.harness;

import dev.tasklight.Codec;
import dev.tasklight.Codecs;
import dev.tasklight.TaskFailedException;
import dev.tasklight.World;
import java.io.PrintStream;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Takes one rank through a program, so that the whole job prints each result or error once. */
public final class Harness {
  public static final int FAILED = 1;
  public static final int BAD_USAGE = 2;

  private record Refusal(int rank, String message) {}

  private static final Codec<List<Refusal>> REFUSALS = Codecs.list(Codecs.record(Refusal.class));

  private final String name;
  private final World world;
  private final PrintStream out;
  private final PrintStream err;

  public Harness(String name, World world, PrintStream out, PrintStream err) {
    this.name = name;
    this.world = world;
    this.out = out;
    this.err = err;
  }

  /** Returns this rank's exit code. */
  public int run(Supplier<Program> constructor) {
    Program program;
    try {
      program = constructor.get();
      Arguments arguments = new Arguments(program);
      if (!arguments.parse(world.args())) {
        world.profiler().discardIfUnused();
        printOnce(out, "usage: tasklight example " + name + " " + arguments.synopsis());
        return 0;
      }
      program.load(world);
    } catch (BadInputException e) {
      anyRankRefuses(List.of(new Refusal(world.rank(), String.valueOf(e.getMessage()))));
      return BAD_USAGE;
    }
    if (anyRankRefuses(List.of())) {
      return BAD_USAGE;
    }
    try {
      return print(program.run(world));
    } catch (TaskFailedException e) {
      if (e.rank() == world.rank()) {
        explain(e);
      }
      return FAILED;
    }
  }

  /** Collective, since a file may be missing on one host, or wrong in one rank's part alone. */
  private boolean anyRankRefuses(List<Refusal> own) {
    List<Refusal> all =
        world.allReduce(own, REFUSALS, (a, b) -> Stream.concat(a.stream(), b.stream()).toList());
    if (all.isEmpty()) {
      return false;
    }
    world.profiler().discardIfUnused();
    Refusal first = all.get(0);
    String where = all.size() == world.ranks() ? "" : " (on rank " + first.rank() + ")";
    printOnce(err, name + ": " + first.message() + where);
    return true;
  }

  private int print(Results results) {
    printOnce(out, "ranks: " + world.ranks());
    printOnce(out, "transport: " + world.transport());
    results.values().forEach((key, value) -> printOnce(out, key + ": " + value));
    results.faults().forEach(fault -> printOnce(err, name + ": wrong result: " + fault));
    return results.faults().isEmpty() ? 0 : FAILED;
  }

  private void explain(TaskFailedException failure) {
    if (failure.getCause() instanceof UnsolvableException unsolvable) {
      err.println(name + ": " + unsolvable.getMessage());
    } else {
      failure.printStackTrace(err);
    }
  }

  private void printOnce(PrintStream stream, String line) {
    if (world.rank() == 0) {
      stream.println(line);
    }
  }
}
