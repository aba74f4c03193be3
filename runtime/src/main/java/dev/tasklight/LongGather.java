package dev.tasklight;

import java.util.List;

/**
 * A {@link Gather} of a {@link LongTemplate}, such as {@code t.gathers("in", Codecs.INT, k -> 2)}.
 */
public interface LongGather<V> extends LongTarget<V> {
  List<V> get(Task task);
}
