package dev.tasklight.analysis.internal.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tasklight.trace.internal.format.SourceBits;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class StoreTest {
  @TempDir Path directory;

  @Test
  void aTableThatOutgrowsDirectMemorySpillsToAFileThatHasNoName() throws IOException {
    try (Scratch scratch = new Scratch(0, Segment.BYTES, directory);
        Longs longs = new Longs(scratch)) {
      LongStream.range(0, 300_000).forEach(i -> longs.add(7 * i));
      assertThat(LongStream.range(0, 300_000).filter(i -> longs.get(i) != 7 * i)).isEmpty();
      assertThat(directory).isEmptyDirectory();
    }
  }

  @Test
  void aLargeTableKeepsItsValuesThroughArraysBuffersAndTheFile() throws IOException {
    long count = 5_000_000;
    try (Scratch scratch = new Scratch(4 << 20, 4 << 20, directory);
        Longs longs = new Longs(scratch)) {
      LongStream.range(0, count).forEach(longs::add);
      assertThat(LongStream.range(0, count).filter(i -> longs.get(i) != i)).isEmpty();
    }
  }

  @ParameterizedTest
  @ValueSource(longs = {0, 1 << 30})
  void anyValueComesBackWhateverItsNeighbours(long heapBytes) {
    long[] edges = {0, -1, 1L << 31, -(1L << 31) - 1, 1L << 32, Long.MAX_VALUE, Long.MIN_VALUE};
    Random random = new Random(1);
    Longs longs = new Longs(new Scratch(heapBytes, 1 << 30, directory));
    long[] expected = new long[400_000];
    while (longs.size() < expected.length - 3000) {
      int size = (int) longs.size();
      long value = edges[random.nextInt(edges.length)] + random.nextInt(3) - 1;
      if (random.nextInt(5000) == 0) {
        longs.extend(random.nextInt(3000));
      } else if (random.nextInt(2000) == 0) {
        int count = random.nextInt(3000);
        Arrays.fill(expected, size, size + count, size < 200_000 ? (1L << 50) + size : value);
        longs.addAll(expected, size, count);
      } else if (size > 100_000 && random.nextInt(100) == 0) {
        int at = random.nextInt(size);
        expected[at] = value;
        longs.set(at, value);
      } else {
        expected[size] = size < 200_000 ? (1L << 50) + size : value;
        longs.add(expected[size]);
      }
    }
    assertThat(LongStream.range(0, longs.size()).filter(i -> longs.get(i) != expected[(int) i]))
        .isEmpty();
    long[] part = new long[300_000];
    longs.read(777, part, part.length);
    assertThat(part).isEqualTo(Arrays.copyOfRange(expected, 777, 777 + part.length));
  }

  @Test
  void timesThatAreCloseToEachOtherTakeFourBytesEach() {
    Longs times = new Longs(new Scratch(0, 4L * Segment.BYTES, directory.resolve("absent")));
    LongStream.range(0, 4L * Segment.LENGTH).forEach(i -> times.add((1L << 50) + 30_000 * i));
    assertThat(times.get(200_000)).isEqualTo((1L << 50) + 6_000_000_000L);
    assertThatThrownBy(() -> times.set(0, 0)).hasMessageContaining("no scratch space");
  }

  @ParameterizedTest
  @ValueSource(longs = {1, 1000, 10_000_000, Long.MAX_VALUE})
  void theRepeatsAreExactlyThoseThatASetFinds(long distinct) {
    long[] values = new Random(1).longs(100_000, 0, distinct).toArray();
    Set<Long> seen = new HashSet<>();
    List<Long> expected =
        LongStream.range(0, values.length).filter(i -> !seen.add(values[(int) i])).boxed().toList();
    List<Long> repeats = new ArrayList<>();
    Fingerprints.forEachRepeat(
        new Scratch(),
        values.length,
        sink -> {
          for (int from = 0; from < values.length; from += 1000) {
            sink.accept(
                LongStream.range(from, from + 1000).toArray(),
                Arrays.stream(values, from, from + 1000).map(Fingerprints::mix).toArray(),
                1000);
          }
        },
        repeats::add);
    assertThat(repeats).isEqualTo(expected);
  }

  @Test
  void byteStringsHashAlikeOnlyIfTheyAreEqual() {
    ByteStrings strings = new ByteStrings(new Scratch());
    Set<Long> hashes = new HashSet<>();
    for (int length = 0; length <= 20; length++) {
      for (int changed = -1; changed < length; changed++) {
        byte[] bytes = new byte[length];
        if (changed >= 0) {
          bytes[changed] = 1;
        }
        long hash = strings.hash(strings.add(bytes, 0, length));
        assertThat(strings.hash(strings.add(bytes, 0, length))).isEqualTo(hash);
        assertThat(hashes.add(hash)).isTrue();
      }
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
    Scratch scratch = new Scratch(0, 0, directory.resolve("absent"));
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
      assertThat(strings.get(strings.add(bytes, 0, length)))
          .isEqualTo(Arrays.copyOf(bytes, length));
    }
  }
}
