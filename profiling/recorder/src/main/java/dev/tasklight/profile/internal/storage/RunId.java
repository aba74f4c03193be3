package dev.tasklight.profile.internal.storage;

import dev.tasklight.profile.internal.config.ProfileConfig;
import dev.tasklight.profile.internal.config.ProfileException;
import dev.tasklight.profile.internal.config.TraceOptions;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;

/**
 * The identity of a run, and what rank 0 found when it reserved the run's directory.
 *
 * @param directory empty if no trace is written
 * @param isNewDirectory whether the directory was made for this run
 * @param aside the subdirectory that an earlier run will be moved to, or empty if there is none
 * @param freeBytes the free space at the directory, where the whole trace ends up
 */
public record RunId(
    long id, String directory, boolean isNewDirectory, String aside, long freeBytes) {
  /**
   * Called by rank 0, for all. An earlier run stays where it is until a rank claims the directory.
   *
   * @throws ProfileException if the directory cannot be written, or a running job has it
   */
  public static RunId reserve(ProfileConfig config, RankInfo rankZero) {
    TraceOptions trace = config.trace();
    config.checkOutputs(rankZero.ranks());
    long id = ThreadLocalRandom.current().nextLong() ^ ProcessHandle.current().pid();
    return trace == null ? untraced(id) : RunDirectory.reserve(trace, rankZero, id);
  }

  public static RunId untraced(long id) {
    return new RunId(id, "", false, "", 0);
  }

  /** The inverse of {@link #words}. */
  public static RunId of(List<String> words) {
    return new RunId(
        Long.parseLong(words.get(0)),
        words.get(1),
        Boolean.parseBoolean(words.get(2)),
        words.get(3),
        Long.parseLong(words.get(4)));
  }

  /** The form in which rank 0 tells the others. */
  public List<String> words() {
    return List.of(
        Long.toString(id),
        directory,
        Boolean.toString(isNewDirectory),
        aside,
        Long.toString(freeBytes));
  }

  public boolean displacesEarlierRun() {
    return !aside.isEmpty();
  }
}
