package dev.tasklight.workloads.internal.cholesky;

/**
 * A matrix of order n in square tiles, of which the last row and column may be smaller, dealt 2D
 * block-cyclically to a grid of ranks.
 */
record Tiling(int n, int tile, int gridRows, int gridColumns) {
  /** Uses the squarest grid, with no more rows than columns. */
  static Tiling of(int n, int tile, int ranks) {
    int gridRows = (int) Math.sqrt(ranks);
    while (ranks % gridRows != 0) {
      gridRows--;
    }
    return new Tiling(n, Math.min(tile, n), gridRows, ranks / gridRows);
  }

  /** The number of tiles along a side. */
  int tiles() {
    return (n + tile - 1) / tile;
  }

  /** The first matrix row of tile row m. */
  int first(int m) {
    return m * tile;
  }

  /** The number of matrix rows in tile row m. */
  int size(int m) {
    return Math.min(tile, n - first(m));
  }

  int owner(int m, int k) {
    return m % gridRows * gridColumns + k % gridColumns;
  }

  /** About what one rank's share of the lower triangle takes. */
  double bytesPerRank() {
    double tilesInAll = tiles() * (tiles() + 1.0) / 2;
    double perTile = (double) Double.BYTES * tile * tile + 100;
    return Math.ceil(tilesInAll / (gridRows * gridColumns)) * perTile;
  }
}
