package dev.tasklight.system.faults;

import static dev.tasklight.system.support.InProcess.tasklight;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tasklight.system.support.Launching;
import dev.tasklight.system.support.ProfiledJobs;
import dev.tasklight.testing.Command;
import dev.tasklight.trace.internal.format.Blocks;
import dev.tasklight.trace.internal.format.FileNames;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What the commands make of a real run of two ranks, when the file of rank 1 has been spoilt. */
class DamagedRunTest {
  private static final int HOPS = 2_000;

  @TempDir static Path originals;
  @TempDir Path run;
  private Path spoilt;
  private byte[] bytes;

  @BeforeAll
  static void record() {
    for (String name : new String[] {"ours", "other"}) {
      ProfiledJobs.run(
          2,
          "trace(merge=later,dir=" + originals.resolve(name) + ")",
          world -> ProfiledJobs.chains(world, k -> k + ProfiledJobs.CHAINS < HOPS, k -> {}));
    }
  }

  @BeforeEach
  void copy() throws IOException {
    for (Path file : FileNames.list(originals.resolve("ours"))) {
      Files.copy(file, run.resolve(file.getFileName()));
    }
    spoilt = run.resolve("rank-1.tlr");
    bytes = Files.readAllBytes(spoilt);
  }

  @ParameterizedTest
  @ValueSource(strings = {"cut", "flipped", "empty", "foreign"})
  void theRestIsSavedAndTheFileIsNamed(String damage) throws IOException {
    bytes[bytes.length / 2] ^= 4;
    Files.write(
        spoilt,
        switch (damage) {
          case "cut" -> Arrays.copyOf(bytes, bytes.length / 2);
          case "flipped" -> bytes;
          case "empty" -> new byte[0];
          default -> "%PDF-1.7 and so on, for a while".getBytes();
        });
    assertSavedAndStated("rank-1.tlr");
  }

  @Test
  void aMissingRankIsNamed() throws IOException {
    Files.delete(spoilt);
    Files.delete(run.resolve("rank-1.state.tlr"));
    assertSavedAndStated("rank 1");
  }

  @Test
  void aRankThatHasOnlyItsStateLeftIsNotTakenForWhole() throws IOException {
    Files.delete(spoilt);
    assertSavedAndStated("rank 1");
  }

  @Test
  void aFileOfAnotherRunIsRefused() throws IOException {
    Files.write(spoilt, Files.readAllBytes(originals.resolve("other/rank-1.tlr")));
    assertRefused("different runs");
  }

  @Test
  void aFileOfANewerFormatIsRefused() throws IOException {
    System.arraycopy(Blocks.fileHeader(3), 0, bytes, 0, Blocks.FILE_HEADER_BYTES);
    Files.write(spoilt, bytes);
    assertRefused("use a newer Tasklight");
  }

  @Test
  void aDamagedTraceThatIsMergedAlreadyKeepsEveryByte(@TempDir Path alone) throws IOException {
    Path merged = alone.resolve("trace.tlt");
    tasklight("merge", run, "-o", merged).outOrFail();
    byte[] damaged = Files.readAllBytes(merged);
    damaged[damaged.length / 2] ^= 4;
    Files.write(merged, damaged);
    for (Path given : new Path[] {alone, merged}) {
      assertThat(tasklight("merge", given).outOrFail()).contains("2 ranks");
      assertThat(merged).hasBinaryContent(damaged);
    }
  }

  @Test
  void aMissingDirectoryIsBlamedAndNotTheOutput() {
    assertThat(tasklight("merge", run.resolve("nowhere")).err()).contains("nowhere does not exist");
  }

  private void assertSavedAndStated(String culprit) throws IOException {
    int files = FileNames.list(run).size();
    tasklight("merge", run).outOrFail();
    assertThat(FileNames.list(run)).hasSize(files + 1);
    for (Path trace : new Path[] {run, run.resolve("trace.tlt")}) {
      Command.Result check = tasklight("check", trace);
      assertThat(check.exitCode()).as(check.out()).isEqualTo(1);
      assertThat(check.out()).containsIgnoringCase(culprit);
      assertThat(tasklight("report", trace).outOrFail()).containsAnyOf("damaged", "No file");
      // Rank 0 ran half of the hops, and at least half of the leaves.
      assertThat(Launching.json("report", trace).at("/tasks/count").asLong())
          .isBetween((long) HOPS, 2L * HOPS);
    }
  }

  private void assertRefused(String cause) {
    for (String command : new String[] {"merge", "check", "report"}) {
      Command.Result refusal = tasklight(command, run);
      assertThat(refusal.exitCode()).isEqualTo(2);
      assertThat(refusal.err()).hasLineCount(1).contains("rank-1.tlr", cause);
    }
    assertThat(run.resolve("trace.tlt")).doesNotExist();
  }
}
