package dev.tasklight.trace;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tasklight.testing.synthetic.SyntheticTrace;
import dev.tasklight.trace.internal.format.BlockType;
import dev.tasklight.trace.internal.format.Blocks;
import dev.tasklight.trace.internal.format.DefinitionWriter;
import dev.tasklight.trace.internal.merge.Merger;
import dev.tasklight.trace.internal.merge.ReplacementLock;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MergeTest {
  private static final int TASKS = 100;
  private static final int EVENTS = 2 * 2 * TASKS;

  @TempDir Path dir;

  private Path killedRun(String name) {
    Path directory = dir.resolve(name);
    try (SyntheticTrace run = new SyntheticTrace(directory, 2, 1)) {
      int step = run.template("step");
      for (int rank = 0; rank < 2; rank++) {
        for (long i = 0; i < TASKS; i++) {
          run.worker(rank, 0).task(step, i, i * 10, i * 10 + 5);
        }
        run.rank(rank).dieAt(TASKS * 10);
      }
    }
    return directory;
  }

  private static void spoilLastChunk(Path part) throws IOException {
    byte[] bytes = Files.readAllBytes(part);
    bytes[bytes.length - 100] ^= 1;
    Files.write(part, bytes);
  }

  private static long runOf(Path file) throws IOException {
    return Blocks.wrap(Files.readAllBytes(file)).getLong(Blocks.FILE_HEADER_BYTES + Blocks.RUN);
  }

  @Test
  void aMergedTraceOutranksTheFewPartsLeftBesideIt() throws IOException {
    Path run = killedRun("run");
    Merger.merge(run, run.resolve("trace.tlt"));
    Files.delete(run.resolve("rank-1.tlr"));

    assertThat(EventLog.of(run)).hasSize(EVENTS);
    Merger.merge(run, run.resolve("trace.tlt"));
    assertThat(EventLog.of(run.resolve("trace.tlt"))).hasSize(EVENTS);
  }

  @Test
  void aMergeThatWouldSaveLessThanAnEarlierOneIsRefused() throws IOException {
    Path run = killedRun("run");
    Path saved = dir.resolve("saved.tlt");
    Merger.merge(run, saved);
    Merger.merge(run, saved);
    spoilLastChunk(run.resolve("rank-1.tlr"));

    assertThatThrownBy(() -> Merger.merge(run, saved))
        .hasMessageContainingAll("saved.tlt", "holds more of this run");
    assertThat(EventLog.of(saved)).hasSize(EVENTS);
    assertThat(dir.toFile().list()).containsExactlyInAnyOrder("run", "saved.tlt");
  }

  @Test
  void aLaterLookAtAJobThatDropsOldEventsReplacesAnEarlierOne() throws IOException {
    Path run = killedRun("run");
    Path saved = dir.resolve("saved.tlt");
    Merger.merge(run, saved);
    Path part = run.resolve("rank-1.tlr");
    spoilLastChunk(part);
    ByteArrayOutputStream later = new ByteArrayOutputStream();
    DefinitionWriter definitions = new DefinitionWriter(runOf(part), 1, later::writeBytes);
    definitions.gap(new TracedRank.Gap(TracedRank.Gap.Cause.SIZE_LIMIT, Long.MIN_VALUE, 1, 1));
    definitions.alive(5000);
    Files.write(part, later.toByteArray(), StandardOpenOption.APPEND);

    Merger.merge(run, saved);
    try (Trace trace = Trace.open(saved)) {
      assertThat(trace.endNs()).isEqualTo(5000);
    }
  }

  @Test
  void partsDoNotReplaceTheTraceOfAnotherRunBesideThem() throws IOException {
    Path merged = killedRun("run").resolve("trace.tlt");
    Merger.merge(killedRun("other"), merged);
    byte[] other = Files.readAllBytes(merged);

    assertThatThrownBy(() -> Merger.merge(dir.resolve("run"), merged))
        .hasMessageContainingAll("trace.tlt", "different runs");
    assertThat(merged).hasBinaryContent(other);
  }

  @Test
  void whatAKillLeavesOfTheGatherIsNoDamageOnceTheRanksOwnFilesAreThere() throws IOException {
    Path run = killedRun("run");
    byte[] whole = Files.readAllBytes(run.resolve("rank-1.tlr"));
    Files.write(run.resolve("rank-1.copy0.tlr"), new byte[0]);
    Files.write(run.resolve("rank-1.copy1.tlr"), Arrays.copyOf(whole, whole.length - 7));
    Merger.merge(run, dir.resolve("saved.tlt"));

    for (Path path : List.of(run, dir.resolve("saved.tlt"))) {
      assertThat(EventLog.of(path)).hasSize(EVENTS);
      try (Trace trace = Trace.open(path)) {
        assertThat(trace.damage()).isEmpty();
      }
    }

    Files.delete(run.resolve("rank-1.tlr"));
    try (Trace trace = Trace.open(run)) {
      assertThat(trace.damage()).isNotEmpty();
    }
  }

  @Test
  void aMergeLooksAtWhatItReplacesOnlyOnceNoOtherMergeCanChangeIt() throws Exception {
    Path run = killedRun("run");
    Path fuller = dir.resolve("fuller.tlt");
    Path saved = dir.resolve("saved.tlt");
    Merger.merge(run, fuller);
    spoilLastChunk(run.resolve("rank-1.tlr"));
    FutureTask<Boolean> lesser = new FutureTask<>(() -> Merger.merge(run, saved));
    Thread merging = new Thread(lesser);

    ReplacementLock.hold(
        saved,
        () -> {
          merging.start();
          while (merging.isAlive() && merging.getState() != Thread.State.BLOCKED) {
            LockSupport.parkNanos(1_000_000);
          }
          Files.move(fuller, saved);
        });

    assertThatThrownBy(lesser::get).hasMessageContaining("holds more of this run");
    assertThat(EventLog.of(saved)).hasSize(EVENTS);
  }

  @Test
  void theRunsOwnDirectoryIsNoPlaceToWriteTo() {
    Path run = killedRun("run");
    assertThatThrownBy(() -> Merger.merge(run, run)).hasMessageContaining("is not a trace");
  }

  @Test
  void aLaterVersionsBlockAboutTheWholeRunIsNoDamage() throws IOException {
    Path merged = dir.resolve("later.tlt");
    Merger.merge(killedRun("run"), merged);
    byte[] block = Blocks.block(BlockType.UNKNOWN, runOf(merged), -1, new byte[] {1, 2, 3});
    Files.write(merged, block, StandardOpenOption.APPEND);

    try (Trace trace = Trace.open(merged)) {
      assertThat(trace.damage()).isEmpty();
    }
  }
}
