package dev.tasklight.workloads.internal.workflow;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.BufferedOutputStream;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Files that would not fit in this module's small heap, were they kept as they are read. */
class WorkflowLimitsTest {
  private static final String TASKS = "{\"workflow\":{\"specification\":{\"tasks\":[";

  @TempDir Path dir;

  static Stream<Arguments> excesses() {
    return Stream.of(
        Arguments.of("tokens", TASKS + "{\"parents\":[", "\"a\",".repeat(10_000), 1000),
        Arguments.of("bytes", TASKS, "{\"id\":\"" + "a".repeat(1 << 15) + "\"},", 1 << 13),
        Arguments.of("depth", "{\"x\":", "[", 64),
        Arguments.of("id", TASKS, "{\"id\":\"" + "a".repeat(65_537) + "\"}]}}}", 1));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("excesses")
  void aFileBeyondALimitIsRefused(String limit, String head, String part, int times)
      throws IOException {
    Path file = dir.resolve("w.json.gz");
    byte[] zipped = gzip(part);
    try (OutputStream out = new BufferedOutputStream(Files.newOutputStream(file))) {
      out.write(gzip(head));
      for (int i = 0; i < times; i++) {
        out.write(zipped);
      }
    }
    assertThatThrownBy(() -> WfFormat.read(file.toString()))
        .hasMessageContaining("exceeds a limit");
  }

  @Test
  void aWorkflowHasAtMost10000Templates() throws IOException {
    assertThat(WfFormat.parse(distinctTasks(10_000)).steps()).hasSize(10_000);
    assertThatThrownBy(() -> WfFormat.parse(distinctTasks(10_001)))
        .hasMessageContaining("more than 10000");
  }

  private static InputStream distinctTasks(int count) {
    String text =
        IntStream.range(0, count)
            .mapToObj(i -> "{\"id\":\"" + i + "\"}")
            .collect(Collectors.joining(",", TASKS, "]}}}"));
    return new ByteArrayInputStream(text.getBytes(StandardCharsets.UTF_8));
  }

  /** Gzipped parts may follow one another, which spares compressing 256 MiB. */
  private static byte[] gzip(String text) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (OutputStream out = new GZIPOutputStream(bytes)) {
      out.write(text.getBytes(StandardCharsets.UTF_8));
    }
    return bytes.toByteArray();
  }
}
