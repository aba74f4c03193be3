package dev.tasklight.profile.internal;

import dev.tasklight.profile.internal.config.TraceOptions;
import dev.tasklight.profile.internal.storage.RunDirectory;
import java.util.concurrent.ThreadLocalRandom;

/** The identity and the directory of a run. The directory is empty if no trace is written. */
public record RunId(long id, String directory) {
  /**
   * Called by rank 0, for all.
   *
   * @throws ProfileException if the directory cannot be written, or a running job has it
   */
  public static RunId claim(ProfileConfig config, RankInfo rankZero) {
    RunId started = Standalone.runToContinue(config, rankZero);
    return started != null ? started : claimNew(config, rankZero);
  }

  static RunId claimNew(ProfileConfig config, RankInfo rankZero) {
    TraceOptions trace = config.trace();
    config.checkOutputs(rankZero.ranks());
    long id = ThreadLocalRandom.current().nextLong() ^ ProcessHandle.current().pid();
    return new RunId(id, trace == null ? "" : RunDirectory.claim(trace, rankZero, id).toString());
  }
}
