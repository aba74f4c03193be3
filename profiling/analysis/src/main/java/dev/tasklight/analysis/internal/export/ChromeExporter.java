package dev.tasklight.analysis.internal.export;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.tasklight.analysis.internal.model.Wording;
import dev.tasklight.analysis.internal.render.Json;
import dev.tasklight.analysis.internal.render.OutputFile;
import dev.tasklight.analysis.internal.timeline.MessageEnd;
import dev.tasklight.analysis.internal.timeline.Slice;
import dev.tasklight.analysis.internal.timeline.TimelineSink;
import dev.tasklight.analysis.internal.window.Selection;
import dev.tasklight.trace.Ending;
import dev.tasklight.trace.TracedCounter;
import dev.tasklight.trace.TracedThread;
import java.io.IOException;
import java.io.Writer;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;

/**
 * Chrome's trace-event JSON, which Perfetto and speedscope read too: a process for each rank, a
 * slice for each span, and an arrow for each work message that has both its ends in the window.
 */
public final class ChromeExporter implements Exporter {
  @Override
  public void write(ExportDriver driver, Path output) throws IOException {
    OutputFile.text(output, out -> writeEvents(driver, out));
  }

  private static void writeEvents(ExportDriver driver, Writer out) throws IOException {
    try (JsonGenerator json = Json.mapper().createGenerator(out)) {
      json.disable(JsonGenerator.Feature.FLUSH_PASSED_TO_STREAM);
      json.writeStartObject();
      json.writeStringField("displayTimeUnit", "ns");
      json.writeArrayFieldStart("traceEvents");
      Events events = new Events(json);
      events.nameTracks(driver.selection());
      driver.play(Slice.Kind.allButIdle(), events);
      json.writeEndArray();
      json.writeEndObject();
    }
  }

  private record Events(JsonGenerator json) implements TimelineSink {
    void nameTracks(Selection selection) throws IOException {
      Set<Integer> named = new HashSet<>();
      for (TracedThread thread : selection.threads()) {
        if (named.add(thread.rank())) {
          open("M", thread, 0, "", "process_name");
          close(Map.of("name", "rank " + thread.rank()));
          open("M", thread, 0, "", "process_sort_index");
          close(Map.of("sort_index", thread.rank()));
        }
        open("M", thread, 0, "", "thread_name");
        close(Map.of("name", thread.name()));
      }
    }

    @Override
    public void end(TracedThread thread, long timeNs, Slice slice, Ending ending)
        throws IOException {
      Map<String, Object> args = new LinkedHashMap<>(slice.args());
      slice.results().forEach(args::putIfAbsent);
      if (ending != Ending.NORMAL) {
        args.putIfAbsent("ending", Wording.word(ending));
      }
      open("X", thread, slice.beginNs(), Wording.word(slice.kind()), slice.name());
      json.writeNumberField("dur", microseconds(timeNs - slice.beginNs()));
      close(args);
    }

    /** An arrow needs a slice at each end to hold on to. */
    @Override
    public void message(TracedThread thread, long timeNs, MessageEnd message) throws IOException {
      open("X", thread, timeNs, "message", message.name());
      json.writeNumberField("dur", 0);
      close(message.args());
      if (message.paired()) {
        open(message.isSend() ? "s" : "f", thread, timeNs, "message", message.edge());
        json.writeNumberField("id", message.id());
        json.writeStringField("bp", "e");
        close(Map.of());
      }
    }

    @Override
    public void mark(TracedThread thread, long timeNs, String name) throws IOException {
      open("i", thread, timeNs, "mark", name);
      json.writeStringField("s", "p");
      close(Map.of());
    }

    @Override
    public void sample(TracedThread thread, long timeNs, TracedCounter counter, double value)
        throws IOException {
      open("C", thread, timeNs, "counter", counter.name());
      close(Map.of(counter.unit().isEmpty() ? "value" : counter.unit(), value));
    }

    private void open(String phase, TracedThread thread, long timeNs, String category, String name)
        throws IOException {
      json.writeStartObject();
      json.writeStringField("ph", phase);
      json.writeStringField("name", name);
      json.writeStringField("cat", category);
      json.writeNumberField("pid", thread.rank());
      json.writeNumberField("tid", thread.index() + 1);
      json.writeNumberField("ts", microseconds(timeNs));
    }

    private void close(Map<String, ?> args) throws IOException {
      if (!args.isEmpty()) {
        json.writeObjectField("args", args);
      }
      json.writeEndObject();
      json.writeRaw('\n');
    }

    private static BigDecimal microseconds(long ns) {
      return BigDecimal.valueOf(ns, 3);
    }
  }
}
