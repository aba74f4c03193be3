package dev.tasklight.comm.internal.message;

import java.util.ArrayList;
import java.util.List;

/**
 * A rank's place in the binomial tree rooted at rank 0. A subtree is a run of consecutive ranks, so
 * combining a rank's value with its children's, in order, keeps rank order.
 */
public record RankTree(int parent, List<Integer> children) {
  public static final int NO_PARENT = -1;

  public static RankTree of(int rank, int ranks) {
    int span = rank == 0 ? ranks : Integer.lowestOneBit(rank);
    List<Integer> children = new ArrayList<>();
    for (int step = 1; step < span && rank + step < ranks; step *= 2) {
      children.add(rank + step);
    }
    return new RankTree(rank == 0 ? NO_PARENT : rank - span, List.copyOf(children));
  }

  /** The neighbour through which a message goes from one rank to another along the tree. */
  public static int nextHop(int from, int to, int ranks) {
    int span = from == 0 ? ranks : Integer.lowestOneBit(from);
    return to > from && to - from < span ? from + Integer.highestOneBit(to - from) : from - span;
  }

  public List<Integer> neighbours() {
    List<Integer> all = new ArrayList<>(children);
    if (parent != NO_PARENT) {
      all.add(parent);
    }
    return all;
  }
}
