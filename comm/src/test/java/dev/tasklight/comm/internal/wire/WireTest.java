package dev.tasklight.comm.internal.wire;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tasklight.comm.internal.transport.Block;
import dev.tasklight.comm.internal.transport.Transport;
import dev.tasklight.comm.internal.transport.local.LocalTransport;
import java.lang.reflect.Proxy;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class WireTest {
  private final Random random = new Random(1);

  @ParameterizedTest
  @ValueSource(ints = {1, 7, 4096, Transport.MAX_FRAME_BYTES})
  void whatIsWrittenIsReadBackHoweverItIsCut(int segmentBytes) {
    WireWriter out = new WireWriter();
    List<Consumer<WireReader>> checks = writeMixture(out);
    check(checks, new WireReader(recut(out, segmentBytes, false)));
    check(checks, new WireReader(recut(out, segmentBytes, true)));
  }

  @Test
  void deferredArraysKeepTheirPlaceAmongOtherValues() {
    WireWriter out = new WireWriter(new SegmentPool(LocalTransport.connect(1).get(0)));
    out.deferAll();
    List<Consumer<WireReader>> checks = new ArrayList<>();
    for (int i = 0; i < 3; i++) {
      long[] large = random.longs(40_000 + i).toArray();
      out.writeLongs(large, 1, large.length - 1);
      checks.add(
          in -> {
            long[] read = new long[large.length];
            read[0] = large[0];
            in.readLongs(read, 1, large.length - 1);
            assertThat(Arrays.mismatch(read, large)).isEqualTo(-1);
          });
      if (i < 2) {
        checks.addAll(writeMixture(out));
      }
    }
    long size = out.size();
    List<Segment> streamed = new ArrayList<>();
    out.stream(streamed::add);
    assertThat(out.size()).isEqualTo(size);
    check(checks, new WireReader(streamed));
    check(checks, new WireReader(out.segments()));
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void onlyADeferredArraysFirstPieceLeavesBeforeItsEndIsRead(boolean deferred) {
    WireWriter out = new WireWriter(new SegmentPool(LocalTransport.connect(1).get(0)));
    if (deferred) {
      out.deferAll();
    }
    byte[] array = new byte[1 << 20];
    out.writeBytes(array, 0, array.length);
    List<Segment> streamed = new ArrayList<>();
    out.stream(
        piece -> {
          array[array.length - 1] = 1;
          streamed.add(piece);
        });
    byte[] read = new byte[array.length];
    new WireReader(streamed).readBytes(read, 0, read.length);
    assertThat(read[read.length - 1] == 1).isEqualTo(deferred);
  }

  @Test
  void aReaderWaitsForEachPieceAndFailsIfTheRestNeverComes() {
    Inflow pieces = new Inflow(12);
    CountedBlock block = new CountedBlock(ByteBuffer.allocateDirect(4).put(0, (byte) 1));
    pieces.append(new Segment(block, 4));
    WireReader in = new WireReader(pieces).keep();
    assertThat(in.isWhole()).isFalse();
    assertThat(in.remaining()).isEqualTo(12);

    in.waitWith(come -> pieces.append(new Segment(new byte[] {2, 0, 0, 0}, 4)));
    assertThat(in.readLong()).isEqualTo(2L << 32 | 1);

    in.waitWith(come -> pieces.abandon());
    assertThatThrownBy(in::readInt).hasMessageContaining("has not arrived");
    assertThat(block.holders).isOne();
    in.release();
    assertThat(block.holders).isZero();
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 5, 100})
  void aLargeValueFillsTheTransportsBlocksWhileThereAreAnyAndGivesThemBack(int supply) {
    List<CountedBlock> blocks = new ArrayList<>();
    Transport lender =
        (Transport)
            Proxy.newProxyInstance(
                getClass().getClassLoader(),
                new Class<?>[] {Transport.class},
                (proxy, claim, none) -> {
                  if (blocks.size() == supply) {
                    return null;
                  }
                  blocks.add(
                      new CountedBlock(ByteBuffer.allocateDirect(Transport.MAX_FRAME_BYTES)));
                  return blocks.get(blocks.size() - 1);
                });
    WireWriter out = new WireWriter(new SegmentPool(lender));
    List<Consumer<WireReader>> checks = writeMixture(out);
    WireWriter appended = new WireWriter();
    appended.append(out);
    List<Segment> segments = out.segments();
    assertThat(segments.stream().allMatch(Segment::isOnHeap)).isFalse();
    int onHeap = segments.stream().filter(Segment::isOnHeap).mapToInt(Segment::length).sum();
    assertThat(onHeap > WireWriter.LARGE_BYTES)
        .as("more than the last small values on the heap")
        .isEqualTo(supply < 100);
    WireWriter transferred = new WireWriter();
    new WireReader(segments).transfer(out.size(), transferred);
    WireReader kept = new WireReader(segments).keep();
    out.reset();
    segments.forEach(Segment::release);
    assertThat(blocks).allMatch(block -> block.holders == 1);
    check(checks, kept);
    kept.release();
    assertThat(blocks).allMatch(block -> block.holders == 0);
    check(checks, new WireReader(appended.segments()));
    check(checks, new WireReader(transferred.segments()));
  }

  private static void check(List<Consumer<WireReader>> checks, WireReader in) {
    checks.forEach(check -> check.accept(in));
    assertThatThrownBy(in::readByte).hasMessageContaining("more than was written");
  }

  private List<Consumer<WireReader>> writeMixture(WireWriter out) {
    List<Consumer<WireReader>> checks = new ArrayList<>();
    for (int i = 0; i < 200; i++) {
      long number = random.nextLong() >> random.nextInt(64);
      double[] array = random.doubles(i % 50 == 0 ? 40_000 : random.nextInt(9)).toArray();
      String text =
          ("\u00e9" + number + (i % 3 == 0 ? "\ud800" : "")).repeat(i % 40 == 0 ? 9000 : i % 5);
      out.writeSignedVarint(number);
      out.writeDoubles(array, 0, array.length);
      out.writeInt((int) number);
      out.writeString(text);
      out.writeLong(number);
      checks.add(
          in -> {
            assertThat(in.readSignedVarint()).isEqualTo(number);
            double[] read = new double[array.length];
            in.readDoubles(read, 0, read.length);
            assertThat(read).isEqualTo(array);
            assertThat(in.readInt()).isEqualTo((int) number);
            assertThat(in.readString()).isEqualTo(text);
            assertThat(in.readLong()).isEqualTo(number);
          });
    }
    return checks;
  }

  @Test
  void segmentsOutliveTheReuseOfTheirWriter() {
    WireWriter out = new WireWriter();
    out.writeLong(1);
    List<Segment> first = out.segments();
    out.reset();
    out.writeLong(2);
    assertThat(new WireReader(first).readLong()).isEqualTo(1);
  }

  @Test
  void aCountThatCannotFollowIsRefusedBeforeAnythingIsAllocated() {
    WireWriter out = new WireWriter();
    out.writeVarint(Integer.MAX_VALUE);
    assertThatThrownBy(new WireReader(out.segments())::readString)
        .isInstanceOf(IllegalStateException.class);
  }

  private static List<Segment> recut(WireWriter written, int segmentBytes, boolean lent) {
    assertThat(written.segments())
        .allMatch(segment -> segment.length() <= Transport.MAX_FRAME_BYTES);
    List<Segment> segments = new ArrayList<>();
    for (WireReader in = new WireReader(written.segments()); in.remaining() > 0; ) {
      byte[] bytes = new byte[(int) Math.min(segmentBytes, in.remaining())];
      in.readBytes(bytes, 0, bytes.length);
      segments.add(
          lent
              ? new Segment(new CountedBlock(ByteBuffer.wrap(bytes)), bytes.length)
              : new Segment(bytes, bytes.length));
    }
    return segments;
  }

  private static final class CountedBlock implements Block {
    private final ByteBuffer bytes;
    int holders = 1;

    CountedBlock(ByteBuffer bytes) {
      this.bytes = bytes;
    }

    @Override
    public ByteBuffer bytes() {
      return bytes;
    }

    @Override
    public void retain() {
      holders++;
    }

    @Override
    public void release() {
      holders--;
    }
  }
}
