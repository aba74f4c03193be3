package dev.tasklight.analysis;

import static dev.tasklight.analysis.Exports.WHOLE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tasklight.testing.exports.ToolReaders;
import dev.tasklight.testing.synthetic.RingRun;
import dev.tasklight.testing.synthetic.SyntheticThread;
import dev.tasklight.testing.synthetic.SyntheticTrace;
import dev.tasklight.trace.ThreadRole;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What Pipit expects of metrics. */
class Otf2ExportTest {
  @TempDir Path directory;

  private List<String> print(Path trace) {
    Path anchor =
        Exports.export(trace, "otf2", directory.resolve("out"), WHOLE).resolve("traces.otf2");
    return ToolReaders.run("otf2-print", "-Werror", "-A", anchor);
  }

  @Test
  void allCountersAreOneClassAndEachMetricHasAnEventAtItsTime() {
    List<String> lines =
        print(RingRun.write(directory.resolve("run"), 2, 2, RingRun.Fate.COMPLETES));
    assertThat(lines)
        .filteredOn(line -> line.startsWith("METRIC_CLASS "))
        .singleElement()
        .asString()
        .contains("CPU", "2 Members");
    List<String> events =
        lines.stream()
            .filter(line -> line.matches("(METRIC|ENTER|LEAVE|PARAMETER_STRING|MPI_\\w+) .*"))
            .toList();
    for (int i = 0; i < events.size(); i++) {
      String[] cells = events.get(i).split(" +", -1);
      if (cells[0].equals("METRIC")) {
        assertThat(events.get(i + 1))
            .matches("(?!METRIC)\\w+ +" + cells[1] + " +" + cells[2] + " .*");
      }
    }
    assertThat(events)
        .anyMatch(line -> line.matches("METRIC +\\d+ +15000 .*\"flops\" <0>; DOUBLE; 100000\\).*"))
        .anyMatch(line -> line.matches("METRIC +\\d+ +19600 .*<1>; DOUBLE; 1235.5\\).*"));
  }

  @Test
  void countersBeyondTheTenthHaveALocationOfTheirOwn() {
    Path trace = directory.resolve("run");
    try (SyntheticTrace run = new SyntheticTrace(trace, 1, 1)) {
      SyntheticThread sampler = run.rank(0).thread(ThreadRole.SYSTEM, "sampler");
      for (int i = 0; i < 12; i++) {
        sampler.writer().sample(1000 + i, run.counter("c" + i, "B"), i);
      }
    }
    List<String> lines = print(trace);
    assertThat(lines)
        .anyMatch(
            line -> line.matches("LOCATION .*sampler counters.*Type: METRIC, # Events: 2,.*"));
    assertThat(lines).filteredOn(line -> line.matches("METRIC .* 10 Values.*")).hasSize(10);
    assertThat(lines).anyMatch(line -> line.matches("METRIC .*\"c11\" <11>; DOUBLE; 11\\).*"));
  }
}
