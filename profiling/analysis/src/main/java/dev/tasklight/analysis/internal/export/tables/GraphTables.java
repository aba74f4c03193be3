package dev.tasklight.analysis.internal.export.tables;

import static dev.tasklight.analysis.internal.export.tables.TableFile.Type.FLAG;
import static dev.tasklight.analysis.internal.export.tables.TableFile.Type.INTEGER;
import static dev.tasklight.analysis.internal.export.tables.TableFile.Type.TEXT;

import dev.tasklight.analysis.internal.export.tables.TableFile.Column;
import dev.tasklight.analysis.internal.graph.CriticalTasks;
import dev.tasklight.analysis.internal.graph.Dependencies;
import dev.tasklight.analysis.internal.graph.ExecutedGraph;
import dev.tasklight.analysis.internal.graph.NodeKind;
import dev.tasklight.analysis.internal.model.Wording;
import dev.tasklight.analysis.internal.render.Json;
import dev.tasklight.trace.KeyField;
import dev.tasklight.trace.TracedEdge;
import dev.tasklight.trace.TracedTemplate;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The tables of tasks, dependencies and messages. Their ids are the graph's nodes. */
final class GraphTables {
  static final List<Column> DEPENDENCIES =
      List.of(
          new Column("producer", INTEGER),
          new Column("consumer", INTEGER),
          new Column("input", TEXT),
          new Column("message", INTEGER));
  static final List<Column> MESSAGES =
      List.of(
          new Column("id", INTEGER),
          new Column("kind", TEXT),
          new Column("edge", TEXT),
          new Column("from_rank", INTEGER),
          new Column("to_rank", INTEGER),
          new Column("bytes", INTEGER),
          new Column("send_ns", INTEGER),
          new Column("receive_ns", INTEGER),
          new Column("producer", INTEGER));
  private static final List<Column> TASKS =
      List.of(
          new Column("id", INTEGER),
          new Column("graph", TEXT),
          new Column("template", TEXT),
          new Column("key", TEXT),
          new Column("rank", INTEGER),
          new Column("thread", TEXT),
          new Column("priority", INTEGER),
          new Column("ready_ns", INTEGER),
          new Column("begin_ns", INTEGER),
          new Column("end_ns", INTEGER),
          new Column("duration_ns", INTEGER),
          new Column("ending", TEXT),
          new Column("whole", FLAG),
          new Column("critical", FLAG));

  private final ExecutedGraph graph;
  private final List<String> integerFields;

  GraphTables(ExecutedGraph graph) {
    this.graph = graph;
    integerFields =
        graph.trace().templates().stream()
            .flatMap(template -> template.key().stream())
            .filter(field -> field.type() == KeyField.Type.INTEGER)
            .map(KeyField::name)
            .distinct()
            .toList();
  }

  List<Column> taskColumns() {
    return Stream.concat(
            TASKS.stream(), integerFields.stream().map(name -> new Column("key_" + name, INTEGER)))
        .toList();
  }

  void tasks(TableFile table) throws IOException {
    CriticalTasks critical = new CriticalTasks(graph);
    for (long node = 0; node < graph.size(); node++) {
      if (graph.isTask(node)) {
        table.row(task(node, critical.contains(node)));
      }
    }
  }

  private @Nullable Object[] task(long task, boolean critical) throws IOException {
    TracedTemplate template = graph.template(task);
    Map<String, Object> key = graph.key(task);
    @Nullable Object[] fixed = {
      task,
      template.graph(),
      template.name(),
      Json.mapper().writeValueAsString(key),
      graph.rank(task),
      graph.thread(task).name(),
      graph.priority(task),
      graph.hasLostInput(task) ? null : graph.readyNs(task),
      graph.beginNs(task),
      graph.endNs(task),
      graph.durationNs(task),
      Wording.word(graph.ending(task)),
      graph.isWhole(task),
      critical
    };
    @Nullable Object[] row = Arrays.copyOf(fixed, fixed.length + integerFields.size());
    for (int i = 0; i < integerFields.size(); i++) {
      row[fixed.length + i] = key.get(integerFields.get(i)) instanceof Long value ? value : null;
    }
    return row;
  }

  void dependencies(TableFile table) throws IOException {
    Dependencies.forEach(
        graph,
        (producer, consumer, input, message) ->
            table.row(
                producer,
                consumer,
                graph.template(consumer).inputs().get(input).name(),
                idOrNull(message)));
  }

  void messages(TableFile table) throws IOException {
    for (long node = 0; node < graph.size(); node++) {
      if (graph.kind(node) == NodeKind.MESSAGE) {
        TracedEdge edge = graph.edge(node);
        table.row(
            node,
            Wording.word(graph.messageKind(node)),
            edge == null ? null : graph.labels().of(edge),
            graph.fromRank(node),
            graph.toRank(node),
            graph.bytes(node),
            graph.hasBegin(node) ? graph.beginNs(node) : null,
            graph.hasEnd(node) ? graph.endNs(node) : null,
            idOrNull(Dependencies.producer(graph, node)));
      }
    }
  }

  static @Nullable Long idOrNull(long node) {
    return node == ExecutedGraph.NONE ? null : node;
  }
}
