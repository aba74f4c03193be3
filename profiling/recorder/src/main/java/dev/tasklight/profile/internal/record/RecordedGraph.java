package dev.tasklight.profile.internal.record;

import dev.tasklight.trace.InputDefinition;
import dev.tasklight.trace.KeyField;
import dev.tasklight.trace.TracedTemplate;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Defines the parts of one graph. Defining the same part again, as each start of the graph does,
 * gives the same id and writes nothing.
 */
public final class RecordedGraph {
  private record Edge(int from, int to, int input) {}

  private final DefinitionIds ids;
  private final String name;
  private final int id;
  private final Map<TracedTemplate, RecordedTemplate> templates = new HashMap<>();
  private final Map<Edge, Integer> edges = new HashMap<>();
  private final Map<String, Integer> gates = new HashMap<>();

  RecordedGraph(DefinitionIds ids, String name) {
    this.ids = ids;
    this.name = name;
    id = ids.newName(name);
  }

  public int id() {
    return id;
  }

  public synchronized RecordedTemplate template(
      String template,
      String keyType,
      List<KeyField> key,
      List<InputDefinition> inputs,
      boolean sink) {
    return templates.computeIfAbsent(
        new TracedTemplate(0, name, template, keyType, key, inputs, sink, false), ids::newTemplate);
  }

  public synchronized int edge(int fromTemplate, int toTemplate, int toInput) {
    return edges.computeIfAbsent(
        new Edge(fromTemplate, toTemplate, toInput),
        edge -> ids.newEdge(edge.from(), edge.to(), edge.input()));
  }

  public synchronized int gate(String gate) {
    return gates.computeIfAbsent(gate, ids::newName);
  }
}
