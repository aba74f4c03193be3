package dev.tasklight.analysis.internal.graph;

import dev.tasklight.analysis.internal.store.Longs;
import dev.tasklight.analysis.internal.store.Scratch;
import dev.tasklight.trace.TracedThread;

/**
 * The rows of an {@link ExecutedGraph}.
 *
 * <pre>
 *         task       message                           seed          barrier
 * BEGIN   begin      send                              time          time
 * END     end        receive                           time          time
 * INPUTS  where its inputs start; they end where the next row's start
 * DATA    key        bytes                             time held up  epoch
 * EXTRA   priority   from 20 | to 20 | receiver 24
 * label   template   edge + 1                          template      graph
 *
 * An await has its task as DATA, and its graph as label.
 *
 *         63   60 59          54 53   48 47    24 23    0
 * META   | kind  | message kind | flags | thread | label |
 * </pre>
 */
final class Nodes {
  static final int BEGIN = 0;
  static final int END = 1;
  static final int META = 2;
  static final int INPUTS = 3;
  static final int DATA = 4;
  static final int EXTRA = 5;
  private static final int ROW_LONGS = 6;

  static final long FAILED = 1L << 48;
  static final long CUT_OFF = 1L << 49;
  static final long NO_BEGIN = 1L << 50;
  static final long NO_END = 1L << 51;
  static final long LOST_INPUT = 1L << 52;
  static final long HANDED_ON = 1L << 53;
  static final int MESSAGE_KIND_SHIFT = 54;
  static final int FIELD_MASK = (1 << 24) - 1;

  /** An input is a node in its low bits, under a signed position. */
  private static final int POSITION_SHIFT = 40;

  private static final NodeKind[] KINDS = NodeKind.values();

  private final Longs rows;
  private final Longs inputs;
  private long count;

  Nodes(Scratch scratch) {
    rows = new Longs(scratch);
    inputs = new Longs(scratch);
  }

  @SuppressWarnings("EnumOrdinal") // Never stored beyond this process.
  long add(NodeKind kind, TracedThread thread, long timeNs, int label) {
    long row = rows.extend(ROW_LONGS);
    rows.set(row + BEGIN, timeNs);
    rows.set(row + END, timeNs);
    rows.set(row + META, (long) kind.ordinal() << 60 | (long) thread.index() << 24 | label);
    rows.set(row + INPUTS, inputs.size());
    return count++;
  }

  /** Gives the newest node one more input. */
  void addInput(long node, int position) {
    inputs.add((long) position << POSITION_SHIFT | node);
  }

  long count() {
    return count;
  }

  long get(long node, int column) {
    return rows.get(node * ROW_LONGS + column);
  }

  void set(long node, int column, long value) {
    rows.set(node * ROW_LONGS + column, value);
  }

  boolean has(long node, long flags) {
    return (get(node, META) & flags) != 0;
  }

  void raise(long node, long flags) {
    set(node, META, get(node, META) | flags);
  }

  void lower(long node, long flags) {
    set(node, META, get(node, META) & ~flags);
  }

  NodeKind kind(long node) {
    return KINDS[(int) (get(node, META) >>> 60)];
  }

  int thread(long node) {
    return (int) (get(node, META) >>> 24) & FIELD_MASK;
  }

  int label(long node) {
    return (int) get(node, META) & FIELD_MASK;
  }

  long inputsEnd(long node) {
    return node + 1 < count ? get(node + 1, INPUTS) : inputs.size();
  }

  long inputNode(long input) {
    return inputs.get(input) & ((1L << POSITION_SHIFT) - 1);
  }

  int inputPosition(long input) {
    return (int) (inputs.get(input) >> POSITION_SHIFT);
  }
}
