package dev.tasklight.analysis.internal.store;

import dev.tasklight.trace.Sources;

/**
 * A map of any size from a rank's {@link Sources sources} to longs, where absent means 0.
 *
 * <p>Ordinals mostly come in runs, so only the page that holds 128 neighbours is hashed.
 */
public final class SourceTable {
  private static final int PAGE_SHIFT = 7;
  private static final int PAGE_LONGS = 1 << PAGE_SHIFT;

  // The fields of a slot of the directory. A series is never 0, so 0 marks a free slot.
  private static final int SERIES = 0;
  private static final int PAGE_NUMBER = 1;
  private static final int PAGE_START = 2;
  private static final int SLOT_LONGS = 3;

  private static final long NO_PAGE = -1;
  private static final int RECENT_BITS = 10;

  /** Copies of the slots that were used last, which spare most look-ups a cache miss. */
  private final long[] recent = new long[SLOT_LONGS << RECENT_BITS];

  private final Scratch scratch;
  private final Longs pages;
  private Longs directory;
  private long slots = 1024;

  public SourceTable(Scratch scratch) {
    this.scratch = scratch;
    this.pages = new Longs(scratch);
    this.directory = new Longs(scratch, slots * SLOT_LONGS);
  }

  public long get(int rank, long source) {
    return get(series(rank, Sources.kind(source), Sources.origin(source)), Sources.ordinal(source));
  }

  public void put(int rank, long source, long value) {
    put(series(rank, Sources.kind(source), Sources.origin(source)), Sources.ordinal(source), value);
  }

  /** The same as {@link #get} of the source by which rank {@code to} knows a message. */
  public long getMessage(int from, int to, long sequence) {
    return get(series(to, Sources.Kind.MESSAGE, from), sequence);
  }

  public void putMessage(int from, int to, long sequence, long value) {
    put(series(to, Sources.Kind.MESSAGE, from), sequence, value);
  }

  private static long series(int rank, Sources.Kind kind, int origin) {
    @SuppressWarnings("EnumOrdinal") // Never stored beyond this process.
    long kindBits = kind.ordinal() + 1L;
    return kindBits << 56 | (long) rank << 24 | origin;
  }

  private long get(long series, long ordinal) {
    long page = pageOf(series, ordinal >>> PAGE_SHIFT);
    return page == NO_PAGE ? 0 : pages.get(page + (ordinal & (PAGE_LONGS - 1)));
  }

  private void put(long series, long ordinal, long value) {
    long page = pageOf(series, ordinal >>> PAGE_SHIFT);
    if (page == NO_PAGE) {
      page = addPage(series, ordinal >>> PAGE_SHIFT);
    }
    pages.set(page + (ordinal & (PAGE_LONGS - 1)), value);
  }

  private long pageOf(long series, long pageNumber) {
    int at = SLOT_LONGS * (int) (hash(series, pageNumber) >>> (Long.SIZE - RECENT_BITS));
    if (recent[at + SERIES] != series || recent[at + PAGE_NUMBER] != pageNumber) {
      long slot = slotOf(series, pageNumber);
      if (directory.get(slot + SERIES) == 0) {
        return NO_PAGE;
      }
      recent[at + SERIES] = series;
      recent[at + PAGE_NUMBER] = pageNumber;
      recent[at + PAGE_START] = directory.get(slot + PAGE_START);
    }
    return recent[at + PAGE_START];
  }

  private long addPage(long series, long pageNumber) {
    long page = pages.extend(PAGE_LONGS);
    fill(slotOf(series, pageNumber), series, pageNumber, page);
    if (2 * (pages.size() >>> PAGE_SHIFT) > slots) {
      grow();
    }
    return page;
  }

  private static long hash(long series, long pageNumber) {
    return (series * 0xC2B2AE3D27D4EB4FL + pageNumber) * 0x9E3779B97F4A7C15L;
  }

  private long slotOf(long series, long pageNumber) {
    long hash = hash(series, pageNumber);
    for (long at = hash >>> (Long.numberOfLeadingZeros(slots) + 1); ; at = (at + 1) & (slots - 1)) {
      long slot = at * SLOT_LONGS;
      long found = directory.get(slot + SERIES);
      if (found == 0 || (found == series && directory.get(slot + PAGE_NUMBER) == pageNumber)) {
        return slot;
      }
    }
  }

  private void fill(long slot, long series, long pageNumber, long pageStart) {
    directory.set(slot + SERIES, series);
    directory.set(slot + PAGE_NUMBER, pageNumber);
    directory.set(slot + PAGE_START, pageStart);
  }

  private void grow() {
    try (Longs old = directory) {
      slots *= 2;
      directory = new Longs(scratch, slots * SLOT_LONGS);
      for (long slot = 0; slot < old.size(); slot += SLOT_LONGS) {
        long series = old.get(slot + SERIES);
        if (series != 0) {
          long pageNumber = old.get(slot + PAGE_NUMBER);
          fill(slotOf(series, pageNumber), series, pageNumber, old.get(slot + PAGE_START));
        }
      }
    }
  }
}
