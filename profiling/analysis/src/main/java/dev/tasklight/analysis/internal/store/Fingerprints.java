package dev.tasklight.analysis.internal.store;

import java.util.Arrays;
import java.util.function.LongConsumer;

/**
 * Finds the repeats in a long sequence of 64-bit hashes, in about 8 bytes for each.
 *
 * <p>A set of them all would miss the cache at every step. So they are first dealt into partitions,
 * each of which is then searched with a set that fits the cache. Only if that finds a repeat is the
 * sequence gone through again, for the items.
 */
public final class Fingerprints {
  /** Takes the next {@code count} items and their hashes, whose bits must be well mixed. */
  @FunctionalInterface
  public interface Sink {
    void accept(long[] items, long[] hashes, int count);
  }

  /** Gives the same items in the same order each time that it is asked. */
  @FunctionalInterface
  public interface Sequence {
    void forEach(Sink sink);
  }

  private static final int HASHES_IN_PARTITION = 1 << 14;
  private static final int MOST_PARTITIONS = 1 << 12;
  private static final int BLOCK = 64;
  private static final long NO_BLOCK = -1;

  /** Each partition's unfinished block. */
  private final long[] open;

  private final int[] openCounts;

  /** The finished blocks, and for each the one before it in its partition. */
  private final Longs blocks;

  private final Longs earlierBlocks;
  private final long[] lastBlocks;

  /** One partition's hashes, with linear probing. 0 is a free slot. */
  private long[] set = new long[2 * BLOCK];

  private int setSize;

  private Fingerprints(long count, Longs blocks, Longs earlierBlocks) {
    this.blocks = blocks;
    this.earlierBlocks = earlierBlocks;
    int partitions = (int) Math.min(MOST_PARTITIONS, count / HASHES_IN_PARTITION + 1);
    open = new long[partitions * BLOCK];
    openCounts = new int[partitions];
    lastBlocks = new long[partitions];
    Arrays.fill(lastBlocks, NO_BLOCK);
  }

  /** The finaliser of SplitMix64: one to one, and each bit depends on all. */
  public static long mix(long value) {
    long mixed = (value ^ (value >>> 30)) * 0xBF58476D1CE4E5B9L;
    mixed = (mixed ^ (mixed >>> 27)) * 0x94D049BB133111EBL;
    return mixed ^ (mixed >>> 31);
  }

  /** Gives, in order, each of {@code count} items whose hash an earlier one had. */
  public static void forEachRepeat(
      Scratch scratch, long count, Sequence sequence, LongConsumer repeats) {
    try (Longs repeated = new Longs(scratch)) {
      try (Longs blocks = new Longs(scratch);
          Longs earlierBlocks = new Longs(scratch)) {
        Fingerprints search = new Fingerprints(count, blocks, earlierBlocks);
        sequence.forEach((items, hashes, size) -> search.deal(hashes, size));
        for (int partition = 0; partition < search.lastBlocks.length; partition++) {
          search.findRepeated(partition, repeated);
        }
      }
      if (repeated.size() > 0) {
        findItems(scratch, repeated, sequence, repeats);
      }
    }
  }

  private void deal(long[] hashes, int count) {
    for (int i = 0; i < count; i++) {
      int partition = (int) placeOf(hashes[i], openCounts.length);
      open[partition * BLOCK + openCounts[partition]] = nonZero(hashes[i]);
      if (++openCounts[partition] == BLOCK) {
        finishBlock(partition);
      }
    }
  }

  private void finishBlock(int partition) {
    blocks.addAll(open, partition * BLOCK, BLOCK);
    earlierBlocks.add(lastBlocks[partition]);
    lastBlocks[partition] = earlierBlocks.size() - 1;
    openCounts[partition] = 0;
  }

  private void findRepeated(int partition, Longs repeated) {
    Arrays.fill(set, 0);
    setSize = 0;
    long[] hashes = Arrays.copyOfRange(open, partition * BLOCK, (partition + 1) * BLOCK);
    addAll(hashes, openCounts[partition], repeated);
    for (long block = lastBlocks[partition]; block != NO_BLOCK; block = earlierBlocks.get(block)) {
      blocks.read(block * BLOCK, hashes, BLOCK);
      addAll(hashes, BLOCK, repeated);
    }
  }

  private void addAll(long[] hashes, int count, Longs repeated) {
    if (3L * (setSize + count) > set.length) {
      grow();
    }
    for (int i = 0; i < count; i++) {
      int slot = slotOf(hashes[i]);
      if (set[slot] == 0) {
        set[slot] = hashes[i];
        setSize++;
      } else {
        repeated.add(hashes[i]);
      }
    }
  }

  /** A partition's hashes share their high bits, so the low ones choose the slot. */
  private int slotOf(long hash) {
    int slot = (int) hash & (set.length - 1);
    while (set[slot] != 0 && set[slot] != hash) {
      slot = (slot + 1) & (set.length - 1);
    }
    return slot;
  }

  private void grow() {
    long[] old = set;
    set = new long[2 * old.length];
    for (long hash : old) {
      if (hash != 0) {
        set[slotOf(hash)] = hash;
      }
    }
  }

  /** The repeated hashes may be as many as the items, so their set is a table that can spill. */
  private static void findItems(
      Scratch scratch, Longs repeated, Sequence sequence, LongConsumer repeats) {
    try (Longs table = new Longs(scratch, repeated.size() + repeated.size() / 2 + BLOCK);
        Longs seen = new Longs(scratch, table.size())) {
      for (long i = 0; i < repeated.size(); i++) {
        table.set(slotIn(table, repeated.get(i)), repeated.get(i));
      }
      sequence.forEach(
          (items, hashes, size) -> {
            for (int i = 0; i < size; i++) {
              long slot = slotIn(table, nonZero(hashes[i]));
              if (table.get(slot) != 0 && seen.increase(slot, 1) > 1) {
                repeats.accept(items[i]);
              }
            }
          });
    }
  }

  private static long slotIn(Longs table, long hash) {
    long slot = placeOf(hash, table.size());
    while (table.get(slot) != 0 && table.get(slot) != hash) {
      slot = slot + 1 == table.size() ? 0 : slot + 1;
    }
    return slot;
  }

  /** Scales the high bits of the hash to a number of places, which is quicker than a division. */
  private static long placeOf(long hash, long places) {
    return Math.multiplyHigh(hash >>> 1, 2 * places);
  }

  private static long nonZero(long hash) {
    return hash == 0 ? 1 : hash;
  }
}
