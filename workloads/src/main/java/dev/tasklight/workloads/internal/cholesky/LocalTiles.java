package dev.tasklight.workloads.internal.cholesky;

import dev.tasklight.workloads.internal.harness.BadInputException;
import dev.tasklight.workloads.internal.harness.Memory;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** One rank's tiles of a lower triangle, each in column-major order. */
final class LocalTiles {
  /** A tile's row and column. */
  record Index(int m, int k) implements Comparable<Index> {
    /** By columns, the order in which the factorisation needs them. */
    @Override
    public int compareTo(Index other) {
      return k != other.k ? Integer.compare(k, other.k) : Integer.compare(m, other.m);
    }
  }

  /** Gives the entry in row i and column j, where i >= j. */
  @FunctionalInterface
  interface Entries {
    double at(int i, int j);
  }

  private final Tiling tiling;
  private final int rank;
  private final Map<Index, double[]> tiles = new HashMap<>();

  /** All entries are 0, and take no memory yet. */
  LocalTiles(Tiling tiling, int rank) {
    this.tiling = tiling;
    this.rank = rank;
  }

  Tiling tiling() {
    return tiling;
  }

  void requireMemory(int copies) {
    Memory.require(
        copies * tiling.bytesPerRank(), "a dense matrix of order " + tiling.n(), "use more ranks");
  }

  /** The tiles that this rank owns, column by column. */
  List<Index> owned() {
    List<Index> owned = new ArrayList<>();
    for (int k = 0; k < tiling.tiles(); k++) {
      for (int m = k; m < tiling.tiles(); m++) {
        if (tiling.owner(m, k) == rank) {
          owned.add(new Index(m, k));
        }
      }
    }
    return owned;
  }

  double[] tile(Index index) {
    return tiles.computeIfAbsent(index, x -> new double[tiling.size(x.m()) * tiling.size(x.k())]);
  }

  double[] remove(Index index) {
    double[] tile = tile(index);
    tiles.remove(index);
    return tile;
  }

  /** Adds to an entry of the lower triangle, if it is this rank's. */
  void add(int i, int j, double value) {
    Index index = indexOf(i, j);
    if (tiling.owner(index.m(), index.k()) == rank) {
      double[] tile = tile(index);
      int at = offset(index, i, j);
      tile[at] += value;
      if (Double.isInfinite(tile[at])) {
        throw new BadInputException(
            "the values of entry (" + (i + 1) + ", " + (j + 1) + ") add up to infinity");
      }
    }
  }

  double get(int i, int j) {
    Index index = indexOf(i, j);
    double[] tile = tiles.get(index);
    return tile == null ? 0 : tile[offset(index, i, j)];
  }

  boolean isEmpty() {
    return tiles.isEmpty();
  }

  /** Sets all of this rank's entries. */
  void fill(Entries entries) {
    for (Index index : owned()) {
      double[] tile = tile(index);
      int firstRow = tiling.first(index.m());
      int firstColumn = tiling.first(index.k());
      int rows = tiling.size(index.m());
      for (int c = 0; c < tiling.size(index.k()); c++) {
        for (int r = index.m() == index.k() ? c : 0; r < rows; r++) {
          tile[c * rows + r] = entries.at(firstRow + r, firstColumn + c);
        }
      }
    }
  }

  private Index indexOf(int i, int j) {
    return new Index(i / tiling.tile(), j / tiling.tile());
  }

  private int offset(Index index, int i, int j) {
    return (j - tiling.first(index.k())) * tiling.size(index.m()) + i - tiling.first(index.m());
  }
}
