package dev.tasklight.cli.internal.run;

import dev.tasklight.cli.internal.command.CommandException;
import dev.tasklight.cli.internal.command.Subcommand;
import dev.tasklight.workloads.Workloads;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/**
 * The tasklight script goes straight to {@link Workloads} when a name is given, which is quicker.
 */
@Command(
    name = "example",
    description = "Be one rank of a bundled program, alone or under a launcher.",
    customSynopsis =
        "tasklight example NAME [--profile[=CONFIG]] [--threads N] [--transport NAME] [ARGS]",
    footer = "Such as: mpirun -np 2 ./tasklight example cholesky --profile")
public final class ExampleCommand extends Subcommand {
  @Parameters(
      paramLabel = "NAME",
      parameterConsumer = RawArguments.AllTheRest.class,
      completionCandidates = Names.class,
      description = "One of ${COMPLETION-CANDIDATES}.")
  List<String> words = new ArrayList<>();

  @Override
  public Integer call() {
    checkName(words.isEmpty() ? "" : words.get(0));
    return Workloads.run(words.get(0), words.stream().skip(1).toArray(String[]::new));
  }

  static void checkName(String name) {
    if (!Workloads.names().contains(name)) {
      String cause = name.isEmpty() ? "name an example" : "unknown example '" + name + "'";
      throw CommandException.usage(cause + "; choose from " + String.join(", ", Workloads.names()));
    }
  }

  static final class Names implements Iterable<String> {
    @Override
    public Iterator<String> iterator() {
      return Workloads.names().iterator();
    }
  }
}
