package dev.tasklight.profile.internal.record;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tasklight.profile.internal.lifecycle.Runs;
import dev.tasklight.profile.internal.storage.RunLock;
import dev.tasklight.trace.MessageKind;
import dev.tasklight.trace.Sources;
import dev.tasklight.trace.ThreadRole;
import dev.tasklight.trace.Trace;
import dev.tasklight.trace.TraceVisitor;
import dev.tasklight.trace.TracedRank;
import dev.tasklight.trace.TracedTask;
import dev.tasklight.trace.TracedThread;
import dev.tasklight.trace.internal.merge.Merger;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Phaser;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RecorderTest {
  @TempDir Path dir;

  @Test
  void aWavefrontTaskKeepsItsInputsInFourteenBytesAndAllocatesNothing() throws IOException {
    int n = 1000;
    Recorder recorder = Runs.start(dir, "trace(dir=DIR)");
    ThreadRecorder thread = recorder.attach(ThreadRole.WORKER, "worker");
    RecordedTemplate cell = Runs.defineCell(recorder);
    long[] above = new long[n];
    var threads = (com.sun.management.ThreadMXBean) ManagementFactory.getThreadMXBean();
    long allocated = 0;
    for (int i = 0; i < n; i++) {
      allocated = i == 10 ? threads.getCurrentThreadAllocatedBytes() : allocated;
      for (int j = 0; j < n; j++) {
        above[j] = Runs.runCell(thread, cell, i, j, above[j], j == 0 ? Source.NONE : above[j - 1]);
      }
    }
    assertThat(threads.getCurrentThreadAllocatedBytes() - allocated).isLessThan(n * n / 4);
    Runs.finish(recorder);

    assertThat(Runs.files(dir)).containsExactly("trace.tlt");
    assertThat(Files.size(dir.resolve("trace.tlt"))).isLessThanOrEqualTo(14L * n * n);
    long[] wellFed = {0};
    try (Trace trace = Trace.open(dir)) {
      trace.read(
          new TraceVisitor() {
            @Override
            public void taskBegin(TracedThread on, long timeNs, TracedTask task) {
              wellFed[0] +=
                  task.source(0) == task.id() - n && task.source(1) == task.id() - 1 ? 1 : 0;
            }
          });
    }
    assertThat(wellFed[0]).isEqualTo((n - 1) * (n - 1));
  }

  @Test
  void aRunningJobCanBeReadAndMergedUpToItsLastEvent() throws IOException {
    Recorder recorder = Runs.start(dir, "trace(dir=DIR/run,spool=DIR/spool)");
    ThreadRecorder thread = recorder.attach(ThreadRole.WORKER, "worker");
    RecordedTemplate cell = Runs.defineCell(recorder);
    for (int i = 1; i <= 60_000; i++) {
      Runs.runCell(thread, cell, i, 0, Source.NONE, Source.NONE);
      if (i % 20_000 == 1) {
        Merger.merge(dir.resolve("run"), dir.resolve("run/trace.tlt"));
        assertThat(Runs.keys(dir.resolve("run/trace.tlt"))).hasSize(i);
      }
    }
    Runs.finish(recorder);
    assertThat(Runs.keys(dir.resolve("run"))).hasSize(60_000);
    assertThat(dir.resolve("spool")).isEmptyDirectory();
  }

  @RepeatedTest(6)
  void aRingThatIsBeingWrittenIsReadWithNoHole() throws Exception {
    Recorder recorder = Runs.start(dir, "trace(dir=DIR)");
    RecordedTemplate cell = Runs.defineCell(recorder);
    Phaser attached = new Phaser(2);
    List<Trace> looks = new ArrayList<>();
    Thread writer =
        new Thread(
            () -> {
              ThreadRecorder thread = recorder.attach(ThreadRole.WORKER, "worker");
              attached.arriveAndAwaitAdvance();
              attached.arriveAndAwaitAdvance();
              // Few enough to fit in the ring.
              IntStream.range(0, 100_000).forEach(i -> Runs.runCell(thread, cell, 0, 0, 0, 0));
            });
    writer.start();
    attached.arriveAndAwaitAdvance();
    // With the drainer held up, no file can make up for what the reader misses in the ring.
    synchronized (recorder.drainer) {
      attached.arrive();
      do {
        looks.add(Trace.open(dir));
      } while (writer.isAlive() && looks.size() < 12);
    }
    for (Trace look : looks) {
      long[] next = {0};
      long[] holes = {0};
      try (look) {
        look.read(
            new TraceVisitor() {
              @Override
              public void taskBegin(TracedThread on, long timeNs, TracedTask task) {
                holes[0] += Sources.ordinal(task.id()) == next[0] ? 0 : 1;
                next[0] = Sources.ordinal(task.id()) + 1;
              }
            });
        assertThat(holes[0]).isZero();
        assertThat(look.damage()).isEmpty();
      }
    }
    writer.join();
    Runs.sessionOf(recorder).close();
  }

  @Test
  void aSlowMergeOfTheRunningJobDoesNotReplaceItsFinalTrace() throws IOException {
    Path run = dir.resolve("run");
    Recorder recorder = Runs.start(run, "trace(dir=DIR)");
    ThreadRecorder thread = recorder.attach(ThreadRole.WORKER, "worker");
    RecordedTemplate cell = Runs.defineCell(recorder);
    Runs.runCell(thread, cell, 1, 0, 0, 0);
    Merger.merge(run, dir.resolve("seen.tlt"));
    Runs.runCell(thread, cell, 2, 0, 0, 0);
    Runs.finish(recorder);

    assertThatThrownBy(() -> Merger.merge(dir.resolve("seen.tlt"), run.resolve("trace.tlt")))
        .hasMessageContaining("holds more of this run");
    assertThat(Runs.keys(run)).containsExactly(1L, 2L);
  }

  @Test
  void aMailboxThatCannotBeClearedDoesNotStopTheMerge() throws IOException {
    Recorder recorder = Runs.start(dir, "trace(dir=DIR)");
    Files.createDirectories(dir.resolve("tasklight.ctl/ab.request/stuck"));
    Runs.finish(recorder);
    assertThat(Runs.files(dir)).containsExactlyInAnyOrder("trace.tlt", "tasklight.ctl");
  }

  @Test
  void aJobRemovesNoPartsButItsOwn() throws IOException {
    Recorder slow = Runs.start(dir, "trace(dir=DIR)");
    Runs.sessionOf(slow).close();
    // Where there are no locks, a directory looks free once its ranks have closed.
    Runs.finish(Runs.start(dir, "trace(dir=DIR,merge=later)"));
    Runs.sessionOf(slow).gatherAndMerge();
    assertThat(Runs.files(dir)).contains("rank-0.tlr", "rank-0.state.tlr");
  }

  @Test
  void aPausedRunsTimeLimitCountsFromWhenItIsSwitchedOn() throws Exception {
    Recorder recorder = Runs.start(dir, "trace(dir=DIR,paused,for=1ms)");
    awaitSchedule(recorder);
    recorder.setOn(true);
    awaitSchedule(recorder);
    assertThat(recorder.isOn()).isFalse();
    recorder.setOn(true);
    awaitSchedule(recorder);
    assertThat(recorder.isOn()).isTrue();
    Runs.finish(recorder);
  }

  /** Jobs run in the order in which they are due. */
  private static void awaitSchedule(Recorder recorder) throws InterruptedException {
    CountDownLatch reached = new CountDownLatch(1);
    recorder.timer().after(2_000_000, reached::countDown);
    reached.await();
  }

  @Test
  void twoOutputsCannotShareAFile() {
    assertThatThrownBy(() -> Runs.start(dir, "report(output=DIR/./x),counters(output=DIR/x)"))
        .hasMessageContaining("report and counters would overwrite each other");
    Runs.sessionOf(Runs.start(dir, "report,counters,output=/dev/null")).close();
  }

  @Test
  void withoutItsRingsARunStillHasWhatWasLastSaved() throws IOException {
    Recorder recorder = Runs.start(dir, "trace(dir=DIR)");
    Runs.runCell(
        recorder.attach(ThreadRole.WORKER, "worker"), Runs.defineCell(recorder), 5, 0, 0, 0);
    recorder.flush();
    Files.delete(dir.resolve("rank-0.0.ring"));
    assertThat(Runs.keys(dir)).containsExactly(5L);
    Runs.finish(recorder);
  }

  @ParameterizedTest
  @CsvSource({"first,1000000", "last,1000000", "first,100000", "last,100000"})
  void aSizeLimitKeepsOneUnbrokenPartAndStatesTheRest(String keep, int limit) throws IOException {
    int tasks = limit * 3 / 2;
    Recorder recorder = Runs.start(dir, "trace(dir=DIR,max-size=" + limit + ",keep=" + keep + ")");
    ThreadRecorder thread = recorder.attach(ThreadRole.WORKER, "worker");
    RecordedTemplate cell = Runs.defineCell(recorder);
    for (int i = 0; i < tasks; i++) {
      Runs.runCell(thread, cell, i, 0, Source.NONE, Source.NONE);
    }
    Runs.finish(recorder);

    assertThat(Files.size(dir.resolve("trace.tlt"))).isBetween(limit / 10L, (long) limit);
    List<Long> keys = Runs.keys(dir);
    long first = keep.equals("first") ? 0 : tasks - keys.size();
    assertThat(keys).isEqualTo(LongStream.range(first, first + keys.size()).boxed().toList());
    try (Trace trace = Trace.open(dir)) {
      TracedRank rank = trace.ranks().get(0);
      assertThat(rank.gaps())
          .extracting(TracedRank.Gap::cause)
          .containsExactly(TracedRank.Gap.Cause.SIZE_LIMIT);
      assertThat(rank.events() + rank.gaps().get(0).droppedEvents())
          .isGreaterThanOrEqualTo(2L * tasks);
    }
  }

  @Test
  void thousandsOfShortLivedThreadsShareAFewRings() throws Exception {
    Recorder recorder = Runs.start(dir, "trace(dir=DIR)");
    RecordedTemplate cell = Runs.defineCell(recorder);
    for (int i = 0; i < 2000; i++) {
      int key = i;
      Thread thread =
          new Thread(() -> Runs.runCell(recorder.attach(ThreadRole.USER, "t"), cell, key, 0, 0, 0));
      thread.start();
      thread.join();
    }
    assertThat(Runs.files(dir)).filteredOn(name -> name.endsWith(".ring")).hasSizeBetween(1, 3);
    Runs.finish(recorder);
    assertThat(Runs.keys(dir)).hasSize(2000).isSorted();
  }

  @Test
  void aBurstOfThreadsLeavesFewRingsBehind() throws Exception {
    Recorder recorder = Runs.start(dir, "trace(dir=DIR)");
    RecordedTemplate cell = Runs.defineCell(recorder);
    Phaser allAlive = new Phaser(200);
    Runnable work =
        () -> {
          Runs.runCell(recorder.attach(ThreadRole.USER, "t"), cell, 1, 0, 0, 0);
          allAlive.arriveAndAwaitAdvance();
        };
    List<Thread> threads = Stream.generate(() -> new Thread(work)).limit(200).toList();
    threads.forEach(Thread::start);
    for (Thread thread : threads) {
      thread.join();
    }
    recorder.attach(ThreadRole.USER, "main");
    assertThat(Runs.files(dir)).filteredOn(name -> name.endsWith(".ring")).hasSizeBetween(1, 33);
    Runs.finish(recorder);
    assertThat(Runs.keys(dir)).hasSize(200);
  }

  @Test
  void aRankThatOutlivesItsJobLeavesTheNextJobsFilesAlone() throws IOException {
    Recorder orphan = Runs.start(dir, "trace(dir=DIR)");
    Runs.runCell(orphan.attach(ThreadRole.WORKER, "worker"), Runs.defineCell(orphan), 1, 0, 0, 0);
    // The death of its rank 0 would free the lock.
    Recorder next;
    synchronized (orphan.drainer) {
      RunLock.release(dir.toRealPath(), Runs.runId(orphan));
      next = Runs.start(dir, "trace(dir=DIR)");
    }
    Runs.runCell(next.attach(ThreadRole.WORKER, "worker"), Runs.defineCell(next), 2, 0, 0, 0);

    orphan.drainer.flush();
    assertThat(Runs.keys(dir)).containsExactly(2L);
    Runs.sessionOf(orphan).close();
    assertThat(dir.resolve("rank-0.0.ring")).exists();
    Runs.finish(next);
    assertThat(Runs.keys(dir)).containsExactly(2L);
    assertThat(Runs.keys(dir.resolve("earlier"))).containsExactly(1L);
  }

  @ParameterizedTest
  @CsvSource({"tasklight.lock", "rank-0.tlr", "rank-7.notes.tlr", "rank-0.0.ring.tmp"})
  void aUsersFileWithOneOfOurNamesIsNeverTouched(String name) throws IOException {
    Path notes = Files.writeString(dir.resolve(name), "these are my notes");
    assertThatThrownBy(() -> Runs.start(dir, "trace(dir=DIR)"))
        .hasMessageContaining(name + " is in the way");
    assertThat(Runs.files(dir)).containsExactly(name);
    assertThat(notes).hasContent("these are my notes");
  }

  @Test
  void anInterruptedThreadRecordsAndALateOneIsNotHeldUp() throws IOException {
    Recorder recorder = Runs.start(dir, "trace(dir=DIR)");
    Thread.currentThread().interrupt();
    ThreadRecorder thread = recorder.attach(ThreadRole.USER, "main");
    Runs.runCell(thread, Runs.defineCell(recorder), 1, 0, 0, 0);
    assertThat(Thread.interrupted()).isTrue();
    Runs.finish(recorder);
    for (int i = 0; i < 1_000_000; i++) {
      thread.messageReceived(MessageKind.VALUE, 0, i, 8, true);
    }
    assertThat(Runs.keys(dir)).containsExactly(1L);
  }

  @Test
  void aLiveDirectoryIsRefusedAndAFinishedRunIsMovedAsideAlone() throws IOException {
    Path out = Files.createDirectory(dir.resolve("job-77"));
    Files.writeString(out.resolve("rank-0.log"), "mine");
    Recorder first = Runs.start(dir, "trace(dir=DIR/job-%j)");
    Runs.runCell(first.attach(ThreadRole.USER, "main"), Runs.defineCell(first), 1, 0, 0, 0);
    assertThatThrownBy(() -> Runs.start(out, "trace(dir=DIR)"))
        .hasMessageContaining("a running job");
    Runs.finish(first);
    Runs.finish(Runs.start(out, "trace(dir=DIR)"));
    assertThat(Runs.files(out)).containsExactlyInAnyOrder("rank-0.log", "trace.tlt", "earlier");
    assertThat(Runs.keys(out.resolve("earlier"))).containsExactly(1L);
    assertThat(Runs.keys(out)).isEmpty();
  }

  @Test
  void anEarlierRunsPageGoesAsideWithItButAUsersPageStays() throws IOException {
    Runs.finish(Runs.start(dir, "trace(dir=DIR)"));
    Files.writeString(
        dir.resolve("trace.html"),
        "<!doctype html><meta name=\"generator\" content=\"Tasklight\">");
    Files.writeString(dir.resolve("trace-window.html"), "<!doctype html><title>mine</title>");
    Files.writeString(dir.resolve("trace.tlt.summary"), "Tasklight summary");
    Runs.finish(Runs.start(dir, "trace(dir=DIR)"));
    assertThat(Runs.files(dir)).containsExactly("earlier", "trace-window.html", "trace.tlt");
    assertThat(Runs.files(dir.resolve("earlier")))
        .containsExactly("trace.html", "trace.tlt", "trace.tlt.summary");
  }

  @Test
  void aDirectoryThatCannotBeUsedIsRefusedAtTheStart() throws IOException {
    Path notes = Files.writeString(dir.resolve("trace.tlt"), "these are my notes");
    assertThatThrownBy(() -> Runs.start(dir, "trace(dir=DIR)"))
        .hasMessageContainingAll("trace.tlt", "not a trace");
    assertThatThrownBy(() -> Runs.start(notes, "trace(dir=DIR/out)"))
        .hasMessageContaining("cannot write a trace to");
    assertThatThrownBy(() -> Runs.start(dir, "trace(dir=DIR/x,max-size=1kB)"))
        .hasMessageContaining("at least 100kB");
    assertThat(Runs.files(dir)).containsExactly("trace.tlt");
    assertThat(notes).hasContent("these are my notes");
  }

  @Test
  void aSpoolThatCannotBeUsedIsRefusedBeforeAnEarlierRunIsMoved() throws IOException {
    Runs.finish(Runs.start(dir, "trace(dir=DIR)"));
    Files.writeString(dir.resolve("notes"), "not a directory");
    assertThatThrownBy(() -> Runs.start(dir, "trace(dir=DIR,spool=DIR/notes)"))
        .hasMessageContaining("cannot write to the spool directory");
    assertThat(Runs.files(dir)).containsExactly("notes", "trace.tlt");
  }
}
