package dev.tasklight.analysis.internal.view;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.IntConsumer;
import java.util.function.LongFunction;
import java.util.function.LongPredicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Numbered rows in a {@link BlockFile}, of which some may be absent. Only each block's position and
 * extent in time are in memory, so a question reads no more than the blocks that it touches.
 */
final class Table<T> {
  static final int BLOCK_ROWS = 1024;

  /** Finding and inflating a block costs about as much as decoding this many rows. */
  private static final int ROWS_FOR_A_READ = 64;

  private final BlockFile file;
  private final RowFormat<T> format;
  private final long[] positions;
  private final long[] rowCounts;
  private final long[] firstBeginNs;
  private final long[] lastEndNs;
  private final TimeIndex index;

  /** Opens a table that {@link #write} described in a directory. */
  Table(BlockFile file, RowFormat<T> format, BlockReader directory) {
    this.file = file;
    this.format = format;
    positions = directory.numbers();
    rowCounts = directory.numbers();
    firstBeginNs = directory.numbers();
    lastEndNs = directory.numbers();
    index =
        new TimeIndex(
            positions.length, block -> firstBeginNs[(int) block], block -> lastEndNs[(int) block]);
  }

  /** Writes the rows numbered from 0 up to a count, on all cores. */
  static <T> void write(
      BlockFile file,
      RowFormat<T> format,
      long count,
      LongFunction<@Nullable T> rows,
      BlockWriter directory) {
    int blocks = blocksFor(count);
    long[] positions = new long[blocks];
    long[] rowCounts = new long[blocks];
    long[] firstBeginNs = new long[blocks];
    long[] lastEndNs = new long[blocks];
    IntConsumer writeBlock =
        block -> {
          BlockWriter out = new BlockWriter();
          long written = 0;
          long beginNs = Long.MAX_VALUE;
          long endNs = Long.MIN_VALUE;
          long next = (long) block * BLOCK_ROWS;
          for (long id = next, end = Math.min(count, id + BLOCK_ROWS); id < end; id++) {
            T row = rows.apply(id);
            if (row != null) {
              format.writer().accept(row, out.number(id - next));
              next = id + 1;
              written++;
            }
            if (row instanceof Part.Timed timed) {
              beginNs = Math.min(beginNs, timed.beginNs());
              endNs = Math.max(endNs, timed.endNs());
            }
          }
          positions[block] = written == 0 ? 0 : file.append(out.toArray());
          rowCounts[block] = written;
          firstBeginNs[block] = beginNs;
          lastEndNs[block] = endNs;
        };
    IntStream.range(0, blocks).parallel().forEach(writeBlock);
    directory.numbers(positions).numbers(rowCounts).numbers(firstBeginNs).numbers(lastEndNs);
  }

  static int blocksFor(long rows) {
    return Math.toIntExact((rows + BLOCK_ROWS - 1) / BLOCK_ROWS);
  }

  int blocks() {
    return positions.length;
  }

  /** The rows of one block, in their order. */
  List<T> block(long block) {
    return read(block, id -> true);
  }

  /** Those of some rows that are there, in their order. */
  List<T> get(LongStream ids) {
    Set<Long> wanted = ids.filter(id -> id >= 0).boxed().collect(Collectors.toSet());
    return wanted.stream()
        .map(id -> id / BLOCK_ROWS)
        .filter(block -> block < blocks())
        .distinct()
        .sorted()
        .flatMap(block -> read(block, wanted::contains).stream())
        .toList();
  }

  /** The rows that overlap or touch a stretch of time, in their order. */
  Stream<T> overlapping(long fromNs, long toNs) {
    return index
        .overlapping(fromNs, toNs)
        .mapToObj(this::block)
        .flatMap(List::stream)
        .filter(
            row ->
                row instanceof Part.Timed timed
                    && timed.beginNs() <= toNs
                    && timed.endNs() >= fromNs);
  }

  /** Whether the index alone shows that more than so many rows lie within a stretch of time. */
  boolean surelyHasMoreThan(long rows, long fromNs, long toNs) {
    return rows
        < index
            .overlapping(fromNs, toNs)
            .filter(block -> firstBeginNs[(int) block] >= fromNs && lastEndNs[(int) block] <= toNs)
            .limit(rows + 1)
            .map(block -> rowCounts[(int) block])
            .sum();
  }

  /** What it costs, in rows, to read the blocks that begin within a stretch of time. */
  long costOfReading(long fromNs, long toNs) {
    return index
        .overlapping(fromNs, toNs)
        .filter(block -> firstBeginNs[(int) block] >= fromNs)
        .map(block -> ROWS_FOR_A_READ + rowCounts[(int) block])
        .sum();
  }

  private List<T> read(long block, LongPredicate wanted) {
    List<T> rows = new ArrayList<>();
    if (rowCounts[(int) block] > 0) {
      BlockReader in = new BlockReader(file.read(positions[(int) block]));
      for (long id = block * BLOCK_ROWS; in.hasMore(); id++) {
        id += in.number();
        T row = format.reader().read(id, in);
        if (wanted.test(id)) {
          rows.add(row);
        }
      }
    }
    return rows;
  }
}
