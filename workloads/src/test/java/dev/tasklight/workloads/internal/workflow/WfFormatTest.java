package dev.tasklight.workloads.internal.workflow;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tasklight.workloads.internal.harness.BadInputException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class WfFormatTest {
  private static final String CLEAN =
      """
      {"schemaVersion": "1.5", "workflow": {
        "specification": {"tasks": [
          {"id": "a", "name": "fit_ID01", "parents": [], "children": ["b"]},
          {"id": "b", "name": "fit_ID02", "parents": ["a"], "children": ["c"]},
          {"id": "c", "name": "plot", "parents": ["b"], "children": [], "files": [{"x": 1}]}]},
        "execution": {"tasks": [
          {"id": "a", "runtimeInSeconds": 1.5},
          {"id": "b", "runtimeInSeconds": 2},
          {"id": "c", "runtimeInSeconds": 4}]}}}
      """;

  static Stream<String> spellings() {
    return Stream.of(
        CLEAN,
        "\ufeff" + CLEAN.replace("\n", "\r\n\r\n"),
        "// by hand\n" + CLEAN.replace("4}]", "4},]"),
        CLEAN.replace("runtimeInSeconds", "RuntimeInSeconds").replace("\"id\"", "\"ID\""),
        CLEAN.replace("1.5}", "\"15e-1\"}"),
        CLEAN.replace("fit_ID01", " fit_ID01 "),
        CLEAN.replace("parents", "ignored"),
        CLEAN.replace("children", "ignored"),
        CLEAN.replace("[\"a\"]", "[\"a\", \"a\"]").replace("[]", "null"));
  }

  @ParameterizedTest
  @MethodSource("spellings")
  void everySpellingGivesTheSameWorkflow(String text) throws IOException {
    Workflow workflow = read(text);

    assertThat(workflow.steps())
        .extracting(s -> s.template + " " + s.id)
        .containsExactly("fit a", "fit b", "plot c");
    assertThat(workflow.dependencies()).isEqualTo(2);
    assertThat(workflow.span()).isEqualTo(7.5);
  }

  @ParameterizedTest
  @ValueSource(strings = {"UTF-8", "UTF-16", "UTF-32"})
  void aGzippedFileInAnyUnicodeEncodingIsTheSame(String charset, @TempDir Path directory)
      throws IOException {
    Path file = directory.resolve("w.json");
    try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(file))) {
      out.write(CLEAN.getBytes(charset));
    }
    assertThat(WfFormat.read(file.toString()).span()).isEqualTo(7.5);
  }

  @Test
  void aWorkflowThatNeverRanTakesNoTime() throws IOException {
    assertThat(read(CLEAN.replace("execution", "ignored")).work()).isZero();
  }

  static Stream<Arguments> faults() {
    return Stream.of(
        Arguments.of("", "must hold one JSON object"),
        Arguments.of("[]", "must hold one JSON object"),
        Arguments.of(CLEAN + CLEAN, "must hold one JSON object"),
        Arguments.of(CLEAN.replace("\"b\", \"name", "\" \", \"name"), "task number 2 has no id"),
        Arguments.of("null", "no tasks under workflow.specification.tasks"),
        Arguments.of("{\"workflow\": {\"tasks\": [{}]}}", "where WfFormat 1.5 has them"),
        Arguments.of(CLEAN.substring(0, 90), "line 3: not valid JSON: Unexpected end-of-input"),
        Arguments.of(CLEAN.replace("[\"a\"]", "[\"z\"]"), "task 'b' has the unknown parent 'z'"),
        Arguments.of(CLEAN.replace("[\"c\"]", "[null]"), "task 'b' has the unknown child 'null'"),
        Arguments.of(CLEAN.replace("[\"a\"]", "[\"c\"]"), "a cycle: 'b' -> 'c' -> 'b'"),
        Arguments.of(
            CLEAN.replace("\"parents\": []", "\"parents\": [\"c\"]"), "'a' -> 'b' -> 'c' -> 'a'"),
        Arguments.of(CLEAN.replace("[\"a\"]", "[\"b\"]"), "a cycle: 'b' -> 'b'"),
        Arguments.of(CLEAN.replace("\"c\", \"name", "\"a\", \"name"), "two tasks have the id 'a'"),
        Arguments.of(CLEAN.replace("\"id\": \"b\", \"name", "\"name"), "task number 2 has no id"),
        Arguments.of(
            CLEAN.replace("\"c\", \"run", "\"z\", \"run"), "task 'c' needs a runtimeInSeconds"),
        Arguments.of(
            CLEAN.replace("\"c\", \"run", "\"a\", \"run"), "'a' has two different runtimes"),
        Arguments.of(CLEAN.replace(": 4", ": -4"), "not -4.0"),
        Arguments.of(
            CLEAN.replace(": 4", ": \"4,5\""),
            "line 9: workflow.execution.tasks[2].runtimeInSeconds has the wrong type"),
        Arguments.of("{\"x\": " + "[".repeat(100_000), "64 levels of nesting"));
  }

  @ParameterizedTest(name = "{1}")
  @MethodSource("faults")
  void aFaultIsNamed(String text, String message) {
    assertThatThrownBy(() -> read(text))
        .isInstanceOf(BadInputException.class)
        .hasMessageContaining(message)
        .hasMessageNotContaining("\n");
  }

  private static Workflow read(String text) throws IOException {
    return WfFormat.parse(new ByteArrayInputStream(text.getBytes(StandardCharsets.UTF_8)));
  }
}
