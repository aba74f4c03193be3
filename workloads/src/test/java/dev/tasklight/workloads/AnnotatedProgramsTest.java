package dev.tasklight.workloads;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tasklight.trace.Ending;
import dev.tasklight.trace.Trace;
import dev.tasklight.trace.TraceVisitor;
import dev.tasklight.trace.TracedRegion;
import dev.tasklight.trace.TracedTask;
import dev.tasklight.trace.TracedThread;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AnnotatedProgramsTest {
  @TempDir Path dir;

  @Test
  void streamTimesItsFiveKernelsInRegionsOnEveryRank() throws IOException {
    Path report = dir.resolve("report.txt");
    Job job = Job.run(2, "stream --n 10000 --repeat 4", "--profile=report(output=" + report + ")");
    for (String kernel : List.of("copy", "mul", "add", "triad", "dot")) {
      assertThat(job.number(kernel + "_gb_per_s")).isPositive();
    }
    assertThat(
            Files.readAllLines(report).stream()
                .map(
                    line ->
                        line.replaceAll("( +[0-9]+\\.[0-9]+)+ +| \\(.*/s\\)", " ").stripTrailing()))
        .endsWith(
            "set up 2",
            "measure 2  bytes moved 7680000",
            "  round 8  bytes moved 7680000",
            "    copy 8  bytes moved 1280000",
            "    mul 8  bytes moved 1280000",
            "    add 8  bytes moved 1920000",
            "    triad 8  bytes moved 1920000",
            "    dot 8  bytes moved 1280000");
  }

  @Test
  void choleskyHasARegionInEachTaskAndItsFlopsAddUp() throws IOException {
    Job.run(2, "cholesky --n 100 --tile 32", Job.traceTo(dir)).values();
    Map<String, Integer> regions = new HashMap<>();
    long[] flops = {0};
    try (Trace trace = Trace.open(dir)) {
      trace.read(
          new TraceVisitor() {
            @Override
            public void regionBegin(
                TracedThread thread, long timeNs, TracedRegion region, long iteration) {
              regions.merge(region.name(), 1, Integer::sum);
            }

            @Override
            public void taskEnd(TracedThread thread, long timeNs, TracedTask task, Ending ending) {
              flops[0] += task.counter(0).name().equals("flops") ? task.counterDelta(0) : 0;
            }
          });
    }
    assertThat(regions)
        .containsAllEntriesOf(
            Map.of("dpotrf", 4, "dtrsm", 6, "dsyrk", 6, "dgemm", 4, "factor", 2, "check", 2));
    assertThat(flops[0]).isEqualTo(100 * 101 * 201 / 6);
  }
}
