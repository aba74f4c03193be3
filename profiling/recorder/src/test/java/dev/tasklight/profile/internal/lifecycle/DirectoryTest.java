package dev.tasklight.profile.internal.lifecycle;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tasklight.profile.Profiler;
import dev.tasklight.profile.internal.config.ProfileConfig;
import dev.tasklight.profile.internal.record.RecordedTemplate;
import dev.tasklight.profile.internal.record.Recorder;
import dev.tasklight.profile.internal.record.Source;
import dev.tasklight.profile.internal.record.ThreadRecorder;
import dev.tasklight.profile.internal.storage.RankInfo;
import dev.tasklight.profile.internal.storage.RunId;
import dev.tasklight.trace.NoteKind;
import dev.tasklight.trace.ThreadRole;
import dev.tasklight.trace.Trace;
import dev.tasklight.trace.TracedRank;
import dev.tasklight.trace.internal.format.FileNames;
import dev.tasklight.trace.internal.merge.Merger;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** When a job takes its directory, and how much of the disk. */
class DirectoryTest {
  @TempDir Path dir;

  private static RankInfo rank(int rank, int ranks) {
    return new RankInfo(rank, ranks, 1, "local", "test", "", List.of());
  }

  /** Starts the ranks of a job that is told how much space is free. */
  private static List<Recorder> startJob(Path out, int ranks, long freeBytes) {
    ProfileConfig config = ProfileConfig.parse("trace(dir=" + out + ")");
    RunId real = RunId.reserve(config, rank(0, ranks));
    RunId run =
        new RunId(real.id(), real.directory(), real.isNewDirectory(), real.aside(), freeBytes);
    return IntStream.range(0, ranks)
        .mapToObj(rank -> Runs.start(config, rank(rank, ranks), run))
        .toList();
  }

  private static List<Recorder> startJob(Path out, int ranks) {
    return startJob(out, ranks, Long.MAX_VALUE);
  }

  private static void runCells(Recorder recorder, int from, int to) {
    ThreadRecorder thread = recorder.attach(ThreadRole.WORKER, "worker");
    RecordedTemplate cell = Runs.defineCell(recorder);
    for (int i = from; i < to; i++) {
      Runs.runCell(thread, cell, i, 0, Source.NONE, Source.NONE);
    }
  }

  private void leaveEarlierRun() {
    Recorder earlier = Runs.start(dir, "trace(dir=DIR)");
    runCells(earlier, 1, 2);
    Runs.finish(earlier);
  }

  @Test
  void aJobThatNeverGetsToWorkLeavesEverythingAsItWas() throws IOException {
    leaveEarlierRun();
    for (Path out : List.of(dir, dir.resolve("new"))) {
      for (Recorder recorder : startJob(out, 2)) {
        recorder.attach(ThreadRole.USER, "main");
        Profiler.metadata("n", 4);
        Runs.finish(recorder);
      }
    }
    assertThat(Runs.files(dir)).containsExactly("trace.tlt");
    assertThat(Runs.keys(dir)).containsExactly(1L);
  }

  @Test
  void aSignalBeforeAnyWorkLeavesATraceOnlyWhereThereWasNone() throws IOException {
    leaveEarlierRun();
    for (Path out : List.of(dir, dir.resolve("new"))) {
      Recorder recorder = startJob(out, 1).get(0);
      recorder.signal("SIGTERM");
      Runs.finish(recorder);
    }
    assertThat(Runs.files(dir)).containsExactly("new", "trace.tlt");
    assertThat(Runs.keys(dir)).containsExactly(1L);
    assertThat(Runs.files(dir.resolve("new"))).containsExactly("trace.tlt");
  }

  @Test
  void oneRanksAnnotationClaimsForAllAndTheRingsStillOutliveAKill() throws Exception {
    leaveEarlierRun();
    List<Recorder> job = startJob(dir, 2);
    job.forEach(recorder -> Runs.sessionOf(recorder).startServices());
    runCells(job.get(0), 2, 3);
    assertThat(Runs.keys(dir)).containsExactly(1L);

    Runs.sessionOf(job.get(1)).bindThread();
    Profiler.mark("at work");
    long deadlineNs = System.nanoTime() + Duration.ofSeconds(30).toNanos();
    while (Runs.files(dir).stream().anyMatch(name -> name.startsWith("pending"))) {
      assertThat(System.nanoTime() - deadlineNs).isNegative();
      Thread.sleep(10);
    }
    runCells(job.get(0), 3, 4);

    assertThat(Runs.keys(dir)).containsExactly(2L, 3L);
    Runs.sessionOf(job.get(1)).close();
    Runs.finish(job.get(0));
    assertThat(Runs.files(dir)).containsExactly("earlier", "trace.tlt");
    assertThat(Runs.keys(dir.resolve("earlier"))).containsExactly(1L);
  }

  @ParameterizedTest
  @CsvSource({"1, 20000000, true", "8, 20000000, true", "32, 10000000, false"})
  void byDefaultAllRanksAndTheirMergeTakeATenthOfTheFreeSpace(
      int ranks, long freeBytes, boolean hasRoomForEvents) throws IOException {
    List<Recorder> job = startJob(dir, ranks, freeBytes);
    for (Recorder recorder : job) {
      recorder.claim().make();
      runCells(recorder, 0, 400_000 / ranks);
      for (int i = 0; i < 2000 / ranks; i++) {
        recorder.note(NoteKind.FAILURE, "caught ".repeat(200));
      }
      recorder.flush();
    }
    // As after a kill, when the rings are there too.
    Merger.merge(dir, dir.resolve("trace.tlt"));
    assertThat(bytesOnDisk()).isBetween(freeBytes / 100, freeBytes / 10);

    job.forEach(recorder -> Runs.sessionOf(recorder).close());
    Merger.merge(dir, dir.resolve("trace.tlt"));
    assertThat(bytesOnDisk()).isLessThanOrEqualTo(freeBytes / 10);
    Runs.sessionOf(job.get(0)).gatherAndMerge();
    try (Trace trace = Trace.open(dir)) {
      assertThat(trace.ranks())
          .flatExtracting(TracedRank::gaps)
          .hasSize(ranks)
          .allMatch(gap -> gap.cause() == TracedRank.Gap.Cause.SIZE_LIMIT);
    }
    assertThat(!Runs.keys(dir).isEmpty()).isEqualTo(hasRoomForEvents);
  }

  @ParameterizedTest
  @CsvSource({"first, 0", "last, 399999"})
  void namesWithoutEndLeaveAnUndamagedTraceWithinATenth(String keep, long keptKey)
      throws IOException {
    long freeBytes = 20_000_000;
    ProfileConfig config = ProfileConfig.parse("trace(keep=" + keep + ",dir=" + dir + ")");
    RunId real = RunId.reserve(config, rank(0, 1));
    RunId run = new RunId(real.id(), real.directory(), false, "", freeBytes);
    Recorder recorder = Runs.start(config, rank(0, 1), run);
    recorder.claim().make();
    runCells(recorder, 0, 400_000);
    for (int i = 0; i < 5000; i++) {
      recorder.defineGraph("a long name ".repeat(60) + i);
    }
    runCells(recorder, 400_000, 400_010);
    Runs.sessionOf(recorder).close();
    Merger.merge(dir, dir.resolve("trace.tlt"));

    assertThat(bytesOnDisk()).isLessThanOrEqualTo(freeBytes / 10);
    assertThat(Runs.keys(dir)).contains(keptKey).doesNotContain(400_000L);
    Runs.sessionOf(recorder).gatherAndMerge();
  }

  private long bytesOnDisk() throws IOException {
    long pages = 0;
    for (Path file : FileNames.list(dir)) {
      pages += (Files.size(file) + 4095) / 4096;
    }
    return pages * 4096;
  }
}
