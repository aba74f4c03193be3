package dev.tasklight.analysis.internal.replay;

import dev.tasklight.analysis.internal.store.Longs;
import dev.tasklight.analysis.internal.store.Scratch;
import java.util.Arrays;

/**
 * A priority queue of any size: a binary heap whose top is an array, and whose rest can spill. The
 * least key, then node, is first.
 *
 * <p>A program's seeds come by the million, and mostly in order. So once the array is full, what
 * comes in order goes to a plain list beside the heap.
 */
final class NodeQueue implements AutoCloseable {
  private static final int MOST_TOP_LONGS = 1 << 12;

  // Both hold a key and then a node for each place.
  private long[] top = new long[16];
  private final Longs rest;
  private long size;

  // The list, which is taken from the front.
  private final Longs listedKeys;
  private final Longs listedNodes;
  private long listFront;

  NodeQueue(Scratch scratch) {
    rest = new Longs(scratch);
    listedKeys = new Longs(scratch);
    listedNodes = new Longs(scratch);
  }

  boolean isEmpty() {
    return size == 0 && listIsEmpty();
  }

  /** {@link Long#MAX_VALUE} if it is empty. */
  long firstKey() {
    if (listIsFirst()) {
      return listedKeys.get(listFront);
    }
    return size == 0 ? Long.MAX_VALUE : top[0];
  }

  void add(long node, long key) {
    if (2 * size >= MOST_TOP_LONGS && followsList(key, node)) {
      listedKeys.add(key);
      listedNodes.add(node);
    } else {
      addToHeap(node, key);
    }
  }

  /** Returns its node. */
  long removeFirst() {
    return listIsFirst() ? listedNodes.get(listFront++) : removeFromHeap();
  }

  private boolean listIsEmpty() {
    return listFront == listedKeys.size();
  }

  private boolean listIsFirst() {
    return !listIsEmpty()
        && (size == 0 || !precedes(0, listedKeys.get(listFront), listedNodes.get(listFront)));
  }

  private boolean followsList(long key, long node) {
    long last = listedKeys.size() - 1;
    return listIsEmpty()
        || key > listedKeys.get(last)
        || (key == listedKeys.get(last) && node > listedNodes.get(last));
  }

  private void addToHeap(long node, long key) {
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

  private long removeFromHeap() {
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
    listedKeys.close();
    listedNodes.close();
  }
}
