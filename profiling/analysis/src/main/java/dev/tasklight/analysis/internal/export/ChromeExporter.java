package dev.tasklight.analysis.internal.export;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import dev.tasklight.analysis.internal.graph.ExecutedGraph;
import dev.tasklight.analysis.internal.select.Selection;
import dev.tasklight.trace.Ending;
import dev.tasklight.trace.MessageKind;
import dev.tasklight.trace.TraceVisitor;
import dev.tasklight.trace.TracedEdge;
import dev.tasklight.trace.TracedRegion;
import dev.tasklight.trace.TracedTask;
import dev.tasklight.trace.TracedThread;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Chrome's trace-event JSON, which Perfetto and speedscope read too: a process for each rank, a
 * slice for each span, and an arrow for each work message that has both its ends in the window.
 */
public final class ChromeExporter implements Exporter {
  @Override
  public void export(Selection selection, Path output) throws IOException {
    try (ExecutedGraph graph = ExecutedGraph.read(selection);
        JsonGenerator json = new JsonFactory().createGenerator(Files.newOutputStream(output))) {
      json.writeStartObject();
      json.writeStringField("displayTimeUnit", "ns");
      json.writeArrayFieldStart("traceEvents");
      Events events = new Events(graph, json);
      events.nameTracks();
      selection.read(events);
      json.writeEndArray();
      json.writeEndObject();
    } catch (UncheckedIOException e) {
      throw e.getCause();
    }
  }

  private static final class Events implements TraceVisitor {
    private final ExecutedGraph graph;
    private final JsonGenerator json;

    Events(ExecutedGraph graph, JsonGenerator json) {
      this.graph = graph;
      this.json = json;
    }

    void nameTracks() {
      Set<Integer> named = new HashSet<>();
      for (TracedThread thread : graph.selection().trace().threads()) {
        if (!graph.selection().window().includesRank(thread.rank())) {
          continue;
        }
        if (named.add(thread.rank())) {
          write(
              "M",
              thread,
              0,
              "",
              "process_name",
              Map.of("args", Map.of("name", "rank " + thread.rank())));
          write(
              "M",
              thread,
              0,
              "",
              "process_sort_index",
              Map.of("args", Map.of("sort_index", thread.rank())));
        }
        write("M", thread, 0, "", "thread_name", Map.of("args", Map.of("name", thread.name())));
      }
    }

    @Override
    public void taskBegin(TracedThread thread, long timeNs, TracedTask task) {
      long node = graph.find(thread.rank(), task.id());
      Map<String, Object> fields =
          Map.of("dur", microseconds(graph.durationNs(node)), "args", task.key());
      write("X", thread, timeNs, "task", graph.labels().of(task.template()), fields);
    }

    @Override
    public void regionBegin(TracedThread thread, long timeNs, TracedRegion region, long iteration) {
      write("B", thread, timeNs, "region", region.name(), Map.of());
    }

    @Override
    public void regionEnd(
        TracedThread thread, long timeNs, TracedRegion region, long iteration, Ending ending) {
      write("E", thread, timeNs, "region", region.name(), Map.of());
    }

    @Override
    public void messageSent(
        TracedThread thread,
        long timeNs,
        MessageKind kind,
        int peer,
        long sequence,
        long bytes,
        @Nullable TracedEdge edge,
        long cause) {
      if (kind.isWork()) {
        messageEnd("send", "s", thread, timeNs, graph.findMessage(thread.rank(), peer, sequence));
      }
    }

    @Override
    public void messageReceived(
        TracedThread thread,
        long timeNs,
        MessageKind kind,
        int peer,
        long sequence,
        long bytes,
        boolean sendRecorded) {
      if (kind.isWork()) {
        messageEnd(
            "receive", "f", thread, timeNs, graph.findMessage(peer, thread.rank(), sequence));
      }
    }

    /** An arrow needs a slice at each end to hold on to. */
    private void messageEnd(
        String name, String phase, TracedThread thread, long timeNs, long message) {
      String edge = graph.labels().of(graph.edge(message), graph.messageKind(message));
      Map<String, Object> args =
          Map.of(
              "edge",
              edge,
              "from",
              graph.fromRank(message),
              "to",
              graph.toRank(message),
              "bytes",
              graph.bytes(message));
      write("X", thread, timeNs, "message", name, Map.of("dur", 0, "args", args));
      if (graph.isWhole(message)) {
        write(phase, thread, timeNs, "message", edge, Map.of("id", message, "bp", "e"));
      }
    }

    private void write(
        String phase,
        TracedThread thread,
        long timeNs,
        String category,
        String name,
        Map<String, ?> more) {
      try {
        json.writeStartObject();
        json.writeStringField("ph", phase);
        json.writeStringField("name", name);
        json.writeStringField("cat", category);
        json.writeNumberField("pid", thread.rank());
        json.writeNumberField("tid", thread.index() + 1);
        json.writeNumberField("ts", microseconds(timeNs));
        writeFields(more);
        json.writeEndObject();
        json.writeRaw('\n');
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }

    private void writeFields(Map<?, ?> fields) throws IOException {
      for (Map.Entry<?, ?> field : fields.entrySet()) {
        json.writeFieldName(field.getKey().toString());
        if (field.getValue() instanceof Map<?, ?> inner) {
          json.writeStartObject();
          writeFields(inner);
          json.writeEndObject();
        } else if (field.getValue() instanceof List<?> list) {
          json.writeString(list.toString());
        } else {
          json.writeObject(field.getValue());
        }
      }
    }

    private static BigDecimal microseconds(long ns) {
      return BigDecimal.valueOf(ns, 3);
    }
  }
}
