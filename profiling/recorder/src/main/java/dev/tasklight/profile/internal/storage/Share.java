package dev.tasklight.profile.internal.storage;

import dev.tasklight.profile.internal.RankInfo;

/** One rank's share of the size limit, and how much of it is taken. Not thread-safe. */
final class Share {
  static final long MIN_BYTES = 100_000;

  /** Kept free for the definitions and totals that come after the last chunk. */
  private static final long CLOSING_BYTES = 16_000;

  private static final int SEGMENTS = 8;

  private final long bytes;
  private final long closingBytes;
  private final int workers;
  private long blockBytes;
  private long ringBytes;

  Share(long jobBytes, RankInfo rank) {
    bytes = Math.max(MIN_BYTES, jobBytes / rank.ranks());
    closingBytes = Math.min(bytes / 4, CLOSING_BYTES + 400L * rank.ranks());
    workers = rank.workers();
  }

  /** The most that one ring should take, so that rings leave most of the share to the trace. */
  long maxRingBytes() {
    return bytes / 16 / (workers + 2);
  }

  long segmentBytes() {
    return bytes / 2 / SEGMENTS;
  }

  void addBlocks(long deltaBytes) {
    blockBytes += deltaBytes;
  }

  void addRings(long deltaBytes) {
    ringBytes += deltaBytes;
  }

  /** Whether the merged file could hold this much more. */
  boolean fits(long moreBytes) {
    return blockBytes + moreBytes <= bytes - closingBytes;
  }

  /** The rings, what they still hold and the copy of their open chunks all take space as well. */
  boolean fitsBesideRings(long moreBytes) {
    return fits(moreBytes + Math.min(bytes / 2, 3 * ringBytes));
  }
}
