package dev.tasklight.comm.internal.launch;

import dev.tasklight.comm.internal.transport.Bootstrap;
import dev.tasklight.comm.internal.transport.Environment;
import dev.tasklight.comm.internal.transport.Exchange;
import dev.tasklight.comm.internal.transport.Libc;
import dev.tasklight.trace.internal.support.ProcessEntry;
import dev.tasklight.trace.internal.support.ProfileVariable;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** What the launcher told this process about its place in the job. */
public final class Launch implements Bootstrap {
  public static final String RANK_VARIABLE = "TASKLIGHT_RANK";
  public static final String RANKS_VARIABLE = "TASKLIGHT_RANKS";
  public static final String LOCAL_RANKS_VARIABLE = "TASKLIGHT_LOCAL_RANKS";
  private static final int DEFAULT_START_TIMEOUT_S = 120;

  private final Environment environment;
  private final Placement placement;
  private final List<String> args;
  private String pmiJobName = "";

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
    Environment environment = Environment.of(env);
    List<String> words = List.of(args);
    return new Launch(environment, Placement.detect(environment, words), words);
  }

  /**
   * Finds this process's place, and takes it. A process that a rank has started inherits the
   * launcher's variables but not the place, so it is a job of its own.
   *
   * @throws IllegalArgumentException if the variables make no sense, or another process has the
   *     place
   */
  public static Launch ofThisProcess(String[] args) {
    Ancestry ancestry = new Ancestry();
    Launch launch = detect(ancestry.withoutInherited(ProfileVariable.ownEnvironment()), args);
    Optional<ProcessEntry> holder =
        launch.isJoinedByVariables() ? ancestry.holderOfPlace() : Optional.empty();
    if (holder.isPresent()) {
      throw new IllegalArgumentException(
          ("process " + holder.get().pid() + " is already rank " + launch.rank() + " of this job;")
              + " to run alone, a process that a rank starts must stay its descendant, or start"
              + " without the launcher's variables");
    }
    ProcessEntry.markThisProcess();
    return launch;
  }

  /** Whether the variables alone say which other processes this one is to join. */
  private boolean isJoinedByVariables() {
    return ranks() > 1
        && launcher() != Launcher.MPJRUN
        && System.getProperty("tasklight.rendezvous") == null;
  }

  Launcher launcher() {
    return placement.launcher();
  }

  @Override
  public int rank() {
    return placement.rank();
  }

  @Override
  public int ranks() {
    return placement.ranks();
  }

  @Override
  public int localRanks() {
    return placement.localRanks();
  }

  @Override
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
        .orElse(pmiJobName);
  }

  /** The program's own arguments. */
  public String[] args() {
    return args.subList(placement.launcherWords(), args.size()).toArray(String[]::new);
  }

  @Override
  public String[] launcherArgs() {
    return args.subList(0, placement.launcherWords()).toArray(String[]::new);
  }

  @Override
  public Environment environment() {
    return environment;
  }

  /** Whether the launcher serves PMIx, as Open MPI needs. */
  boolean servesPmix() {
    return launcher() == Launcher.OPEN_MPI
        || (launcher() == Launcher.SRUN && environment.has("PMIX_RANK"));
  }

  /** Whether the libpmix that can be loaded is of the version that the launcher runs. */
  boolean hasLaunchersPmix() {
    try {
      return environment
          .variable("PMIX_VERSION")
          .filter(PmixExchange.version(environment.pmixLibrary())::contains)
          .isPresent();
    } catch (LinkageError none) {
      return false;
    }
  }

  /** Whether the launcher serves PMI-1, as MPICH needs. */
  boolean servesPmi1() {
    return switch (launcher()) {
      case HYDRA, OTHER_PMI -> true;
      case SRUN -> environment.has("PMI_FD");
      case NONE, LOCAL, OPEN_MPI, MPJRUN -> false;
    };
  }

  @Override
  public Duration startTimeout() {
    return Duration.ofSeconds(environment.numericSetting("start.timeout", DEFAULT_START_TIMEOUT_S));
  }

  @Override
  public Exchange openExchange() throws IOException {
    Optional<String> directory = environment.setting("rendezvous");
    if (directory.isPresent()) {
      return new FileExchange(Path.of(directory.get()), rank(), ranks(), startTimeout());
    }
    try {
      if (servesPmix()) {
        return new PmixExchange(environment.pmixLibrary(), ranks());
      }
      if (servesPmi1() && environment.has("PMI_FD")) {
        Pmi1Exchange pmi = new Pmi1Exchange(environment.number("PMI_FD"), rank(), ranks());
        pmiJobName = pmi.store();
        return pmi;
      }
    } catch (LinkageError e) {
      throw new IOException(
          "the launcher's client library did not load ("
              + Libc.explain(e)
              + "); set"
              + " TASKLIGHT_PMIX_LIBRARY, or TASKLIGHT_RENDEZVOUS to a directory that all ranks see",
          e);
    }
    if (launcher() == Launcher.SRUN) {
      String step = jobId() + "." + environment.variable("SLURM_STEP_ID").orElse("0");
      return new FileExchange(Path.of(".tasklight-" + step), rank(), ranks(), startTimeout());
    }
    throw new IOException("set TASKLIGHT_RENDEZVOUS to a directory that all ranks see");
  }

  /** How many workers this rank can run without crowding the others on its host. */
  public int fairThreads() {
    return CoreShare.ofThisProcess(environment).fairThreads(localRanks());
  }

  /** How many workers share a core if each rank on this host has that many, rounded down. */
  public int workersPerCore(int workers) {
    return CoreShare.ofThisProcess(environment).workersPerCore(workers, localRanks());
  }

  /** What rank 0 should print if the launcher bound it to fewer cores than it has workers. */
  public Optional<String> bindingWarning(int workers) {
    return rank() == 0 ? CoreShare.ofThisProcess(environment).warning(workers) : Optional.empty();
  }
}
