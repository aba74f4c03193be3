package dev.tasklight.profile.internal;

import dev.tasklight.profile.internal.config.TraceOptions;
import dev.tasklight.profile.internal.storage.RunDirectory;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/** The identity and the directory of a run. The directory is empty if no trace is written. */
public record RunId(long id, String directory) {
  /**
   * Called by rank 0, for all.
   *
   * @throws ProfileException if the directory cannot be written, or a running job has it
   */
  public static RunId claim(ProfileConfig config, RankInfo rankZero) {
    RunId started = Standalone.runToContinue(config, rankZero);
    return started != null ? started : claim(config, config.trace(), rankZero);
  }

  static RunId claim(ProfileConfig config, @Nullable TraceOptions trace, RankInfo rankZero) {
    config.checkOutputs(rankZero.ranks());
    long id = ThreadLocalRandom.current().nextLong() ^ ProcessHandle.current().pid();
    return new RunId(id, trace == null ? "" : RunDirectory.claim(trace, rankZero, id).toString());
  }
}
