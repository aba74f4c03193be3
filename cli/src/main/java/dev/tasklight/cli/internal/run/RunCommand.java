package dev.tasklight.cli.internal.run;

import dev.tasklight.cli.internal.command.CommandException;
import dev.tasklight.cli.internal.command.Subcommand;
import dev.tasklight.comm.internal.launch.Transports;
import dev.tasklight.comm.internal.transport.TransportException;
import dev.tasklight.profile.internal.control.ProfileRequest;
import dev.tasklight.workloads.Workloads;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "run",
    description = "Start a job, with launcher and JVM settings that suit it.",
    customSynopsis = {
      "tasklight run -np N [OPTIONS] --example NAME [ARGS]",
      "       tasklight run -np N [OPTIONS] -cp PATH CLASS [ARGS]",
      "       tasklight run -np N [OPTIONS] -jar JAR [ARGS]"
    },
    footer =
        "Everything after NAME, CLASS or JAR goes to the program. A source file may stand for CLASS, and needs no -cp.",
    sortOptions = false)
public final class RunCommand extends Subcommand {
  private static final String NAME_ONE_PROGRAM =
      "name one program: --example NAME, -cp PATH CLASS or -jar JAR";

  @Option(
      names = {"-np", "-n"},
      paramLabel = "N",
      description = "The number of ranks.")
  @Nullable Integer ranks;

  @Option(
      names = "--launcher",
      paramLabel = "NAME",
      description =
          "mpirun, prterun, srun, mpjrun or local, or a variant or path such as mpirun.mpich."
              + " By default srun inside a Slurm job, else mpirun if there is one, else local.")
  @Nullable String launcher;

  @Option(
      names = "--profile",
      arity = "0..1",
      paramLabel = "CONFIG",
      preprocessor = RawArguments.BareProfile.class,
      description = "Record a trace, or what CONFIG says; try --profile=help.")
  @Nullable String profile;

  @Option(
      names = "--threads",
      paramLabel = "N",
      description = "Workers in each rank. By default its fair share of the cores.")
  @Nullable Integer threads;

  @Option(
      names = "--transport",
      paramLabel = "NAME",
      description = "mpi, tcp or mpj. By default the launcher's.")
  @Nullable String transport;

  @Option(
      names = "--jvm-opt",
      paramLabel = "WORD",
      parameterConsumer = RawArguments.AnyWord.class,
      description = "One more word for each rank's JVM. May be repeated.")
  List<String> jvmOptions = new ArrayList<>();

  @Option(
      names = "--launcher-opt",
      paramLabel = "WORD",
      parameterConsumer = RawArguments.AnyWord.class,
      description = "One more word for the launcher. May be repeated.")
  List<String> launcherOptions = new ArrayList<>();

  @Option(
      names = "--dry-run",
      description = "Print the commands, quoted for a shell, and start nothing.")
  boolean dryRun;

  @Option(
      names = "--example",
      paramLabel = "NAME",
      parameterConsumer = RawArguments.AllTheRest.class,
      description = "Run a bundled program.")
  List<String> example = new ArrayList<>();

  @Option(
      names = {"-cp", "-classpath", "--class-path"},
      paramLabel = "PATH",
      description = "Run CLASS from this class path, to which Tasklight is added.")
  @Nullable String classPath;

  @Option(
      names = "-jar",
      paramLabel = "JAR",
      parameterConsumer = RawArguments.AllTheRest.class,
      description = "Run the jar's Main-Class.")
  List<String> jar = new ArrayList<>();

  @Parameters(hidden = true, parameterConsumer = RawArguments.AllTheRest.class)
  List<String> classAndArgs = new ArrayList<>();

  @Override
  public Integer call() throws InterruptedException {
    try {
      ProfileRequest config = ProfileRequest.parse(profile == null ? "off" : profile);
      Optional<String> help = config.help();
      if (help.isPresent()) {
        out().println(help.get());
        return 0;
      }
      Job job = new Job(checkedRanks(), program(), jvmWords(), launcherOptions, System.getenv());
      Starter starter = Starter.named(launcher, job.env());
      if (dryRun) {
        Path scratch =
            Path.of(
                System.getProperty("java.io.tmpdir"),
                "tasklight-job" + ProcessHandle.current().pid());
        starter.plan(job, scratch).forEach(step -> out().println(step.toShell()));
        return 0;
      }
      Supervisor.Outcome outcome = Supervisor.run(starter, job);
      if (!outcome.cause().isEmpty()) {
        String message = "the job failed: " + outcome.cause();
        throw outcome.wasUsage()
            ? CommandException.usage(message)
            : CommandException.failed(message + whereToLook(config));
      }
      return 0;
    } catch (IllegalArgumentException | TransportException e) {
      throw CommandException.usage(String.valueOf(e.getMessage()));
    } catch (IOException e) {
      throw CommandException.failed("cannot start the job: " + e);
    }
  }

  /** A job that dies cannot say where its trace is. */
  private static String whereToLook(ProfileRequest config) {
    String dir = config.traceDirectory().orElse(null);
    if (dir == null) {
      return "";
    }
    String directory = dir.isEmpty() ? "the newest tasklight-* directory" : dir.replace("%j", "*");
    return "\nIf it got to work, what it recorded is in "
        + directory
        + ", for 'tasklight report' to read.";
  }

  private int checkedRanks() {
    if (ranks == null) {
      throw new IllegalArgumentException(
          "say how many ranks to start with -np N, before the program");
    }
    return positive("-np", ranks);
  }

  private Program program() {
    if (!classAndArgs.isEmpty()) {
      return namedClass(classAndArgs.get(0));
    }
    if (classPath == null && !jar.isEmpty()) {
      return Program.ofJar(jar.get(0), afterFirst(jar));
    }
    if (classPath == null && !example.isEmpty()) {
      ExampleCommand.checkName(example.get(0));
      return Program.example(example);
    }
    throw new IllegalArgumentException(NAME_ONE_PROGRAM);
  }

  private Program namedClass(String word) {
    try {
      if (classPath == null && !word.endsWith(".java")) {
        throw new IllegalArgumentException(withoutItsOption(word));
      }
      return Program.ofClass(classPath == null ? "." : classPath, word, afterFirst(classAndArgs));
    } catch (IllegalArgumentException e) {
      if ("trace".equals(profile) && isProfileString(word)) {
        throw new IllegalArgumentException(
            "'"
                + word
                + "' was taken for the program; join a profile string to its option, as --profile=CONFIG",
            e);
      }
      throw e;
    }
  }

  private static String withoutItsOption(String word) {
    if (Workloads.names().contains(word)) {
      return "put --example before " + word;
    }
    if (word.endsWith(".jar")) {
      return "put -jar before " + word;
    }
    return NAME_ONE_PROGRAM + "; if " + word + " is yours, put -cp PATH before it";
  }

  /** No class has such punctuation, so a word with it counts even if it has a mistake. */
  private static boolean isProfileString(String word) {
    try {
      ProfileRequest.parse(word);
      return true;
    } catch (IllegalArgumentException e) {
      return word.matches(".*[(=,].*");
    }
  }

  /** The options of World.init go as properties, which leaves the program's arguments alone. */
  private List<String> jvmWords() {
    List<String> words = new ArrayList<>(jvmOptions);
    if (profile != null) {
      words.add("-Dtasklight.profile=" + (profile.isEmpty() ? "trace" : profile));
    }
    if (threads != null) {
      words.add("-Dtasklight.threads=" + positive("--threads", threads));
    }
    if (transport != null) {
      Transports.checkName(transport);
      words.add("-Dtasklight.transport=" + transport);
    }
    return words;
  }

  private static int positive(String option, int value) {
    if (value < 1) {
      throw new IllegalArgumentException(option + " must be at least 1, not " + value);
    }
    return value;
  }

  private static List<String> afterFirst(List<String> words) {
    return words.subList(1, words.size());
  }
}
