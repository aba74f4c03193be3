package dev.tasklight.benchmarks;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.tasklight.testing.Requires;
import dev.tasklight.testing.Slow;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import javax.xml.parsers.DocumentBuilderFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import picocli.CommandLine;

/** Keeps every row working. At this size the figures mean nothing, and none is judged. */
class BenchmarksIT {
  @TempDir Path directory;

  @Test
  void aRowOnOneRankAndARowOnTwoRunBesideTheirPeers() throws IOException {
    assertThat(rowsThatRan("objects", "mpi")).containsOnly("objects", "mpi");
  }

  @Test
  @Slow("compiles every peer, and starts dozens of JVMs")
  void everyRowRunsBesideItsPeer() throws Exception {
    Path svg = directory.resolve("metg.svg");
    try (Lab lab = new Lab(1, List.of())) {
      assertThat(rowsThatRan("--svg=" + svg))
          .hasSameElementsAs(new Rows(lab, 1, Optional.empty()).byName().keySet());
    }
    var chart = DocumentBuilderFactory.newInstance().newDocumentBuilder().parse(svg.toFile());
    assertThat(chart.getElementsByTagName("polyline").getLength()).isEqualTo(3);
  }

  /** Runs the command, and checks that each line has a figure for both sides. */
  private List<String> rowsThatRan(String... words) throws IOException {
    Path json = directory.resolve("figures.json");
    StringWriter out = new StringWriter();
    CommandLine command = new CommandLine(new Benchmarks()).setOut(new PrintWriter(out, true));

    Stream<String> options =
        Stream.of(
            "--rounds=1",
            "--scale=0.0002",
            "--json=" + json,
            "--jvm-opt=-XX:TieredStopAtLevel=1",
            "--jvm-opt=-XX:+UseSerialGC");
    int exitCode = command.execute(Stream.concat(options, Stream.of(words)).toArray(String[]::new));

    assertThat(exitCode).isZero();
    Requires.that(!out.toString().contains("skipped"), "a peer is missing:\n" + out);
    JsonNode lines = new ObjectMapper().readTree(json.toFile()).get("comparisons");
    for (JsonNode line : lines) {
      assertThat(line.at("/ours/rounds/0").isNumber()).as("%s", line).isTrue();
      assertThat(line.at("/peer/rounds/0").isNumber()).as("%s", line).isTrue();
      assertThat(out.toString()).contains("| " + line.get("workload").asText());
    }
    return lines.findValuesAsText("row");
  }
}
