package dev.tasklight;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class OwnershipTest {
  private final CountingCodec codec = new CountingCodec();
  private final double[] tile = {1, 2, 3};
  private final List<double[]> read = Collections.synchronizedList(new ArrayList<>());
  private final List<double[]> taken = Collections.synchronizedList(new ArrayList<>());

  /** The edges of a source task on rank 0. Key k of each target runs on rank k mod ranks. */
  record Edges(
      LongEdge<double[]> toReader, LongEdge<double[]> toTaker, LongEdge<double[]> toForwarder) {}

  @Test
  void aSoleLocalTakerGetsTheObjectItself() {
    run(1, (edges, t) -> edges.toTaker().send(t, 0, tile));
    assertThat(taken).singleElement().isSameAs(tile);
    assertThat(codec.copies.get() + codec.encodes.get()).isZero();
  }

  @Test
  void readersShareTheObjectAndATakerBesideThemGetsACopy() {
    run(
        1,
        (edges, t) -> {
          edges.toReader().send(t, 0, tile);
          edges.toTaker().send(t, 0, tile);
          edges.toReader().send(t, 1, tile);
        });
    assertThat(read).hasSize(2).allMatch(value -> value == tile);
    assertThat(taken).singleElement().isNotSameAs(tile).isEqualTo(tile);
    assertThat(codec.copies).hasValue(1);
  }

  @Test
  void noTwoTakersGetTheSameObject() {
    run(1, (edges, t) -> edges.toTaker().broadcast(t, new long[] {0, 1, 2}, tile));
    assertThat(new HashSet<>(taken)).hasSize(3);
    assertThat(codec.copies).hasValue(2);
  }

  @Test
  void aForwardedReadValueIsNeverMoved() {
    run(1, (edges, t) -> edges.toForwarder().send(t, 0, tile));
    assertThat(taken).singleElement().isNotSameAs(tile).isEqualTo(tile);
  }

  @Test
  void neitherAGatheredValueNorTheirListIsEverMoved() {
    Jobs.run(
        1,
        1,
        world -> {
          Graph g = world.graph("g");
          var source = g.longTemplate("source");
          var gatherer = g.longTemplate("gatherer");
          var taker = g.longTemplate("taker");
          var slots = gatherer.gathers("slots", codec, k -> 1);
          var one = taker.takes("one", codec);
          var all = taker.takes("all", Codecs.list(codec));
          var toSlots = source.edgeTo(slots);
          var toOne = gatherer.edgeTo(one);
          var toAll = gatherer.edgeTo(all);
          source.body((k, t) -> toSlots.send(t, 0, 0, tile));
          gatherer.body(
              (k, t) -> {
                toOne.send(t, 0, slots.get(t).get(0));
                toAll.send(t, 0, slots.get(t));
              });
          taker.body((k, t) -> taken.addAll(List.of(one.get(t), all.get(t).get(0))));
          Jobs.fromOneTask(world, g, source);
        });
    assertThat(taken).hasSize(2).allMatch(value -> value != tile && Arrays.equals(value, tile));
  }

  @Test
  void aSoleLocalTakerStillGetsAnObjectThatOtherRanksGetToo() {
    run(2, (edges, t) -> edges.toTaker().broadcast(t, new long[] {0, 1}, tile));
    assertThat(taken).hasSize(2).anyMatch(value -> value == tile).allMatch(value -> value[2] == 3);
    assertThat(codec.copies).hasValue(0);
  }

  @Test
  void shareSendsWhatTheBufferHeldAtTheTime() {
    run(
        2,
        (edges, t) -> {
          for (int key = 0; key < 4; key++) {
            tile[0] = key;
            edges.toReader().share(t, key, tile);
          }
        });
    assertThat(read).extracting(value -> value[0]).containsExactlyInAnyOrder(0.0, 1.0, 2.0, 3.0);
  }

  @Test
  void aTileForAHundredKeysOnThreeOtherRanksIsEncodedOnceAndSentThreeTimes(@TempDir Path out)
      throws IOException {
    long[] keys = LongStream.iterate(1, k -> k + 1).filter(k -> k % 4 != 0).limit(100).toArray();
    run(
        4,
        (edges, t) -> LongStream.of(keys).forEach(key -> edges.toReader().send(t, key, tile)),
        Traced.option(out));
    assertThat(read).hasSize(100).allMatch(value -> Arrays.equals(value, tile));
    assertThat(codec.encodes).hasValue(1);
    assertThat(codec.decodes).hasValue(3);
    assertThat(codec.copies).hasValue(0);
    assertThat(Traced.read(out).work())
        .extracting(Traced.Sent::to)
        .containsExactlyInAnyOrder(1, 2, 3);
  }

  @Test
  void aRelayedBroadcastIsStillEncodedOnce() {
    run(20, (edges, t) -> edges.toReader().broadcast(t, LongStream.range(0, 20).toArray(), tile));
    assertThat(read).hasSize(20).allMatch(value -> Arrays.equals(value, tile));
    assertThat(codec.encodes).hasValue(1);
  }

  @Test
  void checkedModeNamesATaskThatChangesWhatItSent() {
    for (boolean flush : new boolean[] {false, true}) {
      Jobs.withProperty(
          "tasklight.checked",
          "true",
          () ->
              assertThatThrownBy(
                      () ->
                          run(
                              1,
                              (edges, t) -> {
                                edges.toTaker().send(t, 0, tile);
                                if (flush) {
                                  t.flush();
                                }
                                tile[1]++;
                              }))
                  .isInstanceOf(TaskFailedException.class)
                  .hasMessageContaining(
                      "source 0 on rank 0 changed a value after sending it to 'in' of taker"));
    }
  }

  @Test
  void checkedModeNamesATaskThatChangesWhatItReads() {
    World.Main program =
        world -> {
          Graph g = world.graph("g");
          var reader = g.longTemplate("reader");
          var in = reader.reads("in", codec);
          reader.body((k, t) -> in.get(t)[0]++);
          Jobs.seedAndFence(world, g, run -> run.seed(in, 7, tile));
        };
    Jobs.withProperty(
        "tasklight.checked",
        "true",
        () ->
            assertThatThrownBy(() -> Jobs.run(1, 1, program))
                .hasMessageContaining("reader 7 on rank 0 changed its read-only input 'in'"));
  }

  private void run(int ranks, BiConsumer<Edges, Task> sends, String... args) {
    World.inProcess(
        ranks,
        args,
        world -> {
          Graph g = world.graph("g");
          var source = g.longTemplate("source");
          var reader = g.longTemplate("reader").keymap(k -> (int) k % ranks);
          var taker = g.longTemplate("taker").keymap(k -> (int) k % ranks);
          var forwarder = g.longTemplate("forwarder").keymap(k -> (int) k % ranks);
          var reads = reader.reads("in", codec);
          var takes = taker.takes("in", codec);
          var forwards = forwarder.reads("in", codec);
          var onward = forwarder.edgeTo(takes);
          Edges edges =
              new Edges(source.edgeTo(reads), source.edgeTo(takes), source.edgeTo(forwards));
          source.body((k, t) -> sends.accept(edges, t));
          reader.body((k, t) -> read.add(reads.get(t)));
          taker.body((k, t) -> taken.add(takes.get(t)));
          forwarder.body((k, t) -> onward.send(t, k, forwards.get(t)));
          Jobs.fromOneTask(world, g, source);
        });
  }
}
