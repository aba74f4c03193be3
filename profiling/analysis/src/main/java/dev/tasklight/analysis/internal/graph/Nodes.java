package dev.tasklight.analysis.internal.graph;

import dev.tasklight.analysis.internal.store.Longs;
import dev.tasklight.analysis.internal.store.Scratch;
import dev.tasklight.trace.Trace;
import dev.tasklight.trace.TracedThread;

/**
 * The nodes of an {@link ExecutedGraph}, column by column. A pass reads only the columns that it
 * needs, and most of them take 4 bytes for a node.
 *
 * <pre>
 *          task       message                           seed          barrier
 * begins   begin      send                              time          time
 * ends     end        receive                           time          time
 * data     key        bytes                             time held up  epoch
 * extras   priority   from 20 | to 20 | receiver 24
 * label    template   edge + 1 | message kind 6         template      graph
 *
 * An await has its task as data, and its graph as label.
 *
 * metas    | label | thread | flags 5 | kind 4 |
 * inputs   | node | position + 2 | recent 1 |
 * </pre>
 *
 * <p>A thread and a position get only as many bits as the trace needs. An input of a task is recent
 * if the task's worker has neither begun another task nor been idle since that input began.
 */
final class Nodes {
  static final long FAILED = 1L << 4;
  static final long CUT_OFF = 1L << 5;
  static final long NO_BEGIN = 1L << 6;
  static final long NO_END = 1L << 7;
  static final long LOST_INPUT = 1L << 8;
  static final int MESSAGE_KIND_BITS = 6;
  static final int RECEIVER_MASK = (1 << 24) - 1;

  private static final int KIND_MASK = 15;
  private static final int THREAD_SHIFT = 9;
  private static final NodeKind[] KINDS = NodeKind.values();

  final Longs begins;
  final Longs ends;
  final Longs data;

  /** The nodes that are not tasks, in order. */
  final Longs others;

  /** Ends with the last node whose extra is not 0, so a run without priorities has none. */
  private final Longs extras;

  final Longs metas;

  /** Where each node's inputs start. They end where the next node's start. */
  final Longs firstInputs;

  final Longs inputs;
  boolean anyOrderOnly;
  private final int labelShift;
  private final int threadMask;
  private final int inputNodeShift;

  Nodes(Trace trace, Scratch scratch) {
    begins = new Longs(scratch);
    ends = new Longs(scratch);
    data = new Longs(scratch);
    others = new Longs(scratch);
    extras = new Longs(scratch);
    metas = new Longs(scratch);
    firstInputs = new Longs(scratch);
    inputs = new Longs(scratch);
    int threadBits = bitsFor(trace.threads().size());
    labelShift = THREAD_SHIFT + threadBits;
    threadMask = (1 << threadBits) - 1;
    int mostInputs =
        trace.templates().stream().mapToInt(each -> each.inputs().size()).max().orElse(0);
    inputNodeShift = bitsFor(mostInputs - ExecutedGraph.INVOCATION) + 1;
  }

  private static int bitsFor(int largest) {
    return Integer.SIZE - Integer.numberOfLeadingZeros(largest);
  }

  /** Adds a node other than a task, which ends as it begins. */
  @SuppressWarnings("EnumOrdinal") // Never stored beyond this process.
  long add(NodeKind kind, TracedThread thread, long timeNs, long label, long datum) {
    long node = count();
    begins.add(timeNs);
    ends.add(timeNs);
    data.add(datum);
    metas.add(taskMeta(thread.index(), label) | kind.ordinal());
    firstInputs.add(inputs.size());
    others.add(node);
    return node;
  }

  /** Gives the newest node one more input. */
  void addInput(long node, int position) {
    inputs.add(input(node, position, false));
  }

  /** An element of {@link #metas}, with no flags. */
  long taskMeta(int thread, long label) {
    return label << labelShift | (long) thread << THREAD_SHIFT;
  }

  /** Makes an element for {@link #inputs}. */
  long input(long node, int position, boolean recent) {
    anyOrderOnly |= position == ExecutedGraph.ORDER_ONLY;
    long place = (long) (position - ExecutedGraph.INVOCATION) << 1 | (recent ? 1 : 0);
    return node << inputNodeShift | place;
  }

  long count() {
    return metas.size();
  }

  long extra(long node) {
    return node < extras.size() ? extras.get(node) : 0;
  }

  void setExtra(long node, long value) {
    if (node < extras.size()) {
      extras.set(node, value);
    } else if (value != 0) {
      extras.extend(node + 1 - extras.size());
      extras.set(node, value);
    }
  }

  boolean has(long node, long flags) {
    return (metas.get(node) & flags) != 0;
  }

  void raise(long node, long flags) {
    metas.set(node, metas.get(node) | flags);
  }

  void lower(long node, long flags) {
    metas.set(node, metas.get(node) & ~flags);
  }

  long firstInput(long node) {
    return firstInputs.get(node);
  }

  long inputsEnd(long node) {
    return node + 1 < count() ? firstInputs.get(node + 1) : inputs.size();
  }

  NodeKind kind(long node) {
    return kindIn(metas.get(node));
  }

  int thread(long node) {
    return threadIn(metas.get(node));
  }

  int label(long node) {
    return labelIn(metas.get(node));
  }

  /** Whether a task's last input is one that its own worker made, with nothing else done since. */
  boolean wasHandedOn(long task, long readyNs) {
    for (long at = firstInput(task), end = inputsEnd(task); at < end; at++) {
      long input = inputs.get(at);
      long source = nodeIn(input);
      if (isRecentIn(input) && thread(source) == thread(task) && ends.get(source) == readyNs) {
        return true;
      }
    }
    return false;
  }

  // The fields of an element of metas.

  static NodeKind kindIn(long meta) {
    return KINDS[(int) meta & KIND_MASK];
  }

  /** {@link NodeKind#TASK} is the first kind. */
  static boolean isTaskIn(long meta) {
    return (meta & KIND_MASK) == 0;
  }

  int threadIn(long meta) {
    return (int) (meta >>> THREAD_SHIFT) & threadMask;
  }

  int labelIn(long meta) {
    return (int) (meta >>> labelShift);
  }

  // The fields of an element of inputs.

  long nodeIn(long input) {
    return input >>> inputNodeShift;
  }

  int positionIn(long input) {
    return (((int) input & ((1 << inputNodeShift) - 1)) >> 1) + ExecutedGraph.INVOCATION;
  }

  private static boolean isRecentIn(long input) {
    return (input & 1) != 0;
  }
}
