package dev.tasklight.comm.internal.launch;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.AbstractList;
import java.util.HashMap;
import java.util.Map;

/** The ranks' words in a launcher's store. Each is looked up when it is first read. */
final class FetchedWords extends AbstractList<String> {
  /** Asks the launcher for one rank's word. */
  interface Store {
    String lookUp(int rank) throws IOException;
  }

  private final int ranks;
  private final Store store;
  private final Map<Integer, String> known = new HashMap<>();

  FetchedWords(int ranks, Store store) {
    this.ranks = ranks;
    this.store = store;
  }

  @Override
  public String get(int rank) {
    return known.computeIfAbsent(rank, this::fetch);
  }

  @Override
  public int size() {
    return ranks;
  }

  private String fetch(int rank) {
    try {
      return store.lookUp(rank);
    } catch (IOException e) {
      throw new UncheckedIOException(e.getMessage(), e);
    }
  }
}
