package dev.tasklight.analysis.internal.view;

import dev.tasklight.analysis.internal.model.Messages;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.LongStream;

/**
 * The heat map. With many ranks, each row and column stands for {@code group} of them.
 *
 * @param busiest the pairs of single ranks with the most bytes, and those with the most messages
 */
record Traffic(int ranks, int group, List<Cell> cells, List<Cell> busiest) {
  private static final int MOST_ROWS = 64;
  private static final int MOST_PAIRS = 100;

  record Cell(int from, int to, long count, long bytes) {
    Cell plus(Cell other) {
      return new Cell(from, to, count + other.count, bytes + other.bytes);
    }
  }

  static Traffic of(Messages messages) {
    int ranks = messages.matrix().length;
    int group = (ranks - 1) / MOST_ROWS + 1;
    Map<Integer, Cell> cells = new TreeMap<>();
    pairs(messages)
        .mapToObj(pair -> cell(messages, pair, group))
        .forEach(cell -> cells.merge(cell.from() * MOST_ROWS + cell.to(), cell, Cell::plus));
    List<Cell> busiest =
        LongStream.concat(
                LongestRows.of(
                    pairs(messages), MOST_PAIRS, pair -> cell(messages, pair, 1).bytes()),
                LongestRows.of(
                    pairs(messages), MOST_PAIRS, pair -> cell(messages, pair, 1).count()))
            .distinct()
            .mapToObj(pair -> cell(messages, pair, 1))
            .toList();
    return new Traffic(ranks, group, List.copyOf(cells.values()), busiest);
  }

  /** The places in the matrix, row after row, of the pairs that sent anything. */
  private static LongStream pairs(Messages messages) {
    long ranks = messages.matrix().length;
    return LongStream.range(0, ranks * ranks).filter(pair -> cell(messages, pair, 1).count() > 0);
  }

  private static Cell cell(Messages messages, long pair, int group) {
    int from = (int) (pair / messages.matrix().length);
    int to = (int) (pair % messages.matrix().length);
    return new Cell(
        from / group, to / group, messages.matrix()[from][to], messages.bytesMatrix()[from][to]);
  }
}
