package dev.tasklight.analysis.internal.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tasklight.trace.internal.format.SourceBits;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StoreTest {
  @TempDir Path directory;

  @Test
  void aTableThatOutgrowsDirectMemorySpillsToAFileThatHasNoName() throws IOException {
    try (Scratch scratch = new Scratch(Scratch.SEGMENT_BYTES, directory);
        Longs longs = new Longs(scratch)) {
      LongStream.range(0, 300_000).forEach(i -> longs.add(7 * i));
      assertThat(LongStream.range(0, 300_000).filter(i -> longs.get(i) != 7 * i)).isEmpty();
      assertThat(directory).isEmptyDirectory();
    }
  }

  @Test
  void aLargeTableKeepsItsValuesThroughSegmentsBlocksAndTheFile() throws IOException {
    long count = 5_000_000;
    try (Scratch scratch = new Scratch(34 << 20, directory);
        Longs longs = new Longs(scratch)) {
      LongStream.range(0, count).forEach(longs::add);
      assertThat(LongStream.range(0, count).filter(i -> longs.get(i) != i)).isEmpty();
    }
  }

  @Test
  void memoryThatIsUsedAgainStartsAsZeros() {
    Scratch scratch = new Scratch();
    try (Longs first = new Longs(scratch)) {
      first.add(5);
    }
    assertThat(new Longs(scratch, 1).get(0)).isZero();
  }

  @Test
  void noRoomToSpillNamesTheDirectoryAndTheRemedy() {
    Scratch scratch = new Scratch(0, directory.resolve("absent"));
    assertThatThrownBy(() -> new Longs(scratch, 1))
        .hasMessageContainingAll("absent", "java.io.tmpdir");
  }

  @Test
  void aSourceTableAgreesWithAHashMap() {
    SourceTable table = new SourceTable(new Scratch());
    Map<List<Long>, Long> expected = new HashMap<>();
    Random random = new Random(1);
    for (long value = 1; value <= 20_000; value++) {
      int rank = random.nextInt(5);
      long ordinal = random.nextBoolean() ? random.nextInt(3000) : random.nextLong(1L << 40);
      long source = SourceBits.of(1 + random.nextInt(7), true, random.nextInt(3), ordinal);
      assertThat(table.get(rank, source))
          .isEqualTo(expected.getOrDefault(List.of((long) rank, source), 0L));
      table.put(rank, source, value);
      expected.put(List.of((long) rank, source), value);
    }
    expected.forEach(
        (key, value) -> assertThat(table.get(key.get(0).intValue(), key.get(1))).isEqualTo(value));
  }

  @Test
  void byteStringsOfEveryLengthComeBack() {
    ByteStrings strings = new ByteStrings(new Scratch());
    byte[] bytes = new byte[40];
    new Random(1).nextBytes(bytes);
    for (int length = 0; length <= bytes.length; length++) {
      assertThat(strings.get(strings.add(bytes, length))).isEqualTo(Arrays.copyOf(bytes, length));
    }
  }
}
