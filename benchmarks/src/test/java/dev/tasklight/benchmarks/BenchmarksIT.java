package dev.tasklight.benchmarks;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.tasklight.testing.Requires;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import javax.xml.parsers.DocumentBuilderFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import picocli.CommandLine;

/** Keeps every row working. At this size the figures mean nothing, and none is judged. */
class BenchmarksIT {
  @Test
  void everyRowRunsBesideItsPeer(@TempDir Path directory) throws Exception {
    Path json = directory.resolve("figures.json");
    Path svg = directory.resolve("metg.svg");
    StringWriter out = new StringWriter();
    CommandLine command = new CommandLine(new Benchmarks()).setOut(new PrintWriter(out, true));

    int exitCode =
        command.execute(
            "--rounds=1",
            "--scale=0.0002",
            "--json=" + json,
            "--svg=" + svg,
            "--jvm-opt=-XX:TieredStopAtLevel=1",
            "--jvm-opt=-XX:+UseSerialGC");

    assertThat(exitCode).isZero();
    Requires.that(!out.toString().contains("skipped"), "a peer is missing:\n" + out);
    JsonNode lines = new ObjectMapper().readTree(json.toFile()).get("comparisons");
    try (Lab lab = new Lab(1, List.of())) {
      assertThat(lines.findValuesAsText("row"))
          .hasSameElementsAs(new Rows(lab, 1, Optional.empty()).byName().keySet());
    }
    for (JsonNode line : lines) {
      assertThat(line.at("/ours/rounds/0").isNumber()).as("%s", line).isTrue();
      assertThat(line.at("/peer/rounds/0").isNumber()).as("%s", line).isTrue();
      assertThat(out.toString()).contains("| " + line.get("workload").asText());
    }
    var chart = DocumentBuilderFactory.newInstance().newDocumentBuilder().parse(svg.toFile());
    assertThat(chart.getElementsByTagName("polyline").getLength()).isEqualTo(3);
  }
}
