package dev.tasklight.benchmarks;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Writes comparisons with every round's figures, for other programs. */
final class Json {
  private Json() {}

  static void write(Path file, Map<String, Object> setup, Map<String, List<Comparison>> rows)
      throws IOException {
    ObjectMapper mapper = new ObjectMapper();
    ObjectNode root = mapper.valueToTree(setup);
    ArrayNode lines = root.putArray("comparisons");
    rows.forEach((row, all) -> all.forEach(line -> put(lines.addObject().put("row", row), line)));
    mapper.writerWithDefaultPrettyPrinter().writeValue(file.toFile(), root);
  }

  private static void put(ObjectNode node, Comparison line) {
    node.put("workload", line.title()).put("unit", line.unit());
    put(node.putObject("ours"), line.ours());
    put(node.putObject("peer").put("name", line.peer().name()), line.peer());
    String measure = line.goal().measure().name().toLowerCase(Locale.ROOT);
    put(node.putObject("result").put("measure", measure), line.result());
    if (line.goal().isSet()) {
      node.put(line.goal().atMost() ? "at_most" : "at_least", line.goal().bound());
    }
    node.put("verdict", line.verdict());
  }

  private static void put(ObjectNode node, Series series) {
    if (series.isSkipped()) {
      node.put("skipped", series.whySkipped());
    } else {
      node.put("median", series.median()).put("min", series.min()).put("max", series.max());
      series.values().forEach(node.putArray("rounds")::add);
    }
  }
}
