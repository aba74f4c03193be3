package dev.tasklight.trace.internal.format;

/**
 * The layout of a source in memory.
 *
 * <pre>
 *  63    61   60       59          40 39                 0
 * | kind   | recorded | origin       | ordinal            |
 * </pre>
 */
public final class SourceBits {
  public static final int TASK = 1;
  public static final int MESSAGE = 2;
  public static final int SEED = 3;
  public static final int FLUSH = 4;
  public static final int PULL = 5;
  public static final int RELEASE = 6;
  public static final int REDUCTION = 7;

  public static final long RECORDED = 1L << 60;
  public static final int MAX_ORIGIN = (1 << 20) - 1;
  static final long ORDINAL_MASK = (1L << 40) - 1;

  private SourceBits() {}

  public static long of(int kind, boolean recorded, int origin, long ordinal) {
    return (long) kind << 61
        | (recorded ? RECORDED : 0)
        | (long) (origin & MAX_ORIGIN) << 40
        | (ordinal & ORDINAL_MASK);
  }

  public static int kind(long source) {
    return (int) (source >>> 61);
  }

  public static boolean isRecorded(long source) {
    return (source & RECORDED) != 0;
  }

  public static int origin(long source) {
    return (int) (source >>> 40) & MAX_ORIGIN;
  }

  public static long ordinal(long source) {
    return source & ORDINAL_MASK;
  }
}
