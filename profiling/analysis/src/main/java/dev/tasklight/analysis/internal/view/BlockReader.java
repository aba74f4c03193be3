package dev.tasklight.analysis.internal.view;

import dev.tasklight.analysis.internal.graph.ExecutedGraph;
import dev.tasklight.trace.internal.format.FieldReader;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;

/** Decodes the fields that a {@link BlockWriter} encoded, in the same order. */
final class BlockReader {
  private final FieldReader fields;
  private final List<String> names = new ArrayList<>();
  private long lastNs;

  BlockReader(byte[] block) {
    fields = new FieldReader(block, 0, block.length);
  }

  boolean hasMore() {
    return fields.hasMore();
  }

  long number() {
    return fields.signed();
  }

  int integer() {
    return (int) fields.signed();
  }

  long[] numbers() {
    long[] values = new long[integer()];
    Arrays.setAll(values, place -> number());
    return values;
  }

  boolean flag() {
    return fields.flag();
  }

  <E extends Enum<E>> E constant(E[] values) {
    return fields.oneOf(values);
  }

  /** The first half of an interval. {@link #endNs} must follow. */
  long beginNs() {
    lastNs += number();
    return lastNs;
  }

  long endNs() {
    return lastNs + number();
  }

  long node(long origin) {
    long code = number();
    return code == 0 ? ExecutedGraph.NONE : origin + (code < 0 ? code : code - 1);
  }

  byte[] bytes() {
    byte[] value = new byte[fields.count()];
    fields.copy(fields.skip(value.length), value, 0, value.length);
    return value;
  }

  String name() {
    int place = integer();
    if (place == names.size()) {
      names.add(new String(bytes(), StandardCharsets.UTF_8));
    }
    return names.get(place);
  }

  <T> List<T> list(Supplier<T> read) {
    List<T> items = new ArrayList<>();
    for (int left = integer(); left > 0; left--) {
      items.add(read.get());
    }
    return items;
  }
}
