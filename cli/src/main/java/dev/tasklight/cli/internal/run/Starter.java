package dev.tasklight.cli.internal.run;

import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One way to start a job's ranks. */
interface Starter {
  /**
   * Chooses by name, or with none: srun inside a Slurm job, else mpirun, else local processes.
   *
   * @throws IllegalArgumentException if the name is unknown, or that launcher is not installed
   */
  static Starter named(@Nullable String name, Map<String, String> env) {
    if (name == null) {
      boolean inSlurm = env.containsKey("SLURM_JOB_ID") && Tool.find("srun", env).isPresent();
      return named(
          inSlurm ? "srun" : Tool.find("mpirun", env).isPresent() ? "mpirun" : "local", env);
    }
    String kind = new File(name).getName();
    if (kind.startsWith("mpirun") || kind.startsWith("mpiexec") || kind.equals("prterun")) {
      return new MpirunStarter(Tool.require(name, env));
    }
    return switch (kind) {
      case "srun" -> new SrunStarter(Tool.require(name, env));
      case "mpjrun" -> new MpjrunStarter();
      case "local" -> new LocalStarter();
      default ->
          throw new IllegalArgumentException(
              "unknown launcher '" + name + "'; choose mpirun, srun, mpjrun or local");
    };
  }

  /** The processes that make up the job. They may refer to a private directory. */
  List<ProcessSpec> plan(Job job, Path scratch);

  /** The launcher's program, if it is an outside one. */
  default Optional<Tool> tool() {
    return Optional.empty();
  }

  /** Puts into that directory what the plan counts on. */
  default void prepare(Job job, Path scratch) throws IOException {}

  /** The exit code of the job, for a launcher whose own cannot be trusted. */
  default int exitCode(int launchers, Path scratch) throws IOException {
    return launchers;
  }
}
