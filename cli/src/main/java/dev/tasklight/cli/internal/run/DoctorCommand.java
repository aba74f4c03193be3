package dev.tasklight.cli.internal.run;

import dev.tasklight.cli.internal.command.CommandException;
import dev.tasklight.cli.internal.command.Subcommand;
import dev.tasklight.comm.internal.launch.Installed;
import dev.tasklight.comm.internal.transport.Environment;
import dev.tasklight.comm.internal.transport.Libc;
import dev.tasklight.comm.internal.transport.TransportException;
import dev.tasklight.trace.internal.support.Units;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "doctor",
    description = "Show what is installed, and start a job to see what its ranks get.")
public final class DoctorCommand extends Subcommand {
  static final String ROW = "%-16s%s%n";
  private static final String BLAS = "libopenblas.so.0";

  @Option(
      names = {"-np", "-n"},
      paramLabel = "N",
      description = "The ranks of the job (2), or 0 to start none.")
  int ranks = 2;

  @Option(names = "--launcher", paramLabel = "NAME", description = "As for run.")
  @Nullable String launcher;

  @Option(
      names = "--launcher-opt",
      paramLabel = "WORD",
      parameterConsumer = RawArguments.AnyWord.class,
      description = "As for run.")
  List<String> launcherOptions = new ArrayList<>();

  @Override
  public Integer call() throws InterruptedException {
    Starter starter;
    try {
      if (ranks < 0) {
        throw new IllegalArgumentException("-np must be at least 0, not " + ranks);
      }
      starter = Starter.named(launcher, System.getenv());
    } catch (IllegalArgumentException e) {
      throw CommandException.usage(String.valueOf(e.getMessage()));
    }
    listInstalled(
        new Installed(Environment.of(System.getenv()), starter.tool().map(Tool::realPath)));
    if (ranks > 0) {
      tryJob(starter);
    }
    return 0;
  }

  /** Only a real job shows what the launcher, the loader and the batch system make of one. */
  private void tryJob(Starter starter) throws InterruptedException {
    String tool = starter.tool().map(found -> " under " + found.path()).orElse("");
    out().printf("%nA job of %s%s gets:%n", Units.count(ranks, "rank"), tool);
    out().flush();
    Program program = new Program(Program.ownPath(), DoctorRank.class.getName(), List.of());
    Job job =
        new Job(
            ranks, program, List.of("-Dtasklight.profile=off"), launcherOptions, System.getenv());
    try {
      String cause = Supervisor.run(starter, job).cause();
      if (!cause.isEmpty()) {
        row("failed", cause);
      }
    } catch (IllegalArgumentException | TransportException | IOException e) {
      row("failed", String.valueOf(e.getMessage()));
    }
  }

  private void listInstalled(Installed installed) {
    row("JDK", System.getProperty("java.version") + ", " + System.getProperty("java.home"));
    row("cores", String.valueOf(Runtime.getRuntime().availableProcessors()));
    check(
        "mpirun",
        "install openmpi-bin or mpich; until then, run starts local processes over tcp",
        () -> launcher("mpirun"));
    for (String other : List.of("mpirun.openmpi", "mpirun.mpich")) {
      if (Tool.find(other, System.getenv()).isPresent()) {
        row(other, launcher(other));
      }
    }
    // Not asked for its version: without a slurm.conf, srun searches the network for one.
    check(
        "srun",
        "needed only on a Slurm cluster (slurm-client)",
        () -> onPath("srun").path().toString());
    check("Open MPI", "install openmpi-bin", installed::openMpi);
    check("MPICH", "install mpich", installed::mpich);
    check("PMIx", "install libpmix2, for tcp under Open MPI or srun --mpi=pmix", installed::pmix);
    check(
        "MPJ Express",
        "needed only for the mpj transport and mpjrun",
        () -> installed.mpjHome().toString());
    check(
        "BLAS",
        "install libopenblas0-pthread; until then, cholesky runs in pure Java",
        () -> Libc.askText(BLAS, "openblas_get_config") + ", " + BLAS);
  }

  private void check(String what, String remedy, Supplier<String> probe) {
    try {
      row(what, probe.get());
    } catch (IllegalArgumentException | TransportException | LinkageError e) {
      row(
          what,
          "missing: " + (e instanceof LinkageError link ? Libc.explain(link) : e.getMessage()));
      row("", remedy);
    }
  }

  private void row(String what, String text) {
    out().printf(ROW, what, text);
  }

  private static Tool onPath(String name) {
    return Tool.find(name, System.getenv())
        .orElseThrow(() -> new IllegalArgumentException("not on the PATH"));
  }

  private static String launcher(String name) {
    Tool tool = onPath(name);
    Matcher hydra = Pattern.compile("HYDRA[^:]*:\\s+Version:\\s+(\\S+)").matcher("");
    Optional<String> version =
        tool.ask("--version")
            .map(
                text ->
                    hydra.reset(text).find()
                        ? "MPICH's Hydra " + hydra.group(1)
                        : text.lines().findFirst().orElse(""));
    return version.orElse("it gives no version") + ", " + tool.path();
  }
}
