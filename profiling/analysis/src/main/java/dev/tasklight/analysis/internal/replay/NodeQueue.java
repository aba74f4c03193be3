package dev.tasklight.analysis.internal.replay;

import dev.tasklight.analysis.internal.store.Longs;
import dev.tasklight.analysis.internal.store.Scratch;
import java.util.Arrays;

/**
 * A priority queue of any size: a binary heap whose top is an array, and whose rest can spill. The
 * least key, then node, is first.
 */
final class NodeQueue implements AutoCloseable {
  private static final int MOST_TOP_LONGS = 1 << 12;

  // Both hold a key and then a node for each place.
  private long[] top = new long[16];
  private final Longs rest;
  private long size;

  NodeQueue(Scratch scratch) {
    rest = new Longs(scratch);
  }

  boolean isEmpty() {
    return size == 0;
  }

  /** {@link Long#MAX_VALUE} if it is empty. */
  long firstKey() {
    return size == 0 ? Long.MAX_VALUE : top[0];
  }

  void add(long node, long key) {
    if (2 * size == top.length + rest.size()) {
      grow();
    }
    long place = size++;
    while (place > 0 && !precedes((place - 1) >> 1, key, node)) {
      long parent = (place - 1) >> 1;
      put(place, get(2 * parent), get(2 * parent + 1));
      place = parent;
    }
    put(place, key, node);
  }

  /** Returns its node. */
  long removeFirst() {
    long first = top[1];
    size--;
    long key = get(2 * size);
    long node = get(2 * size + 1);
    long place = 0;
    for (long child = 1; child < size; child = 2 * place + 1) {
      if (child + 1 < size && precedes(child + 1, get(2 * child), get(2 * child + 1))) {
        child++;
      }
      if (!precedes(child, key, node)) {
        break;
      }
      put(place, get(2 * child), get(2 * child + 1));
      place = child;
    }
    put(place, key, node);
    return first;
  }

  private boolean precedes(long place, long key, long node) {
    long own = get(2 * place);
    return own < key || (own == key && get(2 * place + 1) < node);
  }

  private long get(long index) {
    return index < MOST_TOP_LONGS ? top[(int) index] : rest.get(index - MOST_TOP_LONGS);
  }

  private void put(long place, long key, long node) {
    long index = 2 * place;
    if (index < MOST_TOP_LONGS) {
      top[(int) index] = key;
      top[(int) index + 1] = node;
    } else {
      rest.set(index - MOST_TOP_LONGS, key);
      rest.set(index - MOST_TOP_LONGS + 1, node);
    }
  }

  private void grow() {
    if (top.length < MOST_TOP_LONGS) {
      top = Arrays.copyOf(top, 2 * top.length);
    } else {
      rest.extend(MOST_TOP_LONGS);
    }
  }

  @Override
  public void close() {
    rest.close();
  }
}
