package dev.tasklight.comm.internal.transport;

import java.io.IOException;
import java.util.List;

/** Lets each rank publish a short word, such as its address, before any transport connects them. */
public interface Exchange {
  int LONGEST_WORD = 200;

  /**
   * Gives every rank's word, in rank order. Blocks until all ranks have called it. A word may be
   * fetched from the launcher only when it is first read, so read no more than you need. Reading
   * can throw an {@link java.io.UncheckedIOException}, and is for one thread at a time.
   *
   * @param word up to {@link #LONGEST_WORD} ASCII characters, with no space and no equals sign
   */
  List<String> allGather(String word) throws IOException;

  /** Tells the launcher that this rank ends in good order. */
  void finish();

  /** The same, in a process whose libmpi has talked to the launcher too, and has finished. */
  default void finishAfterMpi() {
    finish();
  }
}
