package dev.tasklight.trace.internal.read;

import dev.tasklight.trace.TraceVisitor;
import dev.tasklight.trace.internal.format.TaskBatch;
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
    Arrays.sort(
        cursors,
        Comparator.comparingLong(StreamCursor::order).thenComparing(StreamCursor::breakTie));
    orders = Arrays.stream(cursors).mapToLong(StreamCursor::order).toArray();
  }

  boolean hasNext() {
    return size > 0 && orders[0] != StreamCursor.DONE;
  }

  long nextNs() {
    return orders[0] >> 2;
  }

  void step(TraceVisitor visitor) throws IOException {
    cursors[0].step(visitor);
    sinkFirst();
  }

  private void sinkFirst() {
    StreamCursor cursor = cursors[0];
    long order = cursor.order();
    if (order == StreamCursor.DONE) {
      size--;
      cursor = cursors[size];
      order = orders[size];
    }
    int at = 0;
    for (int child = 1; child < size; child = 2 * at + 1) {
      if (child + 1 < size && precedes(child + 1, orders[child], cursors[child])) {
        child++;
      }
      if (!precedes(child, order, cursor)) {
        break;
      }
      cursors[at] = cursors[child];
      orders[at] = orders[child];
      at = child;
    }
    // A reference store costs a write barrier.
    if (cursors[at] != cursor) {
      cursors[at] = cursor;
    }
    orders[at] = order;
  }

  private boolean precedes(int at, long order, StreamCursor cursor) {
    return orders[at] < order || (orders[at] == order && cursors[at].breakTie(cursor) < 0);
  }

  void visitAll(TraceVisitor visitor) throws IOException {
    if (visitor instanceof TaskBatch.Visitor inBatches) {
      visitInBatches(inBatches);
    }
    while (hasNext()) {
      step(visitor);
    }
  }

  /** Where tasks follow each other for long, another thread decodes the next batch meanwhile. */
  private void visitInBatches(TaskBatch.Visitor visitor) throws IOException {
    TaskBatch batch = new TaskBatch();
    TaskBatch spare = new TaskBatch();
    try (ReadAhead ahead = new ReadAhead(this::fill)) {
      while (hasNext()) {
        fill(batch);
        while (batch.isFull()) {
          TaskBatch full = batch;
          ahead.start(spare);
          visitor.tasks(full);
          batch = ahead.await();
          spare = full;
        }
        if (batch.size() > 0) {
          visitor.tasks(batch);
        }
        if (hasNext()) {
          step(visitor);
        }
      }
    }
  }

  private void fill(TaskBatch batch) throws IOException {
    batch.clear();
    while (!batch.isFull() && hasNext() && cursors[0].stepOverTask(batch)) {
      sinkFirst();
    }
  }
}
