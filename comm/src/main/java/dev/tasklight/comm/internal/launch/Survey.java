package dev.tasklight.comm.internal.launch;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.OptionalInt;

/** What the ranks find out about each other as they start, each reading only a few words. */
record Survey(Launch.AllGather exchange, int rank) {
  /** The most words that a rank reads in one round of a vote. Each round costs a barrier. */
  private static final int WORDS_PER_ROUND = 32;

  private static final int NOBODY = Integer.MAX_VALUE;

  /**
   * Returns the lowest rank that objects, if any does. After each round a rank knows of {@link
   * #WORDS_PER_ROUND} times as many of the ranks that follow it. All ranks must call this.
   */
  OptionalInt firstToObject(boolean objects) throws IOException {
    int first = objects ? rank : NOBODY;
    long known = 1;
    int ranks;
    do {
      List<String> words = exchange.of(Integer.toString(first));
      ranks = words.size();
      for (int i = 1; i < WORDS_PER_ROUND && i * known < ranks; i++) {
        first = Math.min(first, voteIn(read(words, rank + i * known)));
      }
      known *= WORDS_PER_ROUND;
    } while (known < ranks);
    return first == NOBODY ? OptionalInt.empty() : OptionalInt.of(first);
  }

  /**
   * Returns the masks of the ranks on this host, this one's first. Launchers mostly number a host's
   * ranks in a row. So it looks at ever more distant ranks, and stops when it has found as many as
   * the launcher counted and the next ones are elsewhere. All ranks must call this.
   */
  List<BitSet> masksOnHost(Seat own, OptionalInt counted) throws IOException {
    List<String> words = exchange.of(own.toWord());
    List<BitSet> masks = new ArrayList<>(List.of(own.cores()));
    int ranks = words.size();
    int elsewhere = 0;
    for (int i = 1; i < ranks && (elsewhere < 2 || masks.size() < counted.orElse(ranks)); i++) {
      Seat seat = Seat.parse(read(words, i % 2 == 0 ? rank - i / 2 : rank + (i + 1) / 2));
      if (seat.host().equals(own.host())) {
        masks.add(seat.cores());
        elsewhere = 0;
      } else {
        elsewhere++;
      }
    }
    return masks;
  }

  private static String read(List<String> words, long peer) throws IOException {
    try {
      return words.get(Math.floorMod(peer, words.size()));
    } catch (UncheckedIOException e) {
      throw e.getCause();
    }
  }

  private static int voteIn(String word) throws IOException {
    try {
      return Integer.parseInt(word);
    } catch (NumberFormatException e) {
      throw new IOException("a rank cast no vote; all ranks must use the same transport", e);
    }
  }
}
