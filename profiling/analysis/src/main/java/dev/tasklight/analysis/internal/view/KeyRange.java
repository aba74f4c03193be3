package dev.tasklight.analysis.internal.view;

import dev.tasklight.analysis.internal.graph.ExecutedGraph;
import dev.tasklight.trace.KeyField;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * The least and the greatest value of each integer field, among one template's keys in one block of
 * tasks. A search passes over the blocks whose ranges rule out a match.
 */
final class KeyRange {
  /** The template's place on the page. */
  final int template;

  final long[] least;
  final long[] most;

  KeyRange(int template, long[] least, long[] most) {
    this.template = template;
    this.least = least;
    this.most = most;
  }

  /** One range for each template that has a task in a block. */
  static List<KeyRange> inBlock(long block, ExecutedGraph graph, Templates templates) {
    Map<Integer, KeyRange> ranges = new TreeMap<>();
    long end = Math.min(graph.size(), (block + 1) * Table.BLOCK_ROWS);
    for (long node = block * Table.BLOCK_ROWS; node < end; node++) {
      if (graph.isTask(node)) {
        List<KeyField> fields = graph.template(node).key();
        ranges
            .computeIfAbsent(
                templates.place(graph.template(node)), place -> empty(place, fields.size()))
            .include(fields, graph.key(node));
      }
    }
    return List.copyOf(ranges.values());
  }

  private static KeyRange empty(int template, int fields) {
    KeyRange range = new KeyRange(template, new long[fields], new long[fields]);
    Arrays.fill(range.least, Long.MAX_VALUE);
    Arrays.fill(range.most, Long.MIN_VALUE);
    return range;
  }

  private void include(List<KeyField> fields, Map<String, Object> key) {
    for (int field = 0; field < least.length; field++) {
      if (key.get(fields.get(field).name()) instanceof Long value) {
        least[field] = Math.min(least[field], value);
        most[field] = Math.max(most[field], value);
      }
    }
  }
}
