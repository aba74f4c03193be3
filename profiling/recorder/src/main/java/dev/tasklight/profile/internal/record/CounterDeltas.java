package dev.tasklight.profile.internal.record;

import dev.tasklight.trace.internal.format.EventWriter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** What a task or a region has added to users' counters, until it is written. Not thread-safe. */
final class CounterDeltas {
  private static final long[] NONE = {};

  private final List<CounterName> touched = new ArrayList<>();
  private long[] deltas = NONE;

  void add(CounterName counter, long amount) {
    int index = counter.index();
    if (index >= deltas.length) {
      deltas = Arrays.copyOf(deltas, 2 * index + 8);
    }
    if (deltas[index] == 0 && amount != 0) {
      touched.add(counter);
    }
    deltas[index] += amount;
  }

  boolean isEmpty() {
    return touched.isEmpty();
  }

  void moveTo(CounterDeltas other) {
    touched.forEach(counter -> other.add(counter, take(counter)));
    touched.clear();
  }

  void writeForTask(EventWriter writer, DefinitionIds ids) {
    write(writer, ids, true, writer.lastNs());
  }

  void writeForRegion(EventWriter writer, DefinitionIds ids, long nowNs) {
    write(writer, ids, false, nowNs);
  }

  private void write(EventWriter writer, DefinitionIds ids, boolean ofTask, long nowNs) {
    for (int i = 0; i < touched.size(); i++) {
      CounterName counter = touched.get(i);
      long delta = take(counter);
      if (delta != 0 && ofTask) {
        writer.counterDelta(ids.counter(counter.name(), counter.unit()), delta);
      } else if (delta != 0) {
        writer.regionCounter(nowNs, ids.counter(counter.name(), counter.unit()), delta);
      }
    }
    touched.clear();
  }

  private long take(CounterName counter) {
    long delta = deltas[counter.index()];
    deltas[counter.index()] = 0;
    return delta;
  }
}
