package dev.tasklight.analysis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tasklight.testing.synthetic.RingRun;
import dev.tasklight.testing.synthetic.RingRun.Fate;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

class ViewServerTest {
  @TempDir Path directory;

  @Test
  void itAnswersOnlyWithItsTokenAndALoopbackHost() throws IOException {
    try (Served served = new Served(RingRun.write(directory, 2, 3, Fate.COMPLETES))) {
      String root = served.address.getPath();
      assertThat(served.address.toString()).matches("http://127\\.0\\.0\\.1:\\d+/[0-9a-f]{32}/");
      assertThat(served.get("")).startsWith("HTTP/1.1 200").contains("data-served=\"true\"");
      // Through ssh -L, the browser names the port at its own end.
      assertThat(served.request("GET", root, "localhost:9")).startsWith("HTTP/1.1 200");
      for (String host :
          List.of("example.org", "localhost.example.org", "127.0.0.1:1@example.org")) {
        assertThat(served.request("GET", root, host))
            .startsWith("HTTP/1.1 403")
            .doesNotContain(root);
      }
      for (String path :
          List.of("/", "/node?0", "/" + "0".repeat(32) + "/", root.substring(0, 32))) {
        assertThat(served.request("GET", path, "localhost"))
            .startsWith("HTTP/1.1 403")
            .doesNotContain(root);
      }
      assertThat(served.request("POST", root, "localhost")).startsWith("HTTP/1.1 405");
    }
  }

  @Test
  void itServesNoFileAndRefusesBadQuestions() throws IOException {
    try (Served served = new Served(RingRun.write(directory, 2, 3, Fate.COMPLETES))) {
      for (String path : List.of("rank-0.tlr", "../rank-0.tlr", "%2e%2e/rank-0.tlr", "main.js")) {
        assertThat(served.get(path)).startsWith("HTTP/1.1 404");
      }
      for (String question : List.of("node", "node?x", "between?1", "search?1&1&(")) {
        assertThat(served.get(question)).startsWith("HTTP/1.1 400");
      }
      for (String question : List.of("node?-5", "node?999999", "span?999999", "between?9&-9")) {
        assertThat(served.get(question)).startsWith("HTTP/1.1 200");
      }
    }
  }

  @Test
  void aPortInUseIsNamed() {
    Path trace = RingRun.write(directory, 2, 3, Fate.COMPLETES);
    try (Served served = new Served(trace)) {
      int port = served.address.getPort();
      assertThatThrownBy(() -> Exports.of(Exports.WHOLE).serve(trace, port, address -> {}))
          .isInstanceOf(AnalysisException.class)
          .hasMessageContaining("cannot serve on port " + port);
    }
  }

  @Test
  @Timeout(180)
  void theSummaryFileIsReusedRebuiltOrDoneWithout() throws IOException {
    Path run = RingRun.write(directory, 4, 15_000, Fate.COMPLETES);
    Analyses.merge(run, null, warning -> {});
    Path summary = run.resolve("trace.tlt.summary");
    String page = servedPage(run);
    byte[] kept = Files.readAllBytes(summary);

    FileTime longAgo = FileTime.fromMillis(0);
    Files.setLastModifiedTime(summary, longAgo);
    assertThat(servedPage(run)).isEqualTo(page);
    assertThat(Files.getLastModifiedTime(summary)).as("reused").isEqualTo(longAgo);

    byte[] damaged = kept.clone();
    damaged[damaged.length / 2] ^= 1;
    Files.write(summary, damaged);
    assertThat(servedPage(run)).isEqualTo(page);
    assertThat(summary).hasBinaryContent(kept);

    Files.setLastModifiedTime(run.resolve("trace.tlt"), longAgo);
    assertThat(servedPage(run)).isEqualTo(page);
    assertThat(Files.readAllBytes(summary)).as("stale").isNotEqualTo(kept);

    // Root can write in a read-only directory, but not over a directory.
    Files.delete(summary);
    Files.createDirectory(summary);
    try (Served served = new Served(run)) {
      assertThat(served.get("")).endsWith(page);
      assertThat(served.warnings).singleElement().asString().startsWith("cannot write " + summary);
    }
  }

  private static String servedPage(Path trace) throws IOException {
    try (Served served = new Served(trace)) {
      assertThat(served.get("node?100")).startsWith("HTTP/1.1 200");
      return served.get("").split("\r\n\r\n", 2)[1];
    }
  }
}
