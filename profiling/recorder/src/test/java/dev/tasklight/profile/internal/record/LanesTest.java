package dev.tasklight.profile.internal.record;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tasklight.profile.internal.lifecycle.Runs;
import dev.tasklight.trace.Ending;
import dev.tasklight.trace.ThreadRole;
import dev.tasklight.trace.Trace;
import dev.tasklight.trace.TraceVisitor;
import dev.tasklight.trace.TracedRegion;
import dev.tasklight.trace.TracedThread;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LanesTest {
  private static final RegionName COPY = RegionName.of("copy", TracedRegion.Kind.REGION, 0);

  /** Times count from the start of the rank. */
  private record Span(long beginNs, long endNs) {}

  @TempDir Path dir;

  @Test
  void spansInReverseOrderAreAllKeptInTwoRows() throws IOException {
    List<Span> spans =
        LongStream.range(0, 200).mapToObj(i -> new Span(1990 - 10 * i, 2000 - 10 * i)).toList();

    assertThat(rowsAfterRecording(spans)).containsExactly("gpu", "gpu (2)");
  }

  @Test
  void moreSpansMayOverlapThanTheRecorderHasRows() throws IOException {
    List<Span> spans = LongStream.range(0, 300).mapToObj(i -> new Span(i, 1000 + i)).toList();

    assertThat(rowsAfterRecording(spans)).hasSize(300).doesNotHaveDuplicates();
  }

  @Test
  void shuffledSpansKeepTheirTimesAndNeedFewRows() throws IOException {
    Random random = new Random(1);
    List<Span> spans = new ArrayList<>();
    for (int i = 0; i < 50_000; i++) {
      spans.add(new Span(10L * i, 10L * i + random.nextInt(30)));
    }
    Collections.shuffle(spans, random);

    assertThat(rowsAfterRecording(spans)).hasSizeBetween(3, 6);
  }

  /** Checks that the report, the files that a kill would leave and the merged trace have all. */
  private List<String> rowsAfterRecording(List<Span> spans) throws IOException {
    Recorder recorder = Runs.start(dir, "trace(dir=DIR),report");
    long startNs = recorder.startNs;
    for (Span span : spans) {
      recorder.laneSpan("gpu", COPY, startNs + span.beginNs(), startNs + span.endNs());
    }
    rowsOfTraceWith(spans);
    long totalNs = spans.stream().mapToLong(span -> span.endNs() - span.beginNs()).sum();
    assertThat(Runs.report(recorder).json(Map.of()))
        .contains("\"calls\": " + spans.size() + ", \"inclusive_ns\": " + totalNs + ",");
    Runs.finish(recorder);
    return rowsOfTraceWith(spans);
  }

  private List<String> rowsOfTraceWith(List<Span> expected) throws IOException {
    Map<Integer, Long> beginsNs = new HashMap<>();
    List<Span> found = new ArrayList<>();
    try (Trace trace = Trace.open(dir)) {
      long startNs = trace.ranks().get(0).startNs();
      trace.read(
          new TraceVisitor() {
            @Override
            public void regionBegin(
                TracedThread row, long timeNs, TracedRegion region, long iteration) {
              beginsNs.put(row.index(), timeNs - startNs);
            }

            @Override
            public void regionEnd(
                TracedThread row, long timeNs, TracedRegion region, long iteration, Ending how) {
              found.add(new Span(beginsNs.remove(row.index()), timeNs - startNs));
            }
          });
      assertThat(trace.damage()).isEmpty();
      assertThat(found).isSortedAccordingTo(Comparator.comparingLong(Span::endNs));
      assertThat(byBegin(found)).isEqualTo(byBegin(expected));
      return trace.threads().stream()
          .filter(thread -> thread.role() == ThreadRole.LANE)
          .map(TracedThread::name)
          .toList();
    }
  }

  private static List<Span> byBegin(List<Span> spans) {
    return spans.stream().sorted(Comparator.comparingLong(Span::beginNs)).toList();
  }
}
