package dev.tasklight.trace.internal.read;

import dev.tasklight.trace.TracedRank;
import java.util.AbstractList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.RandomAccess;

/**
 * Every rank of a job. The missing ones take no memory, however many a file says that there were.
 */
final class RankList extends AbstractList<TracedRank> implements RandomAccess {
  private static final TracedRank.Clock NO_CLOCK = new TracedRank.Clock(0, 0, 0, 0, 0);

  private final int size;
  private final Map<Integer, TracedRank> found;

  RankList(int size, Map<Integer, TracedRank> found) {
    this.size = size;
    this.found = found;
  }

  @Override
  public TracedRank get(int rank) {
    TracedRank known = found.get(Objects.checkIndex(rank, size));
    return known != null
        ? known
        : new TracedRank(
            rank,
            TracedRank.State.MISSING,
            0,
            0,
            0,
            0,
            Map.of(),
            Map.of(),
            NO_CLOCK,
            List.of(),
            List.of());
  }

  @Override
  public int size() {
    return size;
  }
}
