package dev.tasklight.fuzz;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** The fuzz targets without a fuzzer: their seeds, seeded mutations of those, and past findings. */
class TargetsTest {
  private static final int MUTANTS = 2000;

  @TempDir Path scratch;

  @ParameterizedTest
  @EnumSource
  void everySeedIsAcceptedAndEveryMutantIsAcceptedOrRefused(Targets which) throws IOException {
    FuzzTarget target = which.in(scratch);
    List<byte[]> seeds = target.seeds();
    for (byte[] seed : seeds) {
      assertThat(target.accepts(seed)).as("seed %d", seeds.indexOf(seed)).isTrue();
    }
    Random random = new Random(1);
    int accepted = 0;
    for (int i = 0; i < MUTANTS; i++) {
      byte[] mutant = seeds.get(i % seeds.size());
      for (int edits = 1 + random.nextInt(3); edits > 0; edits--) {
        mutant = mutate(mutant, seeds.get(random.nextInt(seeds.size())), random);
      }
      try {
        accepted += target.accepts(mutant) ? 1 : 0;
      } catch (RuntimeException | Error e) {
        throw new AssertionError("on the input " + HexFormat.of().formatHex(mutant), e);
      }
    }
    assertThat(accepted).as("mutants accepted").isBetween(MUTANTS / 100, MUTANTS * 99 / 100);
  }

  static List<Path> findings() throws IOException {
    try (Stream<Path> files = Files.list(Path.of("src/test/findings"))) {
      return files.sorted().toList();
    }
  }

  /** A finding's file is named after its target, and then says what is wrong with the input. */
  @ParameterizedTest
  @MethodSource("findings")
  void whatTheFuzzerFoundStaysMended(Path finding) throws IOException {
    FuzzTarget target = Targets.named(finding.getFileName().toString().split("-")[0]).in(scratch);
    byte[] input = Files.readAllBytes(finding);
    assertThatCode(() -> target.accepts(input)).doesNotThrowAnyException();
  }

  /** Replaces a few bytes, or none, with something else. */
  private static byte[] mutate(byte[] input, byte[] donor, Random random) {
    int from = random.nextInt(donor.length);
    byte[] insertion =
        switch (random.nextInt(5)) {
          case 0 -> new byte[0];
          case 1 -> new byte[] {(byte) random.nextInt()};
          case 2 -> new byte[] {donor[from]};
          case 3 ->
              Arrays.copyOfRange(
                  new byte[] {-1, -1, -1, -1, -1, -1, -1, -1, 127}, random.nextInt(9), 9);
          default ->
              Arrays.copyOfRange(donor, from, Math.min(donor.length, from + random.nextInt(24)));
        };
    int at = random.nextInt(input.length + 1);
    int end =
        Math.min(input.length, at + (random.nextBoolean() ? insertion.length : random.nextInt(3)));
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    out.write(input, 0, at);
    out.writeBytes(insertion);
    out.write(input, end, input.length - end);
    return out.toByteArray();
  }
}
