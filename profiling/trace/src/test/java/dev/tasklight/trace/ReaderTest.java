package dev.tasklight.trace;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tasklight.testing.synthetic.SyntheticThread;
import dev.tasklight.testing.synthetic.SyntheticTrace;
import dev.tasklight.trace.internal.format.EventWriter;
import dev.tasklight.trace.internal.format.FieldWriter;
import dev.tasklight.trace.internal.merge.Merger;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReaderTest {
  @TempDir Path dir;

  @Test
  void eventsComeInGlobalOrderAndCausesWinTies() throws IOException {
    try (SyntheticTrace run = new SyntheticTrace(dir, 2, 1)) {
      int step = run.template("step");
      long first = run.worker(1, 0).task(step, 1, 10, 100);
      var message = run.worker(1, 0).send(0, 100, 8, -1, first);
      long received = run.rank(0).thread(ThreadRole.PROGRESS, "progress").receive(message, 100);
      run.worker(0, 0).idle(0, 100).task(step, 2, 100, 5_000_000_000L, received);
    }
    List<String> lines = EventLog.of(dir);
    assertThat(lines)
        .hasSize(8)
        .containsSubsequence(
            "0 r0 +IDLE",
            "10 r1 +step{i=1}",
            "100 r1 -step{i=1}",
            "100 r1 send 1>0#0",
            "100 r0 receive 1>0#0",
            "100 r0 +step{i=2}",
            "5000000000 r0 -step{i=2}");
    Merger.merge(dir, dir.resolve("all.tlt"));
    assertThat(EventLog.of(dir.resolve("all.tlt"))).isEqualTo(lines);
  }

  @Test
  void aTaskKeepsAMillionSources() throws IOException {
    long[] sources = new SplittableRandom(1).longs(1_000_000).map(s -> s | 1L << 61).toArray();
    try (SyntheticTrace run = new SyntheticTrace(dir, 1, 1)) {
      run.worker(0, 0).task(run.template("sum"), 7, 10, 20, sources);
    }
    List<long[]> read = new ArrayList<>();
    try (Trace trace = Trace.open(dir)) {
      trace.read(
          new TraceVisitor() {
            @Override
            public void taskBegin(TracedThread thread, long timeNs, TracedTask task) {
              read.add(IntStream.range(0, task.sourceCount()).mapToLong(task::source).toArray());
            }
          });
    }
    assertThat(read).hasSize(1);
    assertThat(Arrays.equals(read.get(0), sources)).isTrue();
  }

  @Test
  void keysOfEveryTypeAreReadBackAndHugeOnesSayThatTheyWereCut() throws IOException {
    List<KeyField> fields =
        Stream.of(KeyField.Type.values())
            .map(t -> new KeyField(t.name(), t, List.of("A", "B")))
            .toList();
    try (SyntheticTrace run = new SyntheticTrace(dir, 1, 1)) {
      int template = run.template("t", fields, List.of(), false);
      EventWriter writer = run.worker(0, 0).writer();
      for (int size : new int[] {1, 100_000}) {
        writer.taskOpen(template, size, -5);
        LongStream.of(Long.MIN_VALUE, 1, 'é', Double.doubleToRawLongBits(0.25), 1)
            .forEach(writer::keyLong);
        writer.keyString("aé€😀".repeat(size));
        writer.keyLongs(new long[size]);
        writer.taskBegin(size, Sources.NONE);
        writer.end(size, false);
      }
    }
    List<String> lines = EventLog.of(dir);
    assertThat(lines.get(0))
        .isEqualTo(
            "1 r0 +t{INTEGER=-9223372036854775808, BOOLEAN=true, CHAR=é, DOUBLE=0.25, ENUM=B, STRING=aé€😀, INTEGERS=[0]}");
    assertThat(lines.get(2)).contains("…, INTEGERS").endsWith("0, …]}").hasSizeLessThan(4096);
  }

  @Test
  void aWindowShowsWhatAFullReadShowsThereWithItsSpansClipped() throws IOException {
    try (SyntheticTrace run = new SyntheticTrace(dir, 2, 1)) {
      int step = run.template("step");
      int inner = run.region("inner", TracedRegion.Kind.REGION);
      run.worker(1, 0).task(step, -1, 5, 2_000_000);
      SyntheticThread worker =
          run.worker(0, 0).regionBegin(run.region("all", TracedRegion.Kind.PHASE), 1);
      for (long i = 1; i < 10_000; i++) {
        worker.taskBegin(step, i, i * 100, Sources.NONE);
        worker.regionBegin(inner, i * 100 + 20).end(i * 100 + 40).end(i * 100 + 60);
      }
      worker.end(2_000_000);
    }
    try (Trace trace = Trace.open(dir)) {
      for (long i = 1; i < 9_999; i += 7) {
        long t = i * 100;
        assertThat(EventLog.of(trace, Window.between(t + 30, t + 110).onRanks(Set.of(0))))
            .containsExactly(
                t + 30 + " r0 +all",
                t + 30 + " r0 +step{i=" + i + "}",
                t + 30 + " r0 +inner",
                t + 40 + " r0 -inner",
                t + 60 + " r0 -step{i=" + i + "}",
                t + 100 + " r0 +step{i=" + (i + 1) + "}",
                t + 110 + " r0 -step{i=" + (i + 1) + "} CLIPPED",
                t + 110 + " r0 -all CLIPPED");
      }
      assertThat(EventLog.of(trace, Window.between(70, 80).onRanks(Set.of(1))))
          .containsExactly("70 r1 +step{i=-1}", "80 r1 -step{i=-1} CLIPPED");
    }
  }

  @Test
  void landmarksAreFoundAmongManyChunks() throws IOException {
    try (SyntheticTrace run = new SyntheticTrace(dir, 1, 1)) {
      int step = run.template("step");
      SyntheticThread worker =
          run.worker(0, 0).regionBegin(run.region("solve", TracedRegion.Kind.PHASE), 1);
      for (long i = 1; i < 50_000; i++) {
        worker.task(step, i, i * 10, i * 10 + 5);
        if (i == 25_000) {
          worker.writer().mark(i * 10 + 6, "half");
        }
      }
      worker.end(600_000);
    }
    try (Trace trace = Trace.open(dir)) {
      EventLog log = new EventLog();
      trace.readLandmarks(log);
      assertThat(log.lines)
          .containsExactly("1 r0 +solve", "250006 r0 mark half", "600000 r0 -solve");
    }
  }

  @Test
  void theTaskThatADeadRankWasRunningIsCutOffAtItsDeath() throws IOException {
    try (SyntheticTrace run = new SyntheticTrace(dir, 2, 1)) {
      run.worker(1, 0).taskBegin(run.template("stuck"), 3, 10, Sources.NONE);
      run.rank(1).dieAt(900);
    }
    try (Trace trace = Trace.open(dir)) {
      assertThat(trace.ranks())
          .extracting(TracedRank::state)
          .containsExactly(TracedRank.State.COMPLETE, TracedRank.State.INCOMPLETE);
      assertThat(EventLog.of(trace, Window.ALL))
          .containsExactly("10 r1 +stuck{i=3}", "900 r1 -stuck{i=3} CUT_OFF");
      assertThat(EventLog.of(trace, Window.between(500, 1000)))
          .containsExactly("500 r1 +stuck{i=3}", "900 r1 -stuck{i=3} CUT_OFF");
    }
  }

  @Test
  void aSignalReadsTheSameFromItsBlockAndFromTheFirstReleasesWarning() throws IOException {
    try (SyntheticTrace run = new SyntheticTrace(dir, 2, 1)) {
      run.rank(0).definitions().signal(7, "SIGINT");
      run.rank(0).definitions().note(9, NoteKind.FAILURE, "the process got SIGNIFICANTLY slower");
      run.rank(1).definitions().note(5, NoteKind.WARNING, "the process got SIGTERM");
    }
    Path merged = dir.resolve("merged.tlt");
    Merger.merge(dir, merged);
    for (Path path : List.of(dir, merged)) {
      try (Trace trace = Trace.open(path)) {
        assertThat(trace.signals())
            .containsExactly(new Signal(1, 5, "SIGTERM"), new Signal(0, 7, "SIGINT"));
        assertThat(trace.notes())
            .hasSize(3)
            .startsWith(
                new Note(1, 5, NoteKind.WARNING, "the process got SIGTERM"),
                new Note(0, 7, NoteKind.WARNING, "the process got SIGINT"));
      }
    }
  }

  @Test
  void eventsOfALaterVersionAreSkippedByTheirSchema() throws IOException {
    try (SyntheticTrace run = new SyntheticTrace(dir, 1, 1)) {
      run.rank(0).definitions().schema("99 power d:watts t:socket r:task");
      EventWriter writer = run.worker(0, 0).writer();
      writer.record(5, 99, new FieldWriter().real(71.3).text("cpu0").source(3L << 61 | 9, 0, 0));
      writer.mark(6, "after");
    }
    assertThat(EventLog.of(dir)).containsExactly("6 r0 mark after");
  }

  @Test
  void theEnumsThatFilesStoreByPositionKeepTheirOrder() {
    assertThat(
            Stream.of(
                    Activity.values(),
                    Detail.values(),
                    ThreadRole.values(),
                    NoteKind.values(),
                    InputKind.values(),
                    KeyField.Type.values(),
                    TracedRegion.Kind.values(),
                    TracedRank.Gap.Cause.values())
                .map(Arrays::toString))
        .containsExactly(
            "[IDLE, ROUTE, TRANSMIT, RECEIVE, FLOW_WAIT, COLLECTIVE]",
            "[SET_INPUT, BROADCAST, ENCODE, DECODE, COPY]",
            "[WORKER, PROGRESS, USER, LANE, SYSTEM]",
            "[FAILURE, STUCK, WATCHDOG, CANCEL, WARNING]",
            "[READS, TAKES, GATHERS, AWAITS, REDUCES, PULLS]",
            "[INTEGER, BOOLEAN, CHAR, DOUBLE, ENUM, STRING, INTEGERS]",
            "[REGION, PHASE, LOOP]",
            "[SIZE_LIMIT, DISK_FAILURE]");
  }
}
