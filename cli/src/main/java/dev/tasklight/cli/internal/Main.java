package dev.tasklight.cli.internal;

import dev.tasklight.analysis.AnalysisException;
import dev.tasklight.analysis.ExportFormat;
import dev.tasklight.cli.internal.analyse.CheckCommand;
import dev.tasklight.cli.internal.analyse.DiffCommand;
import dev.tasklight.cli.internal.analyse.ExportCommand;
import dev.tasklight.cli.internal.analyse.MergeCommand;
import dev.tasklight.cli.internal.analyse.ReportCommand;
import dev.tasklight.cli.internal.analyse.ScalingCommand;
import dev.tasklight.cli.internal.analyse.ViewCommand;
import dev.tasklight.cli.internal.analyse.WhatIfCommand;
import dev.tasklight.cli.internal.command.CommandException;
import dev.tasklight.cli.internal.command.StandardOutput;
import dev.tasklight.cli.internal.live.CountersCommand;
import dev.tasklight.cli.internal.live.CtlCommand;
import dev.tasklight.cli.internal.live.CtlCommand.Action;
import dev.tasklight.cli.internal.live.TopCommand;
import dev.tasklight.cli.internal.run.ClasspathCommand;
import dev.tasklight.cli.internal.run.DoctorCommand;
import dev.tasklight.cli.internal.run.ExampleCommand;
import dev.tasklight.cli.internal.run.RunCommand;
import dev.tasklight.trace.internal.support.Spelling;
import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.TypeConversionException;
import picocli.CommandLine.UnmatchedArgumentException;

/** The entry point: finds the subcommand, and turns its errors into a message and an exit code. */
@Command(
    name = "tasklight",
    description = "Runs task graphs across ranks, and explains where their time went.",
    synopsisSubcommandLabel = "COMMAND",
    versionProvider = Main.Version.class)
public final class Main {
  /** What users of mpirun and srun type from habit. */
  private static final String LAUNCHERS_OPTION =
      "(-[HNx]|--?(hosts?|hostfile|machinefile|bind-to|map-by|mca|oversubscribe|mpi|nodes))(=.*)?";

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      scope = ScopeType.INHERIT,
      description = "Print this help.")
  boolean help;

  @Option(names = "--version", versionHelp = true, description = "Print the version.")
  boolean version;

  private Main() {}

  /** Every subcommand, in the order of the help. */
  static List<Class<?>> subcommands() {
    return List.of(
        // Running
        DemoCommand.class,
        RunCommand.class,
        ExampleCommand.class,
        ClasspathCommand.class,
        DoctorCommand.class,
        // Analysing
        MergeCommand.class,
        CheckCommand.class,
        ReportCommand.class,
        WhatIfCommand.class,
        DiffCommand.class,
        ScalingCommand.class,
        // Exporting
        ExportCommand.class,
        ViewCommand.class,
        // Watching and steering
        CtlCommand.class,
        TopCommand.class,
        CountersCommand.class);
  }

  public static void main(String[] args) {
    Locale.setDefault(Locale.ROOT);
    PrintWriter out = new PrintWriter(System.out, true, StandardCharsets.UTF_8);
    PrintWriter err = new PrintWriter(System.err, true, StandardCharsets.UTF_8);
    int exitCode = execute(out, err, args);
    if (out.checkError() && !StandardOutput.isPipe()) {
      err.println("tasklight: could not write all of the output; is the disk full?");
      exitCode = CommandException.USAGE;
    }
    System.exit(exitCode);
  }

  /** Runs one command line and returns its exit code. Commands print through picocli's writers. */
  public static int execute(PrintWriter out, PrintWriter err, String... args) {
    if (args.length > 0 && args[0].equals("help")) {
      return args.length == 1 ? execute(out, err, "--help") : execute(out, err, args[1], "--help");
    }
    CommandLine line = new CommandLine(new Main());
    wantedFor(args.length == 0 ? "" : args[0]).forEach(line::addSubcommand);
    line.setOut(out)
        .setErr(err)
        .setExpandAtFiles(false)
        .registerConverter(
            ExportFormat.class, word -> choose("format", word, ExportFormat.values()))
        .registerConverter(Action.class, word -> choose("action", word, Action.values()))
        .setParameterExceptionHandler((error, words) -> explainUsage(error))
        .setExecutionExceptionHandler((error, command, parsed) -> explainFailure(error, err));
    try {
      if (args.length == 0) {
        line.usage(err);
        return CommandException.USAGE;
      }
      return line.execute(args);
    } finally {
      out.flush();
      err.flush();
    }
  }

  /** Picocli inspects each subcommand by reflection, so start-up is quicker with only one. */
  private static List<Class<?>> wantedFor(String word) {
    List<Class<?>> named = new ArrayList<>(subcommands());
    named.removeIf(command -> !command.getAnnotation(Command.class).name().equals(word));
    return named.isEmpty() ? subcommands() : named;
  }

  /** Reads one of an enum's constants. A mistake is answered in the lower case of the help. */
  private static <E extends Enum<E>> E choose(String what, String word, E[] constants) {
    List<String> names =
        Stream.of(constants).map(each -> each.name().toLowerCase(Locale.ROOT)).toList();
    int chosen = names.indexOf(word.toLowerCase(Locale.ROOT));
    if (chosen < 0) {
      throw new TypeConversionException(Spelling.unknown(what, word, names));
    }
    return constants[chosen];
  }

  private static int explainUsage(ParameterException error) {
    CommandLine command = error.getCommandLine();
    String cause = error.getMessage();
    String remedy = "See '" + command.getCommandSpec().qualifiedName() + " --help'.";
    if (error instanceof UnmatchedArgumentException unmatched) {
      if (command.getParent() == null && !unmatched.isUnknownOption()) {
        cause = "unknown command '" + unmatched.getUnmatched().get(0) + "'";
      }
      String word = unmatched.getUnmatched().get(0);
      if (command.getCommand() instanceof RunCommand && word.matches("-[DX].+")) {
        remedy = "To give it to each rank's JVM, put --jvm-opt before it.";
      } else if (command.getCommand() instanceof RunCommand && word.matches(LAUNCHERS_OPTION)) {
        remedy =
            "To give it to the launcher, put --launcher-opt before it, and before each word of its value.";
      } else if (!unmatched.getSuggestions().isEmpty()) {
        remedy = "Did you mean " + unmatched.getSuggestions().get(0) + "? " + remedy;
      }
    }
    command.getErr().println("tasklight: " + cause);
    command.getErr().println(remedy);
    return CommandException.USAGE;
  }

  private static int explainFailure(Exception error, PrintWriter err) {
    if (error instanceof CommandException || error instanceof AnalysisException) {
      err.println("tasklight: " + error.getMessage());
      return error instanceof CommandException own ? own.exitCode() : CommandException.USAGE;
    }
    error.printStackTrace(err);
    return CommandException.FAILED;
  }

  /** Reads the version from the jar's manifest. */
  static final class Version implements CommandLine.IVersionProvider {
    @Override
    public String[] getVersion() {
      String version = Main.class.getPackage().getImplementationVersion();
      return new String[] {"tasklight " + (version == null ? "(not packaged)" : version)};
    }
  }
}
