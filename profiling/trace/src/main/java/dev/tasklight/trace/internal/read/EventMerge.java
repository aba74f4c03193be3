package dev.tasklight.trace.internal.read;

import dev.tasklight.trace.TraceVisitor;
import java.io.IOException;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;

/** Interleaves streams in time order, with a binary heap. */
final class EventMerge {
  private final StreamCursor[] cursors;
  private final long[] orders;
  private int size;

  EventMerge(List<StreamCursor.Plan> plans, ChunkLoader loader) throws IOException {
    size = plans.size();
    cursors = new StreamCursor[size];
    for (int i = 0; i < size; i++) {
      cursors[i] = new StreamCursor(plans.get(i), loader);
    }
    Arrays.sort(cursors, Comparator.comparingLong(StreamCursor::order));
    orders = Arrays.stream(cursors).mapToLong(StreamCursor::order).toArray();
  }

  boolean hasNext() {
    return size > 0 && orders[0] != StreamCursor.DONE;
  }

  long nextNs() {
    return orders[0] >> 2;
  }

  void step(TraceVisitor visitor) throws IOException {
    StreamCursor cursor = cursors[0];
    cursor.step(visitor);
    long order = cursor.order();
    if (order != StreamCursor.DONE && isStillFirst(order)) {
      orders[0] = order;
    } else {
      sink(cursor, order);
    }
  }

  private boolean isStillFirst(long order) {
    return (size < 2 || orders[1] >= order) && (size < 3 || orders[2] >= order);
  }

  private void sink(StreamCursor top, long topOrder) {
    StreamCursor cursor = top;
    long order = topOrder;
    if (order == StreamCursor.DONE) {
      size--;
      cursor = cursors[size];
      order = orders[size];
    }
    int at = 0;
    for (int child = 1; child < size; child = 2 * at + 1) {
      if (child + 1 < size && orders[child + 1] < orders[child]) {
        child++;
      }
      if (orders[child] >= order) {
        break;
      }
      cursors[at] = cursors[child];
      orders[at] = orders[child];
      at = child;
    }
    cursors[at] = cursor;
    orders[at] = order;
  }

  void visitAll(TraceVisitor visitor) throws IOException {
    while (hasNext()) {
      step(visitor);
    }
  }
}
