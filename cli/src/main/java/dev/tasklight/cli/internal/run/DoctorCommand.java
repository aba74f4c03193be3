package dev.tasklight.cli.internal.run;

import dev.tasklight.cli.internal.command.Subcommand;
import dev.tasklight.comm.internal.launch.Installed;
import dev.tasklight.comm.internal.transport.Environment;
import dev.tasklight.comm.internal.transport.Libc;
import dev.tasklight.comm.internal.transport.TransportException;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine.Command;

@Command(name = "doctor", description = "Show what was found on this machine, and what to install.")
public final class DoctorCommand extends Subcommand {
  private static final String BLAS = "libopenblas.so.0";

  @Override
  public Integer call() {
    Installed installed = new Installed(Environment.of(System.getenv()));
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
    return 0;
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
    out().printf("%-16s%s%n", what, text);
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
