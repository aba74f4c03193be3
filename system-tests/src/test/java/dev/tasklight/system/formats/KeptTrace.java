package dev.tasklight.system.formats;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.tasklight.system.support.InProcess;
import dev.tasklight.testing.Command;
import dev.tasklight.trace.Measurement;
import dev.tasklight.trace.Trace;
import dev.tasklight.trace.TraceVisitor;
import dev.tasklight.trace.TracedCounter;
import dev.tasklight.trace.TracedEdge;
import dev.tasklight.trace.TracedRegion;
import dev.tasklight.trace.TracedTask;
import dev.tasklight.trace.TracedTemplate;
import dev.tasklight.trace.TracedThread;
import java.io.IOException;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.lang.reflect.RecordComponent;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;

/**
 * A trace that a release wrote, with the events and the report that it gave then. If a test of one
 * fails, mend the reader: the files stand for the traces that users have kept, and must not change.
 */
record KeptTrace(Path files) {
  static KeptTrace ofFormat(int version) {
    return new KeptTrace(Command.checkout().resolve("system-tests/src/test/format-" + version));
  }

  List<String> events(String path) throws IOException {
    try (Trace trace = Trace.open(files.resolve(path))) {
      List<String> events = eventsOf(trace);
      assertThat(trace.damage()).isEmpty();
      return events;
    }
  }

  List<String> keptEvents() throws IOException {
    return Files.readAllLines(files.resolve("events.txt"));
  }

  JsonNode report(String path) throws IOException {
    return InProcess.report(files.resolve(path), List.of());
  }

  void assertSameFigures(String path) throws IOException {
    assertHolds(
        report(path), new ObjectMapper().readTree(files.resolve("report.json").toFile()), "");
  }

  /** Later versions may add keys. */
  private static void assertHolds(JsonNode actual, JsonNode expected, String where) {
    if (expected.isObject()) {
      expected
          .properties()
          .forEach(
              entry ->
                  assertHolds(
                      actual.path(entry.getKey()), entry.getValue(), where + "/" + entry.getKey()));
    } else if (expected.isArray()) {
      assertThat(actual).as(where).hasSameSizeAs(expected);
      for (int i = 0; i < expected.size(); i++) {
        assertHolds(actual.get(i), expected.get(i), where + "/" + i);
      }
    } else {
      assertThat((Object) actual).as(where).isEqualTo(expected);
    }
  }

  /**
   * For each method of the visitor, and each field of a measurement: its name, its calls, and a
   * checksum of all their arguments.
   */
  static List<String> eventsOf(Trace trace) throws IOException {
    Map<String, List<String>> calls = new TreeMap<>();
    InvocationHandler log =
        (proxy, method, arguments) -> {
          List<Object> fields = Arrays.asList(arguments);
          if (fields.get(fields.size() - 1) instanceof Measurement measurement) {
            for (RecordComponent field : measurement.getClass().getRecordComponents()) {
              String name = measurement.getClass().getSimpleName() + "." + field.getName();
              add(
                  calls,
                  name,
                  List.of(fields.get(0), fields.get(1), field.getAccessor().invoke(measurement)));
            }
          } else {
            add(calls, method.getName(), fields);
          }
          return null;
        };
    trace.read(
        (TraceVisitor)
            Proxy.newProxyInstance(
                Trace.class.getClassLoader(), new Class<?>[] {TraceVisitor.class}, log));
    List<String> lines = new ArrayList<>();
    calls.forEach(
        (name, each) -> {
          int checksum = each.stream().sorted().toList().hashCode();
          lines.add(name + " " + each.size() + " " + HexFormat.of().toHexDigits(checksum));
        });
    return lines;
  }

  private static void add(Map<String, List<String>> calls, String name, List<Object> fields) {
    String line = fields.stream().map(KeptTrace::describe).toList().toString();
    calls.computeIfAbsent(name, unused -> new ArrayList<>()).add(line);
  }

  /** Records may gain components, so their own text will not do. */
  private static String describe(Object argument) {
    if (argument instanceof TracedThread thread) {
      return thread.rank() + " " + thread.stream() + " " + thread.role();
    } else if (argument instanceof TracedTask task) {
      List<Long> sources = IntStream.range(0, task.sourceCount()).mapToObj(task::source).toList();
      return List.of(
              describe(task.template()),
              task.key(),
              task.id(),
              task.priority(),
              task.cause(),
              sources)
          .toString();
    } else if (argument instanceof TracedTemplate template) {
      return template.graph() + " " + template.name();
    } else if (argument instanceof TracedEdge edge) {
      return describe(edge.from()) + " " + describe(edge.to()) + " " + edge.input();
    } else if (argument instanceof TracedRegion region) {
      return region.name() + " " + region.kind() + " " + region.level();
    }
    return argument instanceof TracedCounter counter
        ? counter.name() + " " + counter.unit()
        : String.valueOf(argument);
  }
}
