package dev.tasklight.workloads.internal.jacobi;

import java.util.List;

/** A side of a tile, and the step in tile coordinates that crosses it. */
enum Side {
  NORTH(-1, 0),
  SOUTH(1, 0),
  WEST(0, -1),
  EAST(0, 1);

  static final List<Side> ALL = List.of(values());

  final int di;
  final int dj;

  Side(int di, int dj) {
    this.di = di;
    this.dj = dj;
  }

  Side opposite() {
    return switch (this) {
      case NORTH -> SOUTH;
      case SOUTH -> NORTH;
      case WEST -> EAST;
      case EAST -> WEST;
    };
  }
}
