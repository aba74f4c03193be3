package dev.tasklight.trace;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tasklight.testing.Command;
import dev.tasklight.testing.synthetic.SyntheticTrace;
import dev.tasklight.trace.internal.format.BlockType;
import dev.tasklight.trace.internal.format.Blocks;
import dev.tasklight.trace.internal.format.Chunks;
import dev.tasklight.trace.internal.merge.Merger;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DamageTest {
  private static final int TASKS = 6_000;

  @TempDir Path dir;

  private static Path write(Path directory, int ranks, int tasks) {
    try (SyntheticTrace run = new SyntheticTrace(directory, ranks, 1)) {
      int step = run.template("step");
      for (int rank = 0; rank < ranks; rank++) {
        for (long i = 0; i < tasks; i++) {
          run.worker(rank, 0).task(step, i, i * 10, i * 10 + 5);
        }
        run.rank(rank).close();
      }
    }
    return directory;
  }

  private byte[] merged() throws IOException {
    Merger.merge(write(dir.resolve("run"), 2, TASKS), dir.resolve("whole.tlt"));
    return Files.readAllBytes(dir.resolve("whole.tlt"));
  }

  @Test
  void everyFlippedBitIsStatedAndSpoilsNoOtherRank() throws IOException {
    byte[] whole = merged();
    Random random = new Random(1);
    for (int i = 0; i < 120; i++) {
      byte[] bytes = whole.clone();
      int at = i < 16 ? i : random.nextInt(i % 2 == 0 ? 3000 : bytes.length);
      bytes[at] ^= (byte) (1 << random.nextInt(8));
      try (Trace trace = Trace.open(Files.write(dir.resolve("flipped.tlt"), bytes))) {
        assertThat(EventLog.of(trace, Window.ALL).size())
            .as("byte %d", at)
            .isGreaterThanOrEqualTo(2 * TASKS);
        assertThat(trace.damage()).as("byte %d", at).isNotEmpty();
      }
    }
  }

  @Test
  void aCutFileGivesWhatComesBeforeTheCut() throws IOException {
    byte[] whole = merged();
    int before = 0;
    for (int size = 5000; size < whole.length; size += 4999) {
      try (Trace trace =
          Trace.open(Files.write(dir.resolve("cut.tlt"), Arrays.copyOf(whole, size)))) {
        int events = EventLog.of(trace, Window.ALL).size();
        assertThat(events).isGreaterThanOrEqualTo(before);
        assertThat(trace.damage())
            .extracting(Damage::description)
            .contains("the end of the file is missing");
        before = events;
      }
    }
    assertThat(before).isGreaterThan(2 * TASKS);
  }

  @Test
  void aRecordThatIsLaterThanItsChunkSaysIsStated() throws IOException {
    Path file = write(dir, 1, 10).resolve("rank-0.tlr");
    byte[] bytes = Files.readAllBytes(file);
    ByteBuffer in = Blocks.wrap(bytes);
    int at = Blocks.FILE_HEADER_BYTES;
    while (in.getInt(at + Blocks.TYPE) != BlockType.CHUNK.code()) {
      at += Blocks.HEADER_BYTES + in.getInt(at + Blocks.LENGTH);
    }
    int length = in.getInt(at + Blocks.LENGTH);
    byte[] chunk = Arrays.copyOfRange(bytes, at, at + Blocks.HEADER_BYTES + length);
    Blocks.wrap(chunk).putLong(Blocks.HEADER_BYTES + Chunks.LAST_NS, 45);
    Blocks.seal(chunk, BlockType.CHUNK, in.getLong(at + Blocks.RUN), 0, length);
    Files.write(file, in.put(at, chunk).array());
    try (Trace trace = Trace.open(file)) {
      assertThat(EventLog.of(trace, Window.ALL)).hasSize(10);
      assertThat(trace.damage()).singleElement().asString().contains("later than its chunk's end");
    }
  }

  @Test
  void missingEmptyAndForeignRankFilesAreStatedAlsoAfterAMerge() throws IOException {
    write(dir, 4, 10);
    Files.delete(dir.resolve("rank-0.tlr"));
    Files.writeString(dir.resolve("rank-1.tlr"), "");
    Files.writeString(dir.resolve("rank-2.tlr"), "%%MatrixMarket matrix coordinate real symmetric");
    Merger.merge(dir, dir.resolve("saved.tlt"));
    try (Trace trace = Trace.open(dir.resolve("saved.tlt"))) {
      assertThat(trace.ranks()).filteredOn(r -> r.state() == TracedRank.State.MISSING).hasSize(3);
      assertThat(trace.damage())
          .containsExactly(
              new Damage(dir.resolve("rank-1.tlr").toString(), 1, "the file is empty"),
              new Damage(dir.resolve("rank-2.tlr").toString(), 2, "not a Tasklight trace"));
      assertThat(EventLog.of(trace, Window.ALL)).hasSize(20);
    }
  }

  @Test
  void whatCannotBeReadIsRefusedByName() throws IOException {
    Path other = write(dir.resolve("b"), 2, 1).resolve("rank-1.tlr");
    Files.move(
        other,
        write(dir.resolve("a"), 2, 1).resolve("rank-1.tlr"),
        StandardCopyOption.REPLACE_EXISTING);
    assertThatThrownBy(() -> Trace.open(dir.resolve("a")))
        .hasMessageContainingAll("rank-0.tlr", "rank-1.tlr", "different runs");
    Path newer = Files.write(dir.resolve("newer.tlt"), Blocks.fileHeader(3));
    assertThatThrownBy(() -> Trace.open(newer)).hasMessageContainingAll("newer.tlt", "format 3");
    Path notes = Files.writeString(dir.resolve("notes.txt"), "my notes, which are not a trace");
    assertThatThrownBy(() -> Trace.open(notes))
        .hasMessageContainingAll("notes.txt", "not a Tasklight trace");
    assertThatThrownBy(() -> Merger.merge(dir.resolve("b"), notes))
        .hasMessageContaining("is not a trace");
    assertThat(notes).hasContent("my notes, which are not a trace");
  }

  @Test
  void twoThousandRanksMergeAndReadWithFewFileDescriptors() {
    write(dir, 2000, 3);
    String out =
        Command.of(
                "sh",
                "-c",
                "ulimit -n 256 && exec \"$@\"",
                "sh",
                Command.javaLine(),
                MergeAndCount.class.getName(),
                dir)
            .run()
            .outOrFail();
    assertThat(out).isEqualToIgnoringNewLines("12000 12000");
  }

  static final class MergeAndCount {
    public static void main(String[] args) throws IOException {
      Path dir = Path.of(args[0]);
      Merger.merge(dir, dir.resolve("all.tlt"));
      System.out.println(
          EventLog.of(dir).size() + " " + EventLog.of(dir.resolve("all.tlt")).size());
    }
  }
}
