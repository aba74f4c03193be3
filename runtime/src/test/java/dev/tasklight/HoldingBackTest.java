package dev.tasklight;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tasklight.trace.MessageKind;
import dev.tasklight.trace.Sources;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Pulls, flushes, limits and gates: all that decides when a task starts, besides its sends. */
class HoldingBackTest {
  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aPullIsFetchedWithTheFirstInputOrLazilyWithTheLast(boolean lazy, @TempDir Path out)
      throws IOException {
    AtomicInteger fetches = new AtomicInteger();
    AtomicLong result = new AtomicLong();
    World.inProcess(
        2,
        new String[] {Traced.option(out)},
        world -> {
          Graph g = world.graph("g");
          var sum = g.longTemplate("sum").keymap(k -> 0);
          var a = sum.reads("a", Codecs.LONG);
          var b = sum.reads("b", Codecs.LONG);
          var c =
              sum.pulls(
                  "c", Codecs.LONG, k -> 1, k -> 100L * world.rank() * fetches.incrementAndGet());
          if (lazy) {
            c.lazily();
          }
          sum.body((k, t) -> result.set(a.get(t) + b.get(t) + c.get(t)));
          try (Run run = g.start()) {
            if (world.rank() == 0) {
              run.seed(a, 0, 1L);
            }
            run.quiesce();
            assertThat(fetches).hasValue(lazy ? 0 : 1);
            if (world.rank() == 0) {
              run.seed(b, 0, 10L);
            }
            run.fence();
          }
        });
    assertThat(result).hasValue(111);
    assertThat(Traced.read(out).work())
        .extracting(Traced.Sent::kind)
        .containsExactly(MessageKind.PULL_REQUEST, MessageKind.PULL_REPLY);
  }

  @Test
  void flushDeliversWhileTheBodyRunsAndFinishCountsAcrossIt(@TempDir Path out) throws IOException {
    CountDownLatch consumed = new CountDownLatch(1);
    AtomicLong total = new AtomicLong();
    World.inProcess(
        2,
        new String[] {Traced.option(out)},
        world -> {
          Graph g = world.graph("g");
          var source = g.longTemplate("source");
          var early = g.longTemplate("early").keymap(k -> 1);
          var sum = g.longTemplate("sum").keymap(k -> 1);
          var terms = sum.reduces("terms", Codecs.LONG, Long::sum);
          var wake = source.edgeTo(early.awaits("go"));
          var add = source.edgeTo(terms);
          source.body(
              (k, t) -> {
                wake.signal(t, 0);
                add.send(t, 0, 1L);
                t.flush();
                Jobs.await(consumed);
                add.send(t, 0, 2L);
                add.finish(t, 0);
                add.finish(t, 1);
              });
          early.body((k, t) -> consumed.countDown());
          sum.body((k, t) -> total.addAndGet(terms.orElse(t, 100L)));
          Jobs.fromOneTask(world, g, source);
        });
    assertThat(total).hasValue(103);
    assertThat(Traced.read(out).work()).filteredOn(m -> m.kind() == MessageKind.EXPECT).hasSize(2);
  }

  @Test
  void aLimitBoundsHowManyRunAtOnceAndTheTraceNamesWhoMadeRoom(@TempDir Path out)
      throws IOException {
    AtomicInteger running = new AtomicInteger();
    AtomicInteger most = new AtomicInteger();
    CyclicBarrier pair = new CyclicBarrier(2);
    CountDownLatch seeded = new CountDownLatch(1);
    World.inProcess(
        1,
        new String[] {"--threads=4", Traced.option(out)},
        world -> {
          Graph g = world.graph("g");
          var heavy = g.longTemplate("heavy").limit(2);
          heavy.body(
              (k, t) -> {
                most.accumulateAndGet(running.incrementAndGet(), Math::max);
                Jobs.await(seeded);
                pair.await(60, TimeUnit.SECONDS);
                Thread.sleep(2);
                running.decrementAndGet();
              });
          Jobs.seedAndFence(
              world,
              g,
              run -> {
                LongStream.range(0, 20).forEach(key -> run.invoke(heavy, key));
                seeded.countDown();
              });
        });
    assertThat(most).hasValue(2);
    assertThat(Traced.read(out).ran("heavy"))
        .hasSize(20)
        .filteredOn(t -> t.cause().kind() == Sources.Kind.TASK)
        .hasSize(18);
  }

  @Test
  void aSharedGateLetsEachStepThroughOnlyOnceItIsReleased(@TempDir Path out) throws IOException {
    List<String> order = new CopyOnWriteArrayList<>();
    World.inProcess(
        1,
        new String[] {"--threads=3", Traced.option(out)},
        world -> {
          Graph g = world.graph("g");
          Gate gate = g.gate("turn");
          var even = g.longTemplate("even").constrain(gate, k -> 2 * k);
          var odd = g.longTemplate("odd").constrain(gate, k -> 2 * k + 1);
          even.body(
              (k, t) -> {
                order.add("even " + k);
                gate.release(2 * k + 1);
              });
          odd.body((k, t) -> order.add("odd " + k));
          gate.release(0);
          try (Run run = g.start()) {
            for (long key = 1; key >= 0; key--) {
              run.invoke(odd, key);
              run.invoke(even, key);
            }
            run.quiesce();
            assertThat(order).containsExactly("even 0", "odd 0");
            gate.release(2);
            run.fence();
          }
        });
    assertThat(order).containsExactly("even 0", "odd 0", "even 1", "odd 1");
    assertThat(Traced.read(out).tasks.values())
        .extracting(task -> task.cause().kind())
        .containsExactly(
            Sources.Kind.SEED, Sources.Kind.RELEASE, Sources.Kind.RELEASE, Sources.Kind.RELEASE);
  }
}
