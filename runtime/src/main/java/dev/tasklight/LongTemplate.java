package dev.tasklight;

import java.util.concurrent.CompletionStage;
import java.util.function.BinaryOperator;
import java.util.function.LongFunction;
import java.util.function.LongToIntFunction;
import java.util.function.LongUnaryOperator;

/**
 * A {@link Template} whose keys are {@code long} and never boxed, which saves an allocation for
 * each send. Its methods mean the same as those of {@code Template}.
 *
 * <pre>{@code
 * LongTemplate step = g.longTemplate("step");
 * LongInput<String> token = step.reads("token", Codecs.STRING);
 * LongEdge<String> next = step.edgeTo(token);
 * step.body((k, t) -> {
 *   if (k < 1000) next.send(t, k + 1, token.get(t));
 * });
 * }</pre>
 */
public interface LongTemplate extends Sender {
  /** What a task does. */
  @FunctionalInterface
  interface Body {
    void run(long key, Task task) throws Exception;
  }

  /** Starts what a task does, and returns the stage whose completion ends the task. */
  @FunctionalInterface
  interface AsyncBody {
    CompletionStage<?> run(long key, Task task) throws Exception;
  }

  LongTemplate keymap(LongToIntFunction rankOf);

  LongTemplate priority(LongUnaryOperator priorityOf);

  LongTemplate limit(int tasks);

  LongTemplate constrain(Gate gate, LongUnaryOperator stepOf);

  <V> LongInput<V> reads(String name, Codec<V> codec);

  <V> LongInput<V> takes(String name, Codec<V> codec);

  <V> LongGather<V> gathers(String name, Codec<V> codec, LongToIntFunction countOf);

  LongTarget<Void> awaits(String name);

  LongTarget<Void> awaits(String name, LongUnaryOperator countOf);

  <V> LongInput<V> reduces(
      String name, Codec<V> codec, BinaryOperator<V> fold, LongUnaryOperator countOf);

  <V> LongInput<V> reduces(String name, Codec<V> codec, BinaryOperator<V> fold);

  <V> Pull<V> pulls(
      String name, Codec<V> codec, LongToIntFunction ownerOf, LongFunction<V> valueOf);

  void body(Body body);

  void asyncBody(AsyncBody body);
}
