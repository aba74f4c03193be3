package dev.tasklight.fuzz;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tasklight.Codec;
import dev.tasklight.Codecs;
import dev.tasklight.comm.internal.wire.WireReader;
import dev.tasklight.comm.internal.wire.WireWriter;
import dev.tasklight.fuzz.CodecsTarget.Bare;
import dev.tasklight.fuzz.CodecsTarget.Fork;
import dev.tasklight.fuzz.CodecsTarget.Tree;
import dev.tasklight.internal.codec.ValueDecoder;
import dev.tasklight.internal.codec.ValueEncoder;
import dev.tasklight.profile.internal.config.CounterQuery;
import dev.tasklight.profile.internal.config.ProfileConfig;
import dev.tasklight.trace.Trace;
import dev.tasklight.trace.TracedRank;
import dev.tasklight.trace.internal.format.BlockType;
import dev.tasklight.trace.internal.format.Blocks;
import dev.tasklight.trace.internal.format.DefinitionWriter;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.function.IntFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * The limits of docs/reference/limits.md, in this module's small heap: what is at one passes, and
 * no more.
 */
class LimitsTest {
  @TempDir Path dir;

  @Test
  void aProfileStringHasAtMost65536CharactersAndOneLevelOfParentheses() {
    assertThat(ProfileConfig.parse("report" + " ".repeat(65_530)).report()).isNotNull();
    assertThatThrownBy(() -> ProfileConfig.parse(" ".repeat(65_537)))
        .hasMessageContaining("longer than 65536");
    assertThatThrownBy(() -> ProfileConfig.parse("trace(".repeat(10_000)))
        .hasMessageContaining("position 12 ");
  }

  @Test
  void aFilterFileHasAtMost4MiB() throws IOException {
    Path file = dir.resolve("filter");
    Files.writeString(file, "#".repeat(4 << 20));
    assertThat(ProfileConfig.parse("filter=" + file).trace()).isNotNull();
    for (long size : List.of((4L << 20) + 1, 1L << 32)) {
      try (RandomAccessFile sparse = new RandomAccessFile(file.toFile(), "rw")) {
        sparse.setLength(size);
      }
      assertThatThrownBy(() -> ProfileConfig.parse("filter=" + file))
          .hasMessageContaining("larger than 4 MiB");
    }
  }

  @Test
  void aCounterNameHasAtMost4096CharactersAndNestsAtMost8Deep() {
    IntFunction<String> nested =
        depth -> "/statistics{".repeat(depth) + "/a/b" + "}/max".repeat(depth);
    assertThat(CounterQuery.parse(nested.apply(8))).isInstanceOf(CounterQuery.Statistic.class);
    assertThat(CounterQuery.parse("/a/" + "b".repeat(4093))).isInstanceOf(CounterQuery.Plain.class);
    assertThatThrownBy(() -> CounterQuery.parse(nested.apply(9)))
        .hasMessageContaining("at most 8 deep");
    assertThatThrownBy(() -> CounterQuery.parse("/a/" + "b".repeat(4094)))
        .hasMessageContaining("4096");
  }

  @Test
  void aTypeThatContainsItselfNestsAtMost500Deep() {
    Codec<Tree> codec = Codecs.record(Tree.class);
    Tree deepest = new Bare();
    for (int depth = 1; depth < 500; depth++) {
      deepest = new Fork(List.of(deepest));
    }
    Tree tooDeep = new Fork(List.of(deepest));
    ValueEncoder reused = new ValueEncoder();
    assertThatThrownBy(() -> codec.encode(tooDeep, reused))
        .hasMessageContaining("more than 500 deep");
    reused.reset();
    codec.encode(deepest, reused);
    assertThat(ValueDecoder.decode(codec, new WireReader(reused.segments())))
        .isInstanceOf(Fork.class);
  }

  @Test
  void nestedArraysThatEachClaimTheRestOfAMessageAreRefusedInLittleMemory() {
    int rowCase = 3;
    WireWriter out = new WireWriter();
    for (int level = 0; level < 400_000; level++) {
      out.writeInt(rowCase);
      out.writeBoolean(true);
      out.writeInt(1_000_000);
      out.writeBoolean(true);
    }
    assertThatThrownBy(
            () -> ValueDecoder.decode(Codecs.record(Tree.class), new WireReader(out.segments())))
        .hasMessageContaining("more than 500 deep");
  }

  @Test
  void aTraceThatClaimsAMillionRanksTakesNoMemoryForThem() throws IOException {
    try (Trace trace = Trace.open(rankFile(1 << 20, 0))) {
      assertThat(trace.ranks()).hasSize(1 << 20);
      assertThat(trace.ranks().get(999_999).state()).isEqualTo(TracedRank.State.MISSING);
    }
    assertThatThrownBy(() -> Trace.open(rankFile((1 << 20) + 1, 0)))
        .hasMessageContaining("should be under");
  }

  @Test
  void aTimeInATraceIsWithinNineYearsOfItsClocksZero() throws IOException {
    try (Trace trace = Trace.open(rankFile(1, -1L << 58))) {
      assertThat(trace.damage()).isEmpty();
    }
    assertThatThrownBy(() -> Trace.open(rankFile(1, (1L << 58) + 1)))
        .hasMessageContaining("out of range");
  }

  @Test
  void aBlockOfMoreThan4MiBIsLostAndTheRestIsRead() throws IOException {
    for (int excess = 0; excess <= 1; excess++) {
      Path file = rankFile(1, 0);
      Files.write(
          file,
          Blocks.block(BlockType.UNKNOWN, 1, 0, new byte[(4 << 20) + excess]),
          StandardOpenOption.APPEND);
      Files.write(
          file, Blocks.block(BlockType.CLOSE, 1, 0, new byte[1]), StandardOpenOption.APPEND);
      try (Trace trace = Trace.open(file)) {
        assertThat(trace.damage()).hasSize(excess);
        assertThat(trace.ranks().get(0).state()).isEqualTo(TracedRank.State.COMPLETE);
      }
    }
  }

  @Test
  void aMessageIsNoLongerThanItsHeaderSaysAndThatIsWithinWhatCanBeSent() {
    FramesTarget frames = new FramesTarget();
    assertThat(frames.accepts(new byte[] {1, 4, 0, 0, 0, 0, 2, 2, 1, 7, 7})).isTrue();
    assertThat(frames.accepts(new byte[] {1, 4, 0, 0, 0, 0, 1, 2, 1, 7, 7})).isFalse();
    assertThat(frames.accepts(new byte[] {1, 8, 0, 0, 0, 0, -128, -128, -128, -128, 8}))
        .as("2 GiB")
        .isTrue();
    assertThat(frames.accepts(new byte[] {1, 8, 0, 0, 0, 0, -128, -128, -128, -128, 32}))
        .as("8 GiB")
        .isFalse();
  }

  private Path rankFile(int ranks, long startNs) throws IOException {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    out.writeBytes(Blocks.fileHeader(Blocks.VERSION));
    new DefinitionWriter(1, 0, out::writeBytes).rank(ranks, 1, "clock", startNs, 0);
    return Files.write(dir.resolve("rank-0.tlr"), out.toByteArray());
  }
}
