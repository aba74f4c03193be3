package dev.tasklight.comm.internal.launch;

import java.util.List;
import java.util.Map;
import java.util.Optional;

/** What the launcher told this process about its place in the job. */
public final class Launch {
  public static final String RANK_VARIABLE = "TASKLIGHT_RANK";
  public static final String RANKS_VARIABLE = "TASKLIGHT_RANKS";
  public static final String LOCAL_RANKS_VARIABLE = "TASKLIGHT_LOCAL_RANKS";

  private final Environment environment;
  private final Placement placement;
  private final List<String> args;

  private Launch(Environment environment, Placement placement, List<String> args) {
    this.environment = environment;
    this.placement = placement;
    this.args = args;
  }

  /**
   * Reads the launcher's variables and arguments.
   *
   * @throws IllegalArgumentException if they make no sense
   */
  public static Launch detect(Map<String, String> env, String[] args) {
    Environment environment = new Environment(env);
    List<String> words = List.of(args);
    return new Launch(environment, Placement.detect(environment, words), words);
  }

  public Launcher launcher() {
    return placement.launcher();
  }

  public int rank() {
    return placement.rank();
  }

  public int ranks() {
    return placement.ranks();
  }

  /** The ranks on this host, this one included. */
  public int localRanks() {
    return placement.localRanks();
  }

  public boolean isOnOneHost() {
    return localRanks() == ranks();
  }

  /** The batch system's or else the launcher's name for the job; empty if there is none. */
  public String jobId() {
    return environment
        .variable("SLURM_JOB_ID")
        .or(() -> environment.variable("PBS_JOBID"))
        .or(() -> environment.variable("LSB_JOBID"))
        .or(() -> environment.variable("TASKLIGHT_JOB_ID"))
        .or(() -> environment.variable("PMIX_NAMESPACE"))
        .orElse("");
  }

  /** The program's own arguments. */
  public String[] args() {
    return args.subList(placement.launcherWords(), args.size()).toArray(String[]::new);
  }

  /** The arguments that the launcher put before the program's own. */
  public String[] launcherArgs() {
    return args.subList(0, placement.launcherWords()).toArray(String[]::new);
  }

  public Environment environment() {
    return environment;
  }

  /** How many workers this rank can run without crowding the others on its host. */
  public int fairThreads() {
    return CoreShare.ofThisProcess(environment).fairThreads(localRanks());
  }

  /** What rank 0 should print if the launcher bound it to fewer cores than it has workers. */
  public Optional<String> bindingWarning(int workers) {
    return rank() == 0 ? CoreShare.ofThisProcess(environment).warning(workers) : Optional.empty();
  }
}
