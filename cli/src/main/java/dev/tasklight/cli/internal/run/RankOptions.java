package dev.tasklight.cli.internal.run;

import dev.tasklight.trace.internal.support.Launcher;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;

/**
 * The options for the heap and the JIT of a rank's JVM, under {@code run} and {@code example}. Only
 * the rank's own host knows its memory, the job's limit there, and how many ranks the launcher has
 * put on it. So wherever that can differ from the command's host, a shell runs {@link #main} just
 * before it starts the rank.
 */
public final class RankOptions {
  /** Three ranks get 25% of the memory each, which is also what plain {@code java} takes. */
  private static final int RANKS_IF_UNKNOWN = 3;

  /** Without these, Flight Recorder drops nearly all samples of a loop that calls nothing. */
  private static final List<String> ACCURATE_SAMPLES =
      List.of("-XX:+UnlockDiagnosticVMOptions", "-XX:+DebugNonSafepoints");

  /**
   * Four or five times the JVM's own numbers of calls, which assume that its compilers have spare
   * cores. Workers fill every core, so compiling lukewarm code costs them more than it saves. Loops
   * are compiled as early as ever.
   */
  private static final List<String> JIT_THRESHOLDS =
      List.of(
          "-XX:Tier3InvocationThreshold=1000",
          "-XX:Tier3MinInvocationThreshold=500",
          "-XX:Tier3CompileThreshold=10000",
          "-XX:Tier4InvocationThreshold=20000",
          "-XX:Tier4MinInvocationThreshold=2400",
          "-XX:Tier4CompileThreshold=60000");

  private RankOptions() {}

  /** Takes the user's JVM options, and prints ours for the rank that this process stands for. */
  public static void main(String[] usersOptions) {
    OptionalInt local;
    try {
      local = Launcher.of(System.getenv()).localRanks(System.getenv());
    } catch (IllegalArgumentException rankWillReportIt) {
      local = OptionalInt.empty();
    }
    int ranks = Math.max(1, local.orElse(RANKS_IF_UNKNOWN));
    System.out.println(String.join(" ", of(ranks, List.of(usersOptions))));
  }

  /** The options for each of that many JVMs on this host. They follow the class archive's. */
  static List<String> of(int jvms, List<String> usersOptions) {
    List<String> options = new ArrayList<>(Heap.options(jvms, usersOptions));
    options.addAll(ACCURATE_SAMPLES);
    options.addAll(JIT_THRESHOLDS);
    return options;
  }
}
