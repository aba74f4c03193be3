package dev.tasklight.analysis.internal.replay;

import static dev.tasklight.analysis.internal.graph.ExecutedGraph.NONE;

import dev.tasklight.analysis.internal.store.Longs;
import dev.tasklight.analysis.internal.store.Scratch;

/**
 * Priority queues of nodes, off the heap: pairing heaps whose links are columns, so a node can be
 * in only one queue at a time. A queue is named by its first node. The least key, then node, is
 * first.
 */
final class NodeQueues implements AutoCloseable {
  private static final int KEY = 0;
  private static final int CHILD = 1;
  private static final int SIBLING = 2;
  private static final int ROW_LONGS = 3;

  private final Longs rows;

  NodeQueues(Scratch scratch, long nodes) {
    rows = new Longs(scratch, nodes * ROW_LONGS);
  }

  long key(long node) {
    return get(node, KEY);
  }

  /** Returns the queue with the node in it. */
  long add(long queue, long node, long key) {
    set(node, KEY, key);
    set(node, CHILD, NONE);
    return meld(queue, node);
  }

  /** Returns the queue without its first node. */
  long removeFirst(long queue) {
    long pairs = NONE;
    for (long one = get(queue, CHILD); one != NONE; ) {
      long other = get(one, SIBLING);
      long next = other == NONE ? NONE : get(other, SIBLING);
      long pair = meld(other, one);
      set(pair, SIBLING, pairs);
      pairs = pair;
      one = next;
    }
    long rest = NONE;
    while (pairs != NONE) {
      long next = get(pairs, SIBLING);
      rest = meld(rest, pairs);
      pairs = next;
    }
    return rest;
  }

  private long meld(long queue, long other) {
    if (queue == NONE) {
      return other;
    }
    boolean staysFirst = key(queue) < key(other) || (key(queue) == key(other) && queue < other);
    long parent = staysFirst ? queue : other;
    long child = staysFirst ? other : queue;
    set(child, SIBLING, get(parent, CHILD));
    set(parent, CHILD, child);
    return parent;
  }

  private long get(long node, int column) {
    return rows.get(node * ROW_LONGS + column);
  }

  private void set(long node, int column, long value) {
    rows.set(node * ROW_LONGS + column, value);
  }

  @Override
  public void close() {
    rows.close();
  }
}
