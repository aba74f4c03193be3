package dev.tasklight.trace.internal.format;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What one rank's small ids stand for. */
final class IdTable<T> {
  /** Ids are dense, so a larger leap is not explained by a few lost definitions. */
  private static final int MAX_LEAP = 1024;

  private final String what;
  private final List<@Nullable T> entries = new ArrayList<>();

  IdTable(String what) {
    this.what = what;
  }

  void put(int id, T entry) {
    if (id > entries.size() + MAX_LEAP) {
      throw new MalformedException(what + " " + id + " is out of sequence");
    }
    while (entries.size() <= id) {
      entries.add(null);
    }
    entries.set(id, entry);
  }

  /** The id of an entry, or -1. */
  int idOf(T entry) {
    return entries.indexOf(entry);
  }

  T get(long id) {
    T entry = id >= 0 && id < entries.size() ? entries.get((int) id) : null;
    if (entry == null) {
      throw new MalformedException("the definition of " + what + " " + id + " is missing");
    }
    return entry;
  }
}
