package dev.tasklight.workloads.internal.jacobi;

import java.util.Arrays;

/**
 * One tile's unknowns, row by row, inside a frame of ghost cells. The frame holds a neighbour's
 * values, or at the rim of the square the boundary condition.
 */
@SuppressWarnings("ArrayRecordComponent") // One task at a time owns it, and changes it in place.
record Patch(int firstRow, int firstColumn, int rows, int columns, double spacing, double[] u) {
  /** Tile (i, j) of n x n unknowns on the unit square, all 0. */
  static Patch initial(int n, int tile, int i, int j) {
    int rows = Math.min(tile, n - i * tile);
    int columns = Math.min(tile, n - j * tile);
    double[] u = new double[(rows + 2) * (columns + 2)];
    Patch patch = new Patch(i * tile, j * tile, rows, columns, 1.0 / (n + 1), u);
    for (int r = 0; r <= rows + 1; r++) {
      for (int c = 0; c <= columns + 1; c++) {
        if ((i * tile + r) % (n + 1) == 0 || (j * tile + c) % (n + 1) == 0) {
          u[patch.at(r, c)] = patch.exact(r, c);
        }
      }
    }
    return patch;
  }

  /** Replaces each unknown by the mean of its four neighbours, and returns the largest change. */
  double relax() {
    double[] above = Arrays.copyOf(u, columns + 2);
    double largest = 0;
    for (int r = 1; r <= rows; r++) {
      double left = u[at(r, 0)];
      for (int c = 1; c <= columns; c++) {
        double old = u[at(r, c)];
        double mean = (above[c] + u[at(r + 1, c)] + left + u[at(r, c + 1)]) / 4;
        largest = Math.max(largest, Math.abs(mean - old));
        u[at(r, c)] = mean;
        above[c] = old;
        left = old;
      }
    }
    return largest;
  }

  /** The largest distance from the exact solution. */
  double error() {
    double largest = 0;
    for (int r = 1; r <= rows; r++) {
      for (int c = 1; c <= columns; c++) {
        largest = Math.max(largest, Math.abs(u[at(r, c)] - exact(r, c)));
      }
    }
    return largest;
  }

  /** A copy of the outermost unknowns on one side. */
  double[] border(Side side) {
    double[] values = new double[side.di == 0 ? rows : columns];
    Arrays.setAll(values, x -> u[along(side, x, 1)]);
    return values;
  }

  void setGhosts(Side side, double[] values) {
    for (int x = 0; x < values.length; x++) {
      u[along(side, x, 0)] = values[x];
    }
  }

  private int along(Side side, int x, int depth) {
    return switch (side) {
      case NORTH -> at(depth, x + 1);
      case SOUTH -> at(rows + 1 - depth, x + 1);
      case WEST -> at(x + 1, depth);
      case EAST -> at(x + 1, columns + 1 - depth);
    };
  }

  private int at(int r, int c) {
    return r * (columns + 2) + c;
  }

  /** A harmonic quadratic, which the five-point stencil reproduces with no truncation error. */
  private double exact(int r, int c) {
    double x = (firstColumn + c) * spacing;
    double y = (firstRow + r) * spacing;
    return x * x - y * y + x * y;
  }
}
