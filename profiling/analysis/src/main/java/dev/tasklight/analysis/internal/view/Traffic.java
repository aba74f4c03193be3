package dev.tasklight.analysis.internal.view;

import dev.tasklight.analysis.internal.model.Messages;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The heat map. With many ranks, each row and column stands for {@code group} of them. */
record Traffic(int ranks, int group, List<Cell> cells) {
  private static final int MOST_ROWS = 64;

  record Cell(int from, int to, long count, long bytes) {
    Cell plus(Cell other) {
      return new Cell(from, to, count + other.count, bytes + other.bytes);
    }
  }

  static Traffic of(Messages messages) {
    int ranks = messages.matrix().length;
    int group = (ranks - 1) / MOST_ROWS + 1;
    Map<Integer, Cell> cells = new TreeMap<>();
    for (int from = 0; from < ranks; from++) {
      for (int to = 0; to < ranks; to++) {
        if (messages.matrix()[from][to] > 0) {
          Cell cell =
              new Cell(
                  from / group,
                  to / group,
                  messages.matrix()[from][to],
                  messages.bytesMatrix()[from][to]);
          cells.merge(cell.from() * MOST_ROWS + cell.to(), cell, Cell::plus);
        }
      }
    }
    return new Traffic(ranks, group, List.copyOf(cells.values()));
  }
}
