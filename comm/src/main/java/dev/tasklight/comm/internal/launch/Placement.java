package dev.tasklight.comm.internal.launch;

import dev.tasklight.comm.internal.transport.Environment;
import dev.tasklight.comm.internal.transport.mpj.MpjWorld;
import dev.tasklight.trace.internal.support.Launcher;
import java.util.List;
import java.util.OptionalInt;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Where a rank stands in its job, by each launcher's conventions.
 *
 * @param ranks empty if only PMIx knows
 * @param localRanks the ranks on this host, this one included; empty if the launcher does not say
 * @param launcherWords how many leading arguments are the launcher's
 */
record Placement(
    Launcher launcher, int rank, OptionalInt ranks, OptionalInt localRanks, int launcherWords) {
  Placement {
    int local = localRanks.orElse(1);
    int size = ranks.orElse(Integer.MAX_VALUE);
    if (rank >= size || local < 1 || local > size) {
      throw new IllegalArgumentException(
          ("the launcher calls this rank " + rank + " of " + size)
              + (", with " + local + " on this host, which cannot be"));
    }
  }

  static Placement detect(Environment env, List<String> args) {
    if (isFromMpjrun(args)) {
      return mpjrun(args);
    }
    return MpjWorld.find().map(Placement::inMpjWorld).orElseGet(() -> fromVariables(env));
  }

  private static Placement inMpjWorld(MpjWorld world) {
    int local = MpjWorld.isMulticoreThread() ? world.ranks() : 1;
    return new Placement(
        Launcher.MPJRUN, world.rank(), OptionalInt.of(world.ranks()), OptionalInt.of(local), 0);
  }

  private static Placement fromVariables(Environment env) {
    Launcher launcher = Launcher.of(env.variables());
    OptionalInt local = launcher.localRanks(env.variables());
    return switch (launcher) {
      case NONE, MPJRUN -> new Placement(launcher, 0, OptionalInt.of(1), local, 0);
      case LOCAL, OPEN_MPI, HYDRA, FLUX, SRUN, OTHER_PMI ->
          new Placement(
              launcher,
              env.number(launcher.rankVariable),
              OptionalInt.of(env.number(launcher.sizeVariable)),
              local,
              0);
      case PRRTE, OTHER_PMIX ->
          new Placement(launcher, env.number(launcher.rankVariable), OptionalInt.empty(), local, 0);
      case PMI_PORT ->
          throw cannotJoin(
              "the launcher serves PMI on a TCP port (PMI_PORT)",
              "leave out Hydra's -pmi-port, or use mpiexec in place of mpirun_rsh");
      case PALS, RANK_ONLY ->
          throw cannotJoin(
              "the launcher gives a rank ("
                  + launcher.rankVariable
                  + ") but not the number of ranks",
              "have it serve PMIx, or give each process TASKLIGHT_RANK, TASKLIGHT_RANKS,"
                  + " TASKLIGHT_LOCAL_RANKS and TASKLIGHT_RENDEZVOUS");
    };
  }

  private static IllegalArgumentException cannotJoin(String cause, String remedy) {
    return new IllegalArgumentException("cannot join this job, since " + cause + "; " + remedy);
  }

  /** MPJ Express puts {@code RANK CONFIGURATION DEVICE} first. */
  private static boolean isFromMpjrun(List<String> args) {
    return args.size() >= 3
        && List.of("smpdev", "niodev").contains(args.get(2))
        && args.get(0).matches("[0-9]{1,9}");
  }

  private static Placement mpjrun(List<String> args) {
    Matcher size = Pattern.compile("(?:#Number of Processes;)?([0-9]{1,9})").matcher(args.get(1));
    if (!size.lookingAt()) {
      throw new IllegalArgumentException("mpjrun gave no number of ranks in '" + args.get(1) + "'");
    }
    int ranks = Integer.parseInt(size.group(1));
    int local = args.get(2).equals("smpdev") ? ranks : 1;
    return new Placement(
        Launcher.MPJRUN,
        Integer.parseInt(args.get(0)),
        OptionalInt.of(ranks),
        OptionalInt.of(local),
        3);
  }
}
