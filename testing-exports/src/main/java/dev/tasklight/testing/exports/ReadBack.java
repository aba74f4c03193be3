package dev.tasklight.testing.exports;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** What an outside reader finds in an export. */
public final class ReadBack {
  public static final List<String> FORMATS =
      List.of("perfetto", "chrome", "paje", "starvz", "otf2", "dot", "csv", "parquet", "hatchet");

  /** The durations of the tasks, by template. */
  public final Map<String, List<Long>> tasks = new TreeMap<>();

  /** Names and keys, as the reader gives them. */
  public final Set<String> texts = new HashSet<>();

  long sent;
  long received;
  long paired;
  long dependencies;

  // Some formats have no place for messages, or for dependencies.
  private boolean hasMessages;
  boolean hasDependencies;

  /** Negative if the format does not tell. */
  long idleNs = -1;

  void task(String template, long ns) {
    tasks.computeIfAbsent(template, fresh -> new ArrayList<>()).add(ns);
    texts.add(template);
  }

  ReadBack messages(long sends, long receives, long pairs) {
    hasMessages = true;
    sent = sends;
    received = receives;
    paired = pairs;
    return this;
  }

  public static ReadBack of(String format, Path export) throws Exception {
    return switch (format) {
      case "perfetto" -> PerfettoReader.read(export);
      case "chrome" -> DuckDb.chrome(export);
      case "paje" -> ToolReaders.paje(export);
      case "starvz" -> ToolReaders.paje(export.resolve("paje.trace"));
      case "otf2" -> ToolReaders.otf2(export);
      case "dot" -> ToolReaders.dot(export);
      case "hatchet" -> DuckDb.hatchet(export);
      default -> DuckDb.tables(export, format);
    };
  }

  /** Formats differ in how they spell odd names, so templates are compared by their figures. */
  public void assertAgreesWith(JsonNode report) {
    assertThat(
            tasks.values().stream()
                .map(all -> all.size() + " in " + all.stream().mapToLong(ns -> ns).sum()))
        .isNotEmpty()
        .containsExactlyInAnyOrderElementsOf(
            report
                .path("templates")
                .valueStream()
                .map(each -> each.path("count") + " in " + each.path("total_ns"))
                .toList());
    if (hasMessages) {
      assertThat(sent).as("sends").isEqualTo(report.at("/messages/sent").asLong(-1));
      assertThat(received).as("receives").isEqualTo(report.at("/messages/received").asLong(-1));
      assertThat(paired).as("pairs").isEqualTo(report.at("/messages/latency/count").asLong(-1));
    }
    if (idleNs >= 0) {
      assertThat(idleNs).as("idle time").isEqualTo(report.at("/worker_time/idle_ns").asLong(-1));
    }
    if (hasDependencies) {
      assertThat(dependencies)
          .as("dependencies")
          .isEqualTo(report.at("/tasks/dependencies").asLong(-1));
    }
  }
}
