package dev.tasklight.profile.internal.storage;

/** One rank's share of the size limit, and how much of it is taken. Not thread-safe. */
final class DiskQuota {
  /** The least that {@code max-size} may leave a rank. */
  static final long MIN_BYTES = 100_000;

  /** A trace and its merge may take a tenth of the free space, and the merge is a second copy. */
  private static final int PARTS_OF_FREE_SPACE = 20;

  /** Kept free for the definitions and totals that come after the last chunk. */
  private static final long CLOSING_BYTES = 16_000;

  /** A file system gives out whole pages, and a rank has a few files that hardly fill one. */
  private static final long ROUNDING_BYTES = 4 * 4096;

  private static final int SEGMENTS = 8;

  private final long bytes;
  private final long closingBytes;
  private final long ringFileLimitBytes;
  private final int workers;
  private long blockBytes;
  private long nameBytes;
  private long noteBytes;
  private long ringBytes;
  private long ringFileBytes;

  private DiskQuota(long bytes, long ringFileLimitBytes, RankInfo rank) {
    this.bytes = bytes;
    this.ringFileLimitBytes = ringFileLimitBytes;
    closingBytes = Math.min(bytes / 4, CLOSING_BYTES + 400L * rank.ranks());
    workers = rank.workers();
  }

  /** Under {@code max-size}. Every ring is a file, however many threads there are. */
  static DiskQuota ofLimit(long jobBytes, RankInfo rank) {
    return new DiskQuota(jobBytes / rank.ranks(), Long.MAX_VALUE, rank);
  }

  /**
   * The default. No rank can tell which others use its file system, so it assumes that all do.
   * Rings that do not fit stay in memory.
   */
  static DiskQuota ofFreeSpace(long freeBytes, long freeBytesAtRings, RankInfo rank) {
    long bytes = Math.max(0, freeBytes / PARTS_OF_FREE_SPACE / rank.ranks() - ROUNDING_BYTES);
    long atRings = freeBytesAtRings / PARTS_OF_FREE_SPACE / rank.ranks();
    return new DiskQuota(bytes, Math.min(bytes / 6, atRings), rank);
  }

  /** The most that one ring should take, so that rings leave most of the share to the trace. */
  long maxRingBytes() {
    return bytes / 16 / (workers + 2);
  }

  /** The most that a copy of the open chunks may take. */
  long maxOpenBytes() {
    return ringFileLimitBytes;
  }

  long segmentBytes() {
    return bytes / 2 / SEGMENTS;
  }

  void addBlocks(long deltaBytes) {
    blockBytes += deltaBytes;
  }

  /** Counts rings of any kind, since what they hold needs room in the end. */
  void addRings(long deltaBytes) {
    ringBytes += deltaBytes;
  }

  void addRingFiles(long deltaBytes) {
    ringFileBytes += deltaBytes;
  }

  void addNames(long deltaBytes) {
    nameBytes += deltaBytes;
  }

  /** Under keep=last, names are never dropped, so they must leave room for the events. */
  boolean fitsName(long moreBytes) {
    return nameBytes + moreBytes <= bytes / 3;
  }

  boolean fitsRingFile(long moreBytes) {
    return ringFileBytes + moreBytes <= ringFileLimitBytes;
  }

  /** Whether the merged file could hold this much more. */
  boolean fits(long moreBytes) {
    return blockBytes + moreBytes <= bytes - closingBytes;
  }

  /**
   * Whether a definition fits the default limit. Ring files count twice, since a merge after a kill
   * copies them.
   */
  boolean fitsBesideRingFiles(long moreBytes) {
    return fits(moreBytes + 2 * ringFileBytes);
  }

  /** Whether a definition fits if it may also use the room that is kept for closing. */
  boolean fitsWithReserve(long moreBytes) {
    return fitsBesideRingFiles(moreBytes - closingBytes);
  }

  /**
   * Counts a note. A flood of them must leave room for the chunks that are still open, since losing
   * one of a quiet stream would move the cut back to that chunk's start.
   */
  boolean admitsNote(long moreBytes) {
    noteBytes += moreBytes;
    return noteBytes <= closingBytes / 2 || fitsBesideRings(moreBytes);
  }

  /** The rings, what they still hold and the copy of their open chunks all take space as well. */
  boolean fitsBesideRings(long moreBytes) {
    return fits(moreBytes + Math.min(bytes / 2, 3 * ringBytes));
  }
}
