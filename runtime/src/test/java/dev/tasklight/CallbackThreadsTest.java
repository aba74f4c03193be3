package dev.tasklight;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The program's code that a message needs runs on the workers, and stops no other message. */
class CallbackThreadsTest {
  @ParameterizedTest
  @ValueSource(strings = {"decode", "fold", "count", "priority", "step", "owner", "pull"})
  void aRankStillCommunicatesWhileACallbackForAMessageRuns(String slow) {
    CountDownLatch entered = new CountDownLatch(1);
    CountDownLatch passed = new CountDownLatch(1);
    AtomicBoolean waited = new AtomicBoolean();
    Runnable stall =
        () -> {
          entered.countDown();
          Jobs.await(passed);
          waited.set(true);
        };
    Jobs.run(
        2,
        1,
        world -> {
          Graph g = world.graph("g");
          var task = g.longTemplate("task").keymap(k -> 1);
          var in = declare(g, task, slow, stall);
          task.body((k, t) -> {});
          try (Run run = g.start()) {
            for (int i = 0; world.rank() == 0 && i < (slow.equals("fold") ? 2 : 1); i++) {
              run.seed(in, 0L, 1L);
            }
            Jobs.await(entered);
            world.barrier();
            passed.countDown();
            run.fence();
          }
        });
    assertThat(waited).isTrue();
  }

  @Test
  void allWorkersDecodeAtOnce() {
    int workers = 8;
    CountDownLatch decoding = new CountDownLatch(workers);
    Codec<Long> meeting =
        decodingAfter(
            () -> {
              decoding.countDown();
              Jobs.await(decoding);
            });
    Jobs.run(
        2,
        workers,
        world -> {
          Graph g = world.graph("g");
          var task = g.longTemplate("task").keymap(k -> 1);
          var in = task.reads("in", meeting);
          task.body((k, t) -> {});
          Jobs.seedAndFence(
              world, g, run -> LongStream.range(0, workers).forEach(k -> run.seed(in, k, k)));
        });
    assertThat(decoding.getCount()).isZero();
  }

  private static LongInput<Long> declare(Graph g, LongTemplate task, String slow, Runnable stall) {
    switch (slow) {
      case "decode" -> {
        return task.reads("in", decodingAfter(stall));
      }
      case "fold" -> {
        return task.reduces("in", Codecs.LONG, (a, b) -> after(stall, a + b), k -> 2);
      }
      case "count" -> {
        return task.reduces("in", Codecs.LONG, Long::sum, k -> after(stall, 1));
      }
      case "priority" -> task.priority(k -> after(stall, 1));
      case "step" -> {
        Gate gate = g.gate("gate");
        task.constrain(gate, k -> after(stall, 0));
        gate.release(0);
      }
      case "owner" -> task.pulls("pulled", Codecs.LONG, k -> after(stall, 1), k -> 1L);
      default -> task.pulls("pulled", Codecs.LONG, k -> 0, k -> after(stall, 1L));
    }
    return task.reads("in", Codecs.LONG);
  }

  private static <V> V after(Runnable action, V result) {
    action.run();
    return result;
  }

  private static Codec<Long> decodingAfter(Runnable action) {
    return new Codec<>() {
      @Override
      public void encode(Long value, Encoder out) {
        out.writeLong(value);
      }

      @Override
      public Long decode(Decoder in) {
        return after(action, in.readLong());
      }
    };
  }
}
