package dev.tasklight.analysis.internal.compare;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import dev.tasklight.analysis.internal.model.Report;
import dev.tasklight.analysis.internal.window.BadRequestException;
import dev.tasklight.analysis.internal.render.Json;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;

/**
 * What {@code diff} needs of one run. It is drawn from a report's JSON, so that a saved report and
 * a trace give the same.
 */
public final class RunFigures {
  /** Something whose time is compared. */
  record Item(Diff.Kind kind, String name) {}

  static final Item WALL = new Item(Diff.Kind.WALL, "");

  private final Map<Item, Long> times = new LinkedHashMap<>();
  private final Map<String, String> setup = new TreeMap<>();
  private final JsonNode epochs;
  private final long workers;
  private final boolean finished;

  private RunFigures(JsonNode report) {
    workers = Math.max(1, report.path("workers").asLong());
    epochs = report.path("epochs");
    finished = report.path("finished").asBoolean(true);
    setup.put("outcome", finished ? "finished" : "failed, stuck or cut off");
    times.put(WALL, report.path("wall_ns").asLong());
    for (JsonNode template : report.path("templates")) {
      add(
          Diff.Kind.TEMPLATE,
          template.path("label").asText(template.path("name").asText()),
          template.path("total_ns"));
    }
    for (JsonNode region : report.path("regions")) {
      if (!region.path("template").asBoolean()) {
        add(Diff.Kind.REGION, region.path("path").asText(), region.path("exclusive_ns"));
      }
    }
    for (JsonNode edge : report.path("messages").path("edges")) {
      add(Diff.Kind.EDGE, edge.path("edge").asText(), edge.path("latency").path("total_ns"));
    }
    add(Diff.Kind.OVERHEAD, "runtime", report.path("worker_time").path("runtime_ns"));
    add(Diff.Kind.OVERHEAD, "comm", report.path("worker_time").path("comm_ns"));
    add(Diff.Kind.OVERHEAD, "gc", report.path("gc").path("worker_ns"));
    for (JsonNode idle : report.path("idle_causes")) {
      String template =
          idle.hasNonNull("template") ? " (" + idle.path("template").asText() + ")" : "";
      add(Diff.Kind.IDLE, idle.path("cause").asText() + template, idle.path("ns"));
    }
    setup.put("ranks", report.path("ranks").asText());
    report
        .path("setup")
        .properties()
        .forEach(each -> setup.put(each.getKey(), each.getValue().asText()));
    report
        .path("metadata")
        .properties()
        .forEach(each -> setup.put("metadata " + each.getKey(), each.getValue().asText()));
  }

  public static RunFigures of(Report report) {
    return new RunFigures(Json.mapper().valueToTree(report));
  }

  /**
   * Whether a file starts as a JSON object does, in any encoding that a shell may have given it.
   */
  public static boolean isSavedReport(Path file) throws IOException {
    if (!Files.isRegularFile(file)) {
      return false;
    }
    try (InputStream in = Files.newInputStream(file)) {
      String start = new String(in.readNBytes(256), StandardCharsets.ISO_8859_1);
      return Pattern.compile("[\\s\\x00\\xEF\\xBB\\xBF\\xFE\\xFF]*\\{").matcher(start).lookingAt();
    }
  }

  /**
   * Reads what {@code report --json} printed.
   *
   * @throws BadRequestException if the file holds something else
   */
  public static RunFigures read(Path file) throws IOException {
    JsonNode report;
    try {
      report = Json.mapper().readTree(file.toFile());
    } catch (JsonProcessingException e) {
      String where = e.getLocation() == null ? "" : " at line " + e.getLocation().getLineNr();
      throw new BadRequestException(
          "it is cut short, or is not JSON" + where + "; save it again with 'report --json'");
    }
    if (!report.path("wall_ns").isIntegralNumber() || !report.path("templates").isArray()) {
      throw new BadRequestException(
          "it lacks wall_ns or templates, so it is not what 'report --json' prints");
    }
    return new RunFigures(report);
  }

  /** Whether the job ran to its end, without which its time says nothing of its speed. */
  public boolean isFinished() {
    return finished;
  }

  private void add(Diff.Kind kind, String name, JsonNode ns) {
    times.merge(new Item(kind, name), ns.asLong(), Long::sum);
  }

  Set<Item> items() {
    return times.keySet();
  }

  long timeNs(Item item) {
    return times.getOrDefault(item, 0L);
  }

  Map<String, String> setup() {
    return setup;
  }

  long workers() {
    return workers;
  }

  long epochCount() {
    return epochs.path("duration").path("count").asLong();
  }

  /**
   * The variance of an item's total, if its epochs are independent. Only the wall time and the
   * templates are known by epoch: the rest is taken to vary as the time of all workers does.
   */
  double varianceByEpochs(Item item) {
    JsonNode own = epochs.path("template_spread").path(item.name());
    if (item.kind() == Diff.Kind.TEMPLATE && own.path("epochs").asLong() > 1) {
      return own.path("epochs").asLong() * Math.pow(own.path("deviation_ns").asDouble(), 2);
    }
    double spreadNs = epochs.path("spread_ns").asDouble() * (item.equals(WALL) ? 1 : workers);
    return epochCount() * spreadNs * spreadNs;
  }
}
