package dev.tasklight.cli.internal.run;

import dev.tasklight.cli.internal.command.Subcommand;
import picocli.CommandLine.Command;

@Command(
    name = "classpath",
    description = "Print the class path to compile and run a program with.")
public final class ClasspathCommand extends Subcommand {

  @Override
  public Integer call() {
    out().println(Program.runtimePath());
    return 0;
  }
}
