package dev.tasklight.analysis.internal.store;

import java.util.function.LongConsumer;

/**
 * Finds the repeats in a long sequence of 64-bit hashes, in about 2 bytes for each.
 *
 * <p>A set of them all would take six times that, and miss the cache at every step. So a first pass
 * through a Bloom filter notes the hashes that may have come before, which are the repeats and
 * about one in a hundred of the rest. A second pass collects the items with those hashes, and only
 * these go into an exact set.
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

  private final Longs suspects;
  private final Longs keptItems;
  private final Longs keptHashes;
  private int[] words = new int[0];

  private Fingerprints(Longs suspects, Longs keptItems, Longs keptHashes) {
    this.suspects = suspects;
    this.keptItems = keptItems;
    this.keptHashes = keptHashes;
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
    try (Longs suspects = new Longs(scratch);
        Longs keptItems = new Longs(scratch);
        Longs keptHashes = new Longs(scratch)) {
      Fingerprints search = new Fingerprints(suspects, keptItems, keptHashes);
      try (Longs seen = new Longs(scratch, count / 2 + 1)) {
        sequence.forEach((items, hashes, size) -> search.noteSuspects(seen, hashes, size));
      }
      if (suspects.size() == 0) {
        return;
      }
      try (Longs wanted = new Longs(scratch, Math.min(count, 2 * suspects.size()))) {
        for (long i = 0; i < suspects.size(); i++) {
          addToFilter(wanted, suspects.get(i));
        }
        sequence.forEach((items, hashes, size) -> search.keep(wanted, items, hashes, size));
      }
      try (Longs set = new Longs(scratch, keptHashes.size() + keptHashes.size() / 2 + 1)) {
        for (long i = 0; i < keptHashes.size(); i++) {
          if (!addToSet(set, keptHashes.get(i))) {
            repeats.accept(keptItems.get(i));
          }
        }
      }
    }
  }

  private void noteSuspects(Longs seen, long[] hashes, int count) {
    // This only brings the words into the cache. They are read again, since two may be the same.
    fetchWords(seen, hashes, count);
    for (int i = 0; i < count; i++) {
      if (!addToFilter(seen, hashes[i])) {
        suspects.add(hashes[i]);
      }
    }
  }

  private void keep(Longs wanted, long[] items, long[] hashes, int count) {
    fetchWords(wanted, hashes, count);
    for (int i = 0; i < count; i++) {
      if ((bitsOf(hashes[i]) & ~words[i]) == 0) {
        keptItems.add(items[i]);
        keptHashes.add(hashes[i]);
      }
    }
  }

  /** In a loop that does nothing else, the processor waits for many cache misses at once. */
  private void fetchWords(Longs filter, long[] hashes, int count) {
    if (words.length < count) {
      words = new int[count];
    }
    for (int i = 0; i < count; i++) {
      words[i] = (int) filter.get(placeOf(hashes[i], filter));
    }
  }

  /**
   * Returns whether the hash is certainly new. All its bits are in one word, for one cache miss.
   */
  private static boolean addToFilter(Longs filter, long hash) {
    long place = placeOf(hash, filter);
    int word = (int) filter.get(place);
    int marked = word | bitsOf(hash);
    filter.set(place, marked);
    return marked != word;
  }

  /** Four of a word's 32 bits, chosen by the low 20 bits of the hash. */
  private static int bitsOf(long hash) {
    int low = (int) hash;
    return 1 << low | 1 << (low >>> 5) | 1 << (low >>> 10) | 1 << (low >>> 15);
  }

  /** Scales the high bits of the hash to the table's size, which is quicker than a division. */
  private static long placeOf(long hash, Longs table) {
    return Math.multiplyHigh(hash >>> 1, 2 * table.size());
  }

  /** Adds to a set with linear probing, where 0 is a free slot. Returns whether the hash is new. */
  private static boolean addToSet(Longs set, long hash) {
    long value = hash == 0 ? 1 : hash;
    long slot = placeOf(value, set);
    while (set.get(slot) != 0 && set.get(slot) != value) {
      slot = slot + 1 == set.size() ? 0 : slot + 1;
    }
    boolean isNew = set.get(slot) == 0;
    set.set(slot, value);
    return isNew;
  }
}
