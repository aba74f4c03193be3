package dev.tasklight.analysis.internal.store;

import dev.tasklight.trace.Sources;
import dev.tasklight.trace.internal.format.SourceBits;

/**
 * A map of any size from a rank's {@link Sources sources} to longs, where absent means 0.
 *
 * <p>Ordinals mostly come in runs, so only the page that holds 128 neighbours is hashed.
 *
 * <p>Only one thread at a time may use it, even to read, since a look-up updates a cache.
 */
public final class SourceTable {
  private static final int PAGE_SHIFT = 7;
  private static final int PAGE_LONGS = 1 << PAGE_SHIFT;

  // The fields of a slot of the directory. A name of 0 marks a free slot.
  private static final int RANK = 0;
  private static final int NAME = 1;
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
    long page = pageOf(rank, pageName(source));
    return page == NO_PAGE ? 0 : pages.get(page + (source & (PAGE_LONGS - 1)));
  }

  public void put(int rank, long source, long value) {
    long page = pageOf(rank, pageName(source));
    if (page == NO_PAGE) {
      page = addPage(rank, pageName(source));
    }
    pages.set(page + (source & (PAGE_LONGS - 1)), value);
  }

  /** The same as {@link #get} of the source by which rank {@code to} knows a message. */
  public long getMessage(int from, int to, long sequence) {
    return get(to, SourceBits.of(SourceBits.MESSAGE, true, from, sequence));
  }

  public void putMessage(int from, int to, long sequence, long value) {
    put(to, SourceBits.of(SourceBits.MESSAGE, true, from, sequence), value);
  }

  /** What the sources of a page share. Setting the flag makes it irrelevant, and the name not 0. */
  private static long pageName(long source) {
    return (source | SourceBits.RECORDED) >>> PAGE_SHIFT;
  }

  private long pageOf(long rank, long name) {
    int at = SLOT_LONGS * (int) (hash(rank, name) >>> (Long.SIZE - RECENT_BITS));
    return recent[at + NAME] == name && recent[at + RANK] == rank
        ? recent[at + PAGE_START]
        : lookUp(rank, name, at);
  }

  private long lookUp(long rank, long name, int recentAt) {
    long slot = slotOf(rank, name);
    if (directory.get(slot + NAME) == 0) {
      return NO_PAGE;
    }
    recent[recentAt + RANK] = rank;
    recent[recentAt + NAME] = name;
    recent[recentAt + PAGE_START] = directory.get(slot + PAGE_START);
    return recent[recentAt + PAGE_START];
  }

  private long addPage(long rank, long name) {
    long page = pages.extend(PAGE_LONGS);
    fill(slotOf(rank, name), rank, name, page);
    if (2 * (pages.size() >>> PAGE_SHIFT) > slots) {
      grow();
    }
    return page;
  }

  private static long hash(long rank, long name) {
    return (rank * 0xC2B2AE3D27D4EB4FL + name) * 0x9E3779B97F4A7C15L;
  }

  private long slotOf(long rank, long name) {
    long hash = hash(rank, name);
    for (long at = hash >>> (Long.numberOfLeadingZeros(slots) + 1); ; at = (at + 1) & (slots - 1)) {
      long slot = at * SLOT_LONGS;
      long found = directory.get(slot + NAME);
      if (found == 0 || (found == name && directory.get(slot + RANK) == rank)) {
        return slot;
      }
    }
  }

  private void fill(long slot, long rank, long name, long pageStart) {
    directory.set(slot + RANK, rank);
    directory.set(slot + NAME, name);
    directory.set(slot + PAGE_START, pageStart);
  }

  private void grow() {
    try (Longs old = directory) {
      slots *= 2;
      directory = new Longs(scratch, slots * SLOT_LONGS);
      for (long slot = 0; slot < old.size(); slot += SLOT_LONGS) {
        long name = old.get(slot + NAME);
        if (name != 0) {
          long rank = old.get(slot + RANK);
          fill(slotOf(rank, name), rank, name, old.get(slot + PAGE_START));
        }
      }
    }
  }
}
