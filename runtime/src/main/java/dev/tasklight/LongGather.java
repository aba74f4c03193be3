package dev.tasklight;

import java.util.List;

/** A {@link Gather} of a {@link LongTemplate}. */
public interface LongGather<V> extends LongTarget<V> {
  List<V> get(Task task);
}
