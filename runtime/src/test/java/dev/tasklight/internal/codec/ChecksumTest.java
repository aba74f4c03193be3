package dev.tasklight.internal.codec;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ChecksumTest {
  private static final int LENGTH = 71;

  @Test
  void everyElementOfEveryKindOfArrayCounts() {
    for (int kind = 0; kind < 5; kind++) {
      List<Long> hashes = new ArrayList<>();
      for (int changed = 1; changed < LENGTH; changed++) {
        hashes.add(hashWithOneAt(kind, changed));
      }
      long ofZeros = hashWithOneAt(kind, 0);
      assertThat(hashes).doesNotHaveDuplicates().doesNotContain(ofZeros);
    }
  }

  @Test
  void twoChangesOfSignOrASwapNeverCancel() {
    double[] original = IntStream.rangeClosed(1, LENGTH).asDoubleStream().toArray();
    List<Long> hashes = new ArrayList<>(List.of(hashOf(original)));
    for (int i = 0; i < LENGTH; i++) {
      for (int j = 0; j < i; j++) {
        double[] negated = original.clone();
        negated[i] = -negated[i];
        negated[j] = -negated[j];
        hashes.add(hashOf(negated));
        double[] swapped = original.clone();
        swapped[i] = original[j];
        swapped[j] = original[i];
        hashes.add(hashOf(swapped));
      }
    }
    assertThat(hashes.stream().distinct().count()).isEqualTo(hashes.size());
  }

  /** Hashes all but the first element of an array that is 0 except at one index. */
  private static long hashWithOneAt(int kind, int index) {
    byte[] bytes = new byte[LENGTH];
    int[] ints = new int[LENGTH];
    long[] longs = new long[LENGTH];
    float[] floats = new float[LENGTH];
    double[] doubles = new double[LENGTH];
    bytes[index] = 1;
    ints[index] = 1;
    longs[index] = 1;
    floats[index] = 1;
    doubles[index] = 1;
    List<Consumer<Checksum>> writes =
        List.of(
            sum -> sum.writeBytes(bytes, 1, LENGTH - 1),
            sum -> sum.writeInts(ints, 1, LENGTH - 1),
            sum -> sum.writeLongs(longs, 1, LENGTH - 1),
            sum -> sum.writeFloats(floats, 1, LENGTH - 1),
            sum -> sum.writeDoubles(doubles, 1, LENGTH - 1));
    Checksum sum = new Checksum();
    writes.get(kind).accept(sum);
    return sum.hash();
  }

  private static long hashOf(double[] values) {
    Checksum sum = new Checksum();
    sum.writeDoubles(values, 0, values.length);
    return sum.hash();
  }
}
