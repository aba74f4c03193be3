package dev.tasklight.profile.internal.record;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;
import static org.assertj.core.api.Assertions.tuple;

import dev.tasklight.profile.CounterSet;
import dev.tasklight.profile.CounterValue;
import dev.tasklight.profile.Counters;
import dev.tasklight.profile.Lane;
import dev.tasklight.profile.Loop;
import dev.tasklight.profile.Profiler;
import dev.tasklight.profile.Region;
import dev.tasklight.profile.Span;
import dev.tasklight.profile.internal.lifecycle.Runs;
import dev.tasklight.trace.Note;
import dev.tasklight.trace.ThreadRole;
import dev.tasklight.trace.Trace;
import dev.tasklight.trace.TraceVisitor;
import dev.tasklight.trace.TracedRegion;
import dev.tasklight.trace.TracedThread;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AnnotationsTest {
  private static final Region OUTER = Region.phase("outer");
  private static final Region INNER = Region.named("inner");
  private static final Region FINE = Region.named("fine", 2);
  private static final Loop STEPS = Loop.named("step");

  @TempDir Path dir;

  private List<String> record(String options, Runnable program) throws IOException {
    Recorder recorder = Runs.start(dir, "trace(dir=DIR)" + options);
    try {
      program.run();
    } finally {
      Runs.finish(recorder);
    }
    return Runs.annotations(dir);
  }

  private static void solve() {
    try (var span = Region.enterMethod(() -> {})) {
      span.value("n", 3);
      span.value("error", 0.5);
      span.value("kind", "dense");
    }
  }

  private static void nest() {
    try (var outer = OUTER.enter();
        var fine = FINE.enter();
        var inner = INNER.enter()) {
      Profiler.mark("deep");
    }
  }

  @Test
  void everyKindOfAnnotationIsReadBack() throws IOException {
    Profiler.metadata("early", 1);
    List<String> events =
        record(
            ",metadata(case=a,tile=1)",
            () -> {
              Profiler.metadata("tile", 256);
              try (var step = STEPS.iteration(7)) {
                solve();
              }
              nest();
            });
    assertThat(events)
        .containsExactly(
            "+step 7",
            "+AnnotationsTest.solve",
            "n=3",
            "error=0.5",
            "kind=dense",
            "-",
            "-",
            "+outer",
            "+fine",
            "+inner",
            "deep",
            "-",
            "-",
            "-");
    try (Trace trace = Trace.open(dir)) {
      assertThat(trace.metadata())
          .containsOnly(entry("early", "1"), entry("case", "a"), entry("tile", "256"));
    }
  }

  @Test
  void levelsGlobsAndSourceFilesLeaveRegionsOut() throws IOException {
    assertThat(record(",level=1,exclude=in*", AnnotationsTest::nest))
        .containsExactly("+outer", "deep", "-");
    Path filter =
        Files.writeString(
            dir.resolve("filter"),
            "SCOREP_FILE_NAMES_BEGIN EXCLUDE */record/Annotations*.java SCOREP_FILE_NAMES_END");
    assertThat(record(",filter=" + filter, AnnotationsTest::nest)).containsExactly("deep");
  }

  @Test
  void regionsClosedOutOfOrderAreReportedOnceWithBothNames() throws IOException {
    List<String> events =
        record(
            "",
            () -> {
              for (int i = 0; i < 2; i++) {
                Span outer = OUTER.enter();
                Span inner = INNER.enter();
                outer.close();
                inner.close();
              }
            });
    assertThat(events).containsExactly("+outer", "+inner", "-", "-", "+outer", "+inner", "-", "-");
    try (Trace trace = Trace.open(dir)) {
      assertThat(trace.notes())
          .singleElement()
          .extracting(Note::text)
          .asString()
          .contains("'outer'", "'inner'");
    }
  }

  @Test
  void aSpanIsRecordedIfAndOnlyIfItBeganWhileRecordingWasOn() throws IOException {
    List<String> events =
        record(
            ",paused",
            () -> {
              try (var hidden = OUTER.enter()) {
                Profiler.on();
                try (var shown = INNER.enter()) {
                  Profiler.off();
                  nest();
                }
              }
            });
    assertThat(events).containsExactly("paused", "resumed", "+inner", "paused", "-", "resumed");
  }

  @Test
  void aTimeWindowSwitchesRecordingOnAndThenOff() throws IOException {
    Recorder recorder = Runs.start(dir, "trace(dir=DIR,after=50ms,for=20ms)");
    CompletableFuture<Boolean> later = new CompletableFuture<>();
    recorder.timer().after(70_000_000, () -> later.complete(recorder.isOn()));
    assertThat(later.join()).isFalse();
    Runs.finish(recorder);
    assertThat(Runs.annotations(dir)).containsExactly("paused", "resumed", "paused", "resumed");
  }

  @Test
  void recursionBeyondTheLimitKeepsTheOuterLevels() throws IOException {
    List<String> events =
        record(
            "",
            () -> {
              List<Span> spans = Stream.generate(INNER::enter).limit(1000).toList();
              spans.forEach(Span::close);
            });
    assertThat(events).hasSize(2 * SpanStack.MAX_REGION_DEPTH);
  }

  @Test
  void spansThatOverlapOnALaneKeepTheirTimes() throws IOException {
    record(
        "",
        () -> {
          long now = System.nanoTime();
          Lane lane = Lane.named("stream 0");
          lane.span(INNER, now - 500, now - 100);
          lane.span(INNER, now - 900, now - 300);
          lane.span(INNER, now - 100, now);
        });
    List<Long> times = new ArrayList<>();
    try (Trace trace = Trace.open(dir)) {
      assertThat(trace.threads())
          .filteredOn(t -> t.role() == ThreadRole.LANE)
          .extracting(TracedThread::name)
          .containsExactly("stream 0", "stream 0 (2)");
      trace.read(
          new TraceVisitor() {
            @Override
            public void regionBegin(
                TracedThread thread, long timeNs, TracedRegion region, long iteration) {
              times.add(timeNs);
            }
          });
    }
    assertThat(times.stream().map(t -> t - times.get(0))).containsExactly(0L, 400L, 800L);
  }

  @Test
  void usersCountersOfEachKindResetAsTheirKindSays() {
    Recorder recorder = Runs.start(dir, "counters(output=none,print=/app/*)");
    AtomicLong n = new AtomicLong(4);
    Counters.registerValue("/app/level", "m", n::get);
    Counters.registerAverage("/app/mean", "s", () -> n.get() * n.get(), n::get);
    Counters.registerCount("/app/broken", "", () -> 1 / (n.get() - n.get()));
    DoubleStream.of(0.5, 1, 9, 10, 11).forEach(Counters.registerHistogram("/app/sizes", 1, 10));
    CounterSet set = Counters.select("/app/*", "/statistics{/app/level}/max@3600000");
    assertThat(set.read(true))
        .extracting(CounterValue::label, CounterValue::value)
        .containsExactly(
            tuple("", 4.0),
            tuple("", 4.0),
            tuple("<1", 1.0),
            tuple(">=1", 2.0),
            tuple(">=10", 2.0),
            tuple("", 4.0));
    n.set(6);
    assertThat(set.read(false))
        .extracting(CounterValue::value)
        .containsExactly(6.0, 10.0, 0.0, 0.0, 0.0, 6.0);
    n.set(5);
    assertThat(set.read(false)).last().extracting(CounterValue::value).isEqualTo(6.0);
    Runs.finish(recorder);
  }
}
