package dev.tasklight.analysis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.tasklight.testing.synthetic.RingRun;
import dev.tasklight.testing.synthetic.RingRun.Fate;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardWatchEventKinds;
import java.nio.file.WatchKey;
import java.nio.file.WatchService;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ViewServerTest {
  private static final FileTime LONG_AGO = FileTime.fromMillis(0);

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
      for (String question : List.of("node", "node?x", "between?1", "search?1&1&word")) {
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
  void theSummaryFileIsReusedOrRebuilt() throws IOException {
    Path run = ViewedRuns.longKeys(directory, false);
    Analyses.merge(run, null, warning -> {});
    Files.setPosixFilePermissions(
        run.resolve("trace.tlt"), PosixFilePermissions.fromString("rw-------"));
    Path summary = run.resolve("trace.tlt.summary");
    List<String> answers = answers(run, 0);
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(summary)))
        .isEqualTo("rw-------");
    Files.setLastModifiedTime(summary, LONG_AGO);
    assertThat(answers(run, 0)).isEqualTo(answers);
    assertThat(Files.getLastModifiedTime(summary)).as("reused").isEqualTo(LONG_AGO);

    byte[] kept = Files.readAllBytes(summary);
    assertRebuilt(run, Arrays.copyOf(kept, kept.length - 1), answers, 0);
    // The first block holds tasks, so only a question can find that it is damaged.
    int first = new String(kept, StandardCharsets.ISO_8859_1).indexOf('\n');
    Arrays.fill(kept, first + 100, first + 200, (byte) 0);
    assertRebuilt(run, kept, answers, 1);
    Files.setLastModifiedTime(run.resolve("trace.tlt"), LONG_AGO);
    assertRebuilt(run, Files.readAllBytes(summary), answers, 0);
  }

  @Test
  void aKilledRunKeepsASummaryTooOrDoesWithout() throws IOException {
    Path run = ViewedRuns.longKeys(directory, true);
    Path summary = run.resolve("trace.tlt.summary");
    List<String> answers = answers(run, 0);
    // Root can write in a read-only directory, but not over a directory.
    Files.delete(summary);
    Files.createDirectory(summary);
    assertThat(answers(run, 1)).isEqualTo(answers);
    assertThat(summary).isEmptyDirectory();
  }

  /** Whenever a server is killed, it has made no other file, and some first bytes of this one. */
  @Test
  void aKilledServerLeavesOnlyWhatTheNextStartReplaces() throws Exception {
    Path run = mergedLongKeys().getParent();
    List<String> made = new ArrayList<>();
    List<String> answers;
    try (WatchService watcher = run.getFileSystem().newWatchService()) {
      run.register(watcher, StandardWatchEventKinds.ENTRY_CREATE);
      answers = answers(run, 0);
      Files.createFile(run.resolve("end"));
      while (!made.contains("end")) {
        WatchKey key = watcher.take();
        key.pollEvents().forEach(event -> made.add(event.context().toString()));
        key.reset();
      }
    }
    assertThat(made).containsExactly("trace.tlt.summary", "end");
    byte[] whole = Files.readAllBytes(run.resolve("trace.tlt.summary"));
    for (int length : new int[] {0, whole.length / 2}) {
      assertRebuilt(run, Arrays.copyOf(whole, length), answers, 0);
    }
  }

  @Test
  void aTraceReplacedByOneOfTheSameSizeAndTimeIsSummarisedAgain() throws IOException {
    Path trace = mergedLongKeys();
    List<String> answers = answers(trace, 0);
    byte[] good = Files.readAllBytes(trace);
    byte[] damaged = good.clone();
    damaged[damaged.length / 2] ^= 1;
    Files.setLastModifiedTime(Files.write(trace, damaged), LONG_AGO);
    assertThat(answers(trace, 0).equals(answers)).as("the damage shows").isFalse();
    Files.setLastModifiedTime(Files.write(trace, good), LONG_AGO);
    assertThat(answers(trace, 0).equals(answers)).as("the damage is gone").isTrue();
  }

  @Test
  void aRunOverwrittenWhileItIsServedGivesNoAnswersFromWhatIsLeft() throws IOException {
    Path trace = mergedLongKeys();
    answers(trace, 0);
    try (Served served = new Served(trace)) {
      Files.write(trace, new byte[0]);
      Files.write(Path.of(trace + ".summary"), new byte[0]);
      assertThat(served.get("between?0&9999"))
          .startsWith("HTTP/1.1 500")
          .contains("has changed since the server started");
    }
  }

  @Test
  void theSummaryFollowsTheTracesPermissions() throws IOException {
    Path trace = mergedLongKeys();
    for (String permissions : List.of("rw-r--r--", "rw-r-----")) {
      Files.setPosixFilePermissions(trace, PosixFilePermissions.fromString(permissions));
      assertThat(permissionsOfSummary(trace)).isEqualTo(permissions);
    }
    assumeTrue(Files.getAttribute(trace, "unix:uid").equals(0), "only root may choose any group");
    Files.setAttribute(trace, "unix:gid", (int) Files.getAttribute(trace, "unix:gid") + 1);
    assertThat(permissionsOfSummary(trace)).isEqualTo("rw-------");
  }

  private static String permissionsOfSummary(Path trace) throws IOException {
    new Served(trace).close();
    return PosixFilePermissions.toString(
        Files.getPosixFilePermissions(Path.of(trace + ".summary")));
  }

  private Path mergedLongKeys() {
    Path run = ViewedRuns.longKeys(directory, false);
    Analyses.merge(run, null, warning -> {});
    return run.resolve("trace.tlt");
  }

  private static void assertRebuilt(Path run, byte[] unusable, List<String> answers, int warnings)
      throws IOException {
    Path summary = Files.write(run.resolve("trace.tlt.summary"), unusable);
    Files.setLastModifiedTime(summary, LONG_AGO);
    assertThat(answers(run, warnings)).isEqualTo(answers);
    assertThat(Files.getLastModifiedTime(summary)).isNotEqualTo(LONG_AGO);
  }

  /** The bodies of the page and of some answers, from a server that gives so many warnings. */
  private static List<String> answers(Path trace, int warnings) throws IOException {
    List<String> bodies = new ArrayList<>();
    try (Served served = new Served(trace)) {
      for (String question : List.of("", "node?100", "between?0&99999999", "search?1&1&=i=77")) {
        String response = served.get(question);
        assertThat(response).startsWith("HTTP/1.1 200");
        bodies.add(response.split("\r\n\r\n", 2)[1]);
      }
      assertThat(served.warnings)
          .hasSize(warnings)
          .allMatch(each -> each.contains("trace.tlt.summary"));
    }
    return bodies;
  }
}
