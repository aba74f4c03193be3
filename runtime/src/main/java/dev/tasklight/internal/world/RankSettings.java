package dev.tasklight.internal.world;

import dev.tasklight.comm.internal.message.IdlePolicy;
import java.util.Optional;

/**
 * What a rank gets from its process.
 *
 * @param jobId the launcher's name for the job, or empty
 * @param ownProcess whether a failure may end this JVM
 * @param recording what the program switched the profiler to before it had a rank
 */
record RankSettings(
    int workers,
    IdlePolicy idlePolicy,
    String jobId,
    boolean ownProcess,
    Optional<Boolean> recording) {
  private static final int HEAP_SHARE = 8;

  /** With less, even small messages would each need a repayment. */
  private static final long LEAST_BACKLOG_PER_PEER = 32 << 10;

  /** For small values, more would make nothing quicker, and give the collector more to copy. */
  private static final long MOST_BACKLOG_PER_PEER = 64 << 20;

  /**
   * What a rank with peers may have however few they are. If a few large values fill its budget, it
   * repays nothing until it has run nearly all its ready tasks, and its peers idle meanwhile.
   */
  private static final long BACKLOG_FOR_LARGE_VALUES = 1 << 30;

  /** The budget for flow control, in bytes, where no option gives one. */
  long defaultBacklog(int ranks) {
    long peers = Math.max(1, ranks - 1);
    long share = Runtime.getRuntime().maxMemory() / HEAP_SHARE / (ownProcess ? 1 : ranks);
    long most = Math.max(peers * MOST_BACKLOG_PER_PEER, ranks > 1 ? BACKLOG_FOR_LARGE_VALUES : 0);
    return Math.max(peers * LEAST_BACKLOG_PER_PEER, Math.min(share, most));
  }
}
