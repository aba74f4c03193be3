package dev.tasklight.system.formats;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.tasklight.system.support.InProcess;
import dev.tasklight.testing.Command;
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
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * A run of {@link EveryRecordProgram} that version 0.1.0 recorded. If this fails, mend the reader:
 * the files stand for the traces that users have kept, and must not change.
 */
class FormatOneTest {
  private static final Path FILES = Command.checkout().resolve("system-tests/src/test/format-1");

  @ParameterizedTest
  @ValueSource(strings = {"trace.tlt", "ranks"})
  void itsEventsAreTheSame(String path) throws IOException {
    try (Trace trace = Trace.open(FILES.resolve(path))) {
      assertThat(eventsOf(trace)).isEqualTo(Files.readAllLines(FILES.resolve("events.txt")));
      assertThat(trace.damage()).isEmpty();
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"trace.tlt", "ranks"})
  void itsReportHasTheSameFigures(String path) throws IOException {
    JsonNode expected = new ObjectMapper().readTree(FILES.resolve("report.json").toFile());
    assertHolds(InProcess.report(FILES.resolve(path), List.of()), expected, "");
  }

  @Test
  void itsReportSaysWhatWasNotMeasured() throws IOException {
    JsonNode report = InProcess.report(FILES.resolve("trace.tlt"), List.of());

    assertThat(report.path("caveats").toString()).contains("did not measure CPU time");
    assertThat(report.path("templates").findValues("cpu_ns"))
        .isNotEmpty()
        .allMatch(JsonNode::isNull);
    assertThat(report.path("findings").findValuesAsText("kind"))
        .isSubsetOf("gc", "seeding", "serial", "communication");
    assertThat(report.path("findings").findValuesAsText("evidence"))
        .contains("This trace did not measure who allocates.");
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

  /** For each method of the visitor: its name, its calls, and a checksum of all their arguments. */
  static List<String> eventsOf(Trace trace) throws IOException {
    Map<String, List<String>> calls = new TreeMap<>();
    InvocationHandler log =
        (proxy, method, arguments) -> {
          String line = Stream.of(arguments).map(FormatOneTest::describe).toList().toString();
          calls.computeIfAbsent(method.getName(), name -> new ArrayList<>()).add(line);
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
