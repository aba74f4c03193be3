package dev.tasklight.comm.internal.launch;

import dev.tasklight.comm.internal.transport.Bootstrap;
import dev.tasklight.comm.internal.transport.Environment;
import dev.tasklight.comm.internal.transport.Exchange;
import dev.tasklight.comm.internal.transport.Libc;
import dev.tasklight.comm.internal.transport.LibraryPath;
import dev.tasklight.comm.internal.transport.TransportException;
import dev.tasklight.trace.internal.support.Launcher;
import dev.tasklight.trace.internal.support.ProcessEntry;
import dev.tasklight.trace.internal.support.ProfileVariable;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What the launcher told this process about its place in the job. */
public final class Launch implements Bootstrap {
  static final String ALONE_UNDER_SRUN =
      "start all ranks with 'srun --overlap', or run alone with TASKLIGHT_RANKS=1 TASKLIGHT_RANK=0";
  private static final int DEFAULT_START_TIMEOUT_S = 120;

  private final Environment environment;
  private final Placement placement;
  private final List<String> args;
  private String pmiJobName = "";
  private int ranks;

  /** The way to ask all ranks where they run, once the job has one. */
  private @Nullable AllGather allGather;

  private @Nullable Seat ownSeat;
  private @Nullable List<BitSet> masksOnHost;

  /** As {@link Exchange#allGather}. */
  interface AllGather {
    List<String> of(String word) throws IOException;
  }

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
    // With --pty, srun gives the terminal to task 0, and the other tasks' shells end at once.
    if (launch.launcher() == Launcher.SRUN
        && launch.ranks() > 1
        && launch.environment.has("SLURM_PTY_PORT")
        && ancestry.wasStartedByHand()) {
      throw new IllegalArgumentException(
          ("this shell is one of the " + launch.ranks() + " tasks of an srun, and the others will")
              + (" not join a program that is started here; " + ALONE_UNDER_SRUN));
    }
    ProcessEntry.markThisProcess();
    return launch;
  }

  /** Whether the variables alone say which other processes this one is to join. */
  private boolean isJoinedByVariables() {
    return !isKnownToBeAlone()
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

  /**
   * If only PMIx knows, do not ask before libmpi or the exchange has connected to it. Open MPI 5
   * must be its first caller, and a client that connects and leaves breaks the other ranks' fences.
   */
  @Override
  public int ranks() {
    if (ranks == 0) {
      ranks = placement.ranks().orElseGet(this::askPmixForRanks);
    }
    return ranks;
  }

  /** Whether the launcher's variables say that this is the only rank. */
  boolean isKnownToBeAlone() {
    return placement.ranks().orElse(0) == 1;
  }

  private int askPmixForRanks() {
    try {
      PmixExchange pmix = new PmixExchange(libraries().pmix());
      try {
        return pmix.ranks();
      } finally {
        pmix.finish();
      }
    } catch (IOException | LinkageError e) {
      throw new TransportException(
          "PMIx does not say how many ranks there are ("
              + (e instanceof LinkageError link ? Libc.explain(link) : e.getMessage())
              + "); name the launcher's own libpmix in TASKLIGHT_PMIX_LIBRARY",
          e);
    }
  }

  /** If the launcher does not say, the ranks ask each other, so all of them must call this. */
  @Override
  public int localRanks() {
    return placement.localRanks().orElseGet(() -> masksOnHost().size());
  }

  @Override
  public boolean isOnOneHost() {
    return localRanks() == ranks();
  }

  /** The batch system's or else the launcher's name for the job; empty if there is none. */
  public String jobId() {
    String id = Launcher.jobId(environment.variables());
    return id.isEmpty() ? pmiJobName : id;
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
    return switch (launcher()) {
      case OPEN_MPI, PRRTE, OTHER_PMIX -> true;
      case SRUN -> environment.has("PMIX_RANK");
      case FLUX, OTHER_PMI -> environment.has("PMIX_RANK") && !environment.has("PMI_FD");
      default -> false;
    };
  }

  /** Whether the libpmix that can be loaded is of the version that the launcher runs. */
  boolean hasLaunchersPmix() {
    try {
      return environment
          .variable("PMIX_VERSION")
          .filter(PmixExchange.version(libraries().pmix())::contains)
          .isPresent();
    } catch (LinkageError none) {
      return false;
    }
  }

  /**
   * Whether the launcher serves a PMI that MPICH can use. That is PMI-1 on {@code PMI_FD}, except
   * under Slurm's cray_shasta and PALS, which only Cray's MPICH can talk to.
   */
  boolean servesPmi() {
    return switch (launcher()) {
      case HYDRA, OTHER_PMI -> true;
      case SRUN, FLUX -> environment.has("PMI_FD") || environment.has("PALS_APID");
      default -> false;
    };
  }

  LibraryPath libraries() {
    return LibraryPath.ofThisProcess(environment);
  }

  /** Has the ranks learn of each other this way, in place of the exchange. */
  void meetThrough(AllGather way) {
    allGather = way;
  }

  @Override
  public Duration startTimeout() {
    return Duration.ofSeconds(environment.numericSetting("start.timeout", DEFAULT_START_TIMEOUT_S));
  }

  @Override
  public Exchange openExchange() throws IOException {
    Exchange exchange = newExchange();
    meetThrough(exchange::allGather);
    return exchange;
  }

  private Exchange newExchange() throws IOException {
    Optional<String> directory = environment.setting("rendezvous");
    if (directory.isPresent()) {
      return new FileExchange(Path.of(directory.get()), rank(), ranks(), startTimeout());
    }
    try {
      if (servesPmix()) {
        return new PmixExchange(libraries().pmix());
      }
      if (servesPmi() && environment.has("PMI_FD")) {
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

  /** Compares the ranks' cores. Every rank must call this, once the transport is open. */
  public CoreShare shareCores() {
    List<BitSet> onHost = masksOnHost();
    int granted = 0;
    if (launcher() == Launcher.SRUN) {
      // A site may grant cores without binding tasks to them.
      granted = environment.number("SLURM_CPUS_PER_TASK", 0);
      int onNode = environment.number("SLURM_CPUS_ON_NODE", 0);
      if (granted == 0 && onNode > 0 && onNode < ownSeat().cores().cardinality()) {
        granted = Math.max(1, onNode / onHost.size());
      }
    }
    return new CoreShare(
        ownSeat().cores(), onHost, Runtime.getRuntime().availableProcessors(), granted);
  }

  /** What rank 0 should print if the launcher bound it to fewer cores than it has workers. */
  public Optional<String> bindingWarning(CoreShare cores, int workers) {
    if (rank() > 0 || launcher() == Launcher.NONE || workers <= ownSeat().cores().cardinality()) {
      return Optional.empty();
    }
    String remedy =
        switch (launcher()) {
          case SRUN -> "; try srun --cpus-per-task=" + workers;
          case HYDRA -> "; try mpirun -bind-to none, or I_MPI_PIN=off for Intel MPI";
          case OPEN_MPI, PRRTE -> "; try --bind-to none";
          default -> "";
        };
    return new Ancestry()
        .starter()
        .flatMap(starter -> cores.bindingCost(workers, starter.cores()))
        .map(cost -> cost + remedy);
  }

  private Seat ownSeat() {
    if (ownSeat == null) {
      ownSeat = Seat.ofThisProcess();
    }
    return ownSeat;
  }

  private List<BitSet> masksOnHost() {
    if (masksOnHost == null) {
      try {
        masksOnHost = askForMasks();
      } catch (IOException e) {
        throw new TransportException(
            "the ranks cannot tell each other their hosts: " + e.getMessage(), e);
      }
    }
    return masksOnHost;
  }

  private List<BitSet> askForMasks() throws IOException {
    if (allGather != null) {
      return new Survey(allGather, rank()).masksOnHost(ownSeat(), placement.localRanks());
    }
    // A job of one rank, or MPJ's, whose ranks are either threads of this JVM or elsewhere.
    boolean together = placement.localRanks().orElse(1) == ranks();
    return Collections.nCopies(together ? ranks() : 1, ownSeat().cores());
  }
}
