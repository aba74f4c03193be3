package dev.tasklight.profile.internal.lifecycle;

import dev.tasklight.trace.internal.support.ProfileVariable;

import dev.tasklight.profile.internal.Console;
import dev.tasklight.profile.internal.config.ProfileConfig;
import dev.tasklight.profile.internal.config.ProfileException;
import dev.tasklight.profile.internal.record.Recorder;
import dev.tasklight.profile.internal.storage.RankInfo;
import dev.tasklight.profile.internal.storage.RunId;

import java.lang.management.ManagementFactory;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * The recorder that the first annotation starts, when the profile is set by property or environment
 * and there is no rank yet. A rank that starts later adopts it. If none does, it ends with the JVM.
 */
public final class Standalone {
  private static final List<String> LAUNCHER_VARIABLES =
      List.of("OMPI_COMM_WORLD_RANK", "PMI_RANK", "PMIX_RANK", "SLURM_STEP_ID", "TASKLIGHT_RANK");

  /** How much may be recorded in memory, waiting for a rank, before it becomes a run of its own. */
  private static final long MAX_WAITING_BYTES = 64 << 20;

  private static boolean decided;
  private static @Nullable Recorder recorder;

  private Standalone() {}

  static boolean isAskedFor() {
    return profileText() != null;
  }

  static void startIfAskedFor() {
    try {
      start();
    } catch (ProfileException e) {
      Console.say(String.valueOf(e.getMessage()));
      // With no runtime there is no start-up that could refuse, so the first annotation does.
      if (!hasRuntime()) {
        System.exit(2);
      }
    }
  }

  /** The run that a job of one rank should go on with, instead of reserving another. */
  public static synchronized @Nullable RunId runToContinue(ProfileConfig config, RankInfo rankZero) {
    RunId run = recorder == null ? null : recorder.run();
    if (run != null && (rankZero.ranks() > 1 || !isSameProfile(config))) {
      finish();
      return null;
    }
    return run;
  }

  public static synchronized @Nullable Recorder adopt(ProfileConfig config, RankInfo rank, RunId run) {
    Recorder early = recorder;
    boolean mine = rank.rank() == 0 || !rank.transport().equals("local");
    if (early == null
        || !mine
        || !isSameProfile(config)
        || (early.run() != null && !run.equals(early.run()))) {
      return null;
    }
    recorder = null;
    return early;
  }

  /** A rank has started. If it did not adopt the early recorder, that one ends here. */
  static synchronized void giveWayTo(Recorder rank) {
    decided = true;
    if (recorder != null && !recorder.equals(rank)) {
      rank.inherit(recorder);
      finish();
    }
  }

  private static synchronized void start() {
    String text = decided ? null : profileText();
    if (text == null) {
      return;
    }
    decided = true;
    ProfileConfig config = ProfileConfig.parse(text);
    if (config.help().isPresent() && !hasRuntime()) {
      System.out.print(config.help().get());
    }
    if (config.isOff()) {
      return;
    }
    // A lane reports work that is over, so the first annotation may tell of any time before it.
    long uptimeNs = TimeUnit.MILLISECONDS.toNanos(ManagementFactory.getRuntimeMXBean().getUptime());
    Recorder early = new Recorder(config, System.nanoTime() - uptimeNs);
    // Under a launcher it records for a while before a rank tells it the arguments.
    early.secrets.learnFrom(ProgramArguments.find());
    if (isLaunched() && hasRuntime()) {
      early.schedule().every(TimeUnit.MILLISECONDS.toNanos(100), Standalone::placeIfFull);
    } else {
      place(early);
    }
    early.begin();
    recorder = early;
    Sessions.register(early);
    Runtime.getRuntime().addShutdownHook(new Thread(Standalone::finish, "tasklight-exit"));
  }

  private static synchronized void placeIfFull() {
    if (recorder != null
        && recorder.run() == null
        && recorder.journal.waitingBytes() > MAX_WAITING_BYTES) {
      placeOrGiveUp(recorder);
    }
  }

  private static synchronized void finish() {
    Recorder early = recorder;
    if (early != null && (early.run() != null || placeOrGiveUp(early))) {
      recorder = null;
      early.claim().make();
      early.services().finish();
      early.close();
      early.mergeRun();
    }
  }

  private static boolean placeOrGiveUp(Recorder early) {
    try {
      place(early);
      return true;
    } catch (ProfileException e) {
      Console.say(String.valueOf(e.getMessage()));
      recorder = null;
      early.close();
      return false;
    }
  }

  /** The processes of a launcher know nothing of each other here, so each gets files of its own. */
  private static void place(Recorder early) {
    String job = System.getenv().getOrDefault("SLURM_JOB_ID", "");
    List<String> args = ProgramArguments.find();
    RankInfo rank = new RankInfo(0, 1, 0, "none", ThisProcess.find(), job, args);
    if (isLaunched()) {
      early.config.separateOutputs("process-" + ProcessHandle.current().pid());
    }
    early.place(rank, RunId.reserveNew(early.config, rank));
    early.services().start();
  }

  private static boolean isSameProfile(ProfileConfig config) {
    return recorder != null && recorder.config.text.equals(config.text);
  }

  private static boolean hasRuntime() {
    return Standalone.class.getResource("/dev/tasklight/World.class") != null;
  }

  private static boolean isLaunched() {
    return LAUNCHER_VARIABLES.stream().anyMatch(name -> System.getenv(name) != null);
  }

  private static @Nullable String profileText() {
    String variable = ProfileVariable.ownEnvironment().get(ProfileVariable.NAME);
    return System.getProperty(
        "tasklight.profile", variable == null || variable.isBlank() ? null : variable);
  }
}
