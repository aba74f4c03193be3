package dev.tasklight.analysis.internal.view;

import dev.tasklight.analysis.internal.graph.ExecutedGraph;
import dev.tasklight.trace.internal.format.FieldWriter;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/**
 * Encodes the fields of one block of a summary file, for a {@link BlockReader}. An instant is
 * stored as its distance from the one before, and a name only the first time that it is used.
 */
final class BlockWriter {
  private final FieldWriter fields = new FieldWriter();
  private final Map<String, Integer> names = new HashMap<>();
  private long lastNs;

  BlockWriter number(long value) {
    fields.signed(value);
    return this;
  }

  BlockWriter numbers(long[] values) {
    number(values.length);
    for (long value : values) {
      number(value);
    }
    return this;
  }

  BlockWriter flag(boolean value) {
    fields.flag(value);
    return this;
  }

  @SuppressWarnings("EnumOrdinal") // Only the build that wrote a summary file reads it.
  BlockWriter constant(Enum<?> value) {
    fields.unsigned(value.ordinal());
    return this;
  }

  BlockWriter interval(Part.Timed item) {
    number(item.beginNs() - lastNs).number(item.endNs() - item.beginNs());
    lastNs = item.beginNs();
    return this;
  }

  /** A node, or none, as its distance from another. Neighbouring rows then look alike. */
  BlockWriter node(long node, long origin) {
    long distance = node - origin;
    return number(node == ExecutedGraph.NONE ? 0 : distance < 0 ? distance : distance + 1);
  }

  BlockWriter bytes(byte[] value) {
    fields.unsigned(value.length).append(value);
    return this;
  }

  BlockWriter name(String value) {
    Integer known = names.get(value);
    if (known != null) {
      return number(known);
    }
    number(names.size());
    names.put(value, names.size());
    return bytes(value.getBytes(StandardCharsets.UTF_8));
  }

  <T> BlockWriter list(List<T> items, Consumer<T> write) {
    number(items.size());
    items.forEach(write);
    return this;
  }

  byte[] toArray() {
    return fields.toArray();
  }
}
