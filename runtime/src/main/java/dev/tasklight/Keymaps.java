package dev.tasklight;

import java.util.function.ToIntFunction;
import java.util.function.ToLongFunction;

/**
 * The usual placements of tasks and data on ranks. Each comes in two forms: one makes a keymap from
 * the parts of a key, and the other gives the rank for plain numbers.
 *
 * <pre>{@code
 * g.template("gemm", Ij.class).keymap(Keymaps.blockCyclic(world.ranks(), Ij::i, Ij::j));
 * g.longTemplate("strip").keymap(k -> Keymaps.blocks(world.ranks(), strips, k));
 * }</pre>
 */
public final class Keymaps {
  private Keymaps() {}

  /**
   * Deals tiles over a grid of P by Q ranks, as ScaLAPACK does: the rank is {@code (row mod P) * Q
   * + (column mod Q)}. The grid is as square as the number of ranks allows, with P at most Q.
   */
  public static int blockCyclic(int ranks, long row, long column) {
    int rows = gridRows(ranks);
    return inGrid(rows, ranks / rows, row, column);
  }

  /** The keymap that applies {@link #blockCyclic(int, long, long)} to a key's row and column. */
  public static <K> ToIntFunction<K> blockCyclic(
      int ranks, ToLongFunction<K> row, ToLongFunction<K> column) {
    int rows = gridRows(ranks);
    int columns = ranks / rows;
    return key -> inGrid(rows, columns, row.applyAsLong(key), column.applyAsLong(key));
  }

  /**
   * Cuts the indices from 0 to {@code count - 1} into one contiguous block for each rank. If they
   * do not divide evenly, the first blocks are longer by one.
   *
   * @throws IllegalArgumentException if the index is outside that range
   */
  public static int blocks(int ranks, long count, long index) {
    checkRanks(ranks);
    if (index < 0 || index >= count) {
      throw new IllegalArgumentException(
          "index " + index + " is not among the " + count + " that are placed in blocks");
    }
    long length = count / ranks;
    long longBlocks = count % ranks;
    long inLongBlocks = longBlocks * length + longBlocks;
    return (int) (index < inLongBlocks ? index / (length + 1) : (index - longBlocks) / length);
  }

  /** The keymap that applies {@link #blocks(int, long, long)} to a key's index. */
  public static <K> ToIntFunction<K> blocks(int ranks, long count, ToLongFunction<K> index) {
    checkRanks(ranks);
    return key -> blocks(ranks, count, index.applyAsLong(key));
  }

  private static int inGrid(int rows, int columns, long row, long column) {
    return Math.floorMod(row, rows) * columns + Math.floorMod(column, columns);
  }

  private static int gridRows(int ranks) {
    checkRanks(ranks);
    int rows = (int) Math.sqrt(ranks);
    while (ranks % rows != 0) {
      rows--;
    }
    return rows;
  }

  private static void checkRanks(int ranks) {
    if (ranks < 1) {
      throw new IllegalArgumentException("the number of ranks must be 1 or more: " + ranks);
    }
  }
}
