package dev.tasklight.trace;

import java.util.Set;

/**
 * A part of a trace: the times from {@code fromNs} to {@code toNs}, both included, on some ranks.
 * Reading a window loads only the chunks that overlap it, so it is quick even in a huge trace.
 * Spans that cross its edges are clipped to it. This reads the third second of two ranks:
 *
 * <pre>{@code
 * trace.read(Window.between(2_000_000_000L, 3_000_000_000L).onRanks(Set.of(0, 1)), visitor);
 * }</pre>
 *
 * @param ranks the ranks to read; empty for all
 */
public record Window(long fromNs, long toNs, Set<Integer> ranks) {
  public static final Window ALL = new Window(Long.MIN_VALUE, Long.MAX_VALUE, Set.of());

  public Window {
    if (toNs < fromNs) {
      throw new IllegalArgumentException(
          "the window ends at " + toNs + " ns, before it starts at " + fromNs + " ns");
    }
    ranks = Set.copyOf(ranks);
  }

  public static Window between(long fromNs, long toNs) {
    return new Window(fromNs, toNs, Set.of());
  }

  public Window onRanks(Set<Integer> chosen) {
    return new Window(fromNs, toNs, chosen);
  }

  public boolean includesRank(int rank) {
    return ranks.isEmpty() || ranks.contains(rank);
  }
}
