package dev.tasklight.internal.api;

import dev.tasklight.Codec;
import dev.tasklight.Codecs;
import dev.tasklight.Gate;
import dev.tasklight.LongGather;
import dev.tasklight.LongInput;
import dev.tasklight.LongTarget;
import dev.tasklight.LongTemplate;
import dev.tasklight.Pull;
import dev.tasklight.internal.model.KeyFunction;
import dev.tasklight.internal.model.TemplateSpec;
import dev.tasklight.internal.route.OpenTask;
import dev.tasklight.trace.InputKind;
import java.util.function.BinaryOperator;
import java.util.function.LongFunction;
import java.util.function.LongToIntFunction;
import java.util.function.LongUnaryOperator;

final class LongTemplateBuilder extends SenderBuilder implements LongTemplate {
  LongTemplateBuilder(TemplateSpec spec) {
    super(spec);
  }

  @Override
  public LongTemplate keymap(LongToIntFunction rankOf) {
    spec.edit().keymap = KeyFunction.longToInt(rankOf);
    return this;
  }

  @Override
  public LongTemplate priority(LongUnaryOperator priorityOf) {
    spec.edit().priority = KeyFunction.longToLong(priorityOf);
    return this;
  }

  @Override
  public LongTemplate limit(int tasks) {
    setLimit(tasks);
    return this;
  }

  @Override
  public LongTemplate constrain(Gate gate, LongUnaryOperator stepOf) {
    addConstraint(gate, KeyFunction.longToLong(stepOf));
    return this;
  }

  @Override
  public <V> LongInput<V> reads(String name, Codec<V> codec) {
    return new InputHandle<>(input(name, InputKind.READS, codec, null));
  }

  @Override
  public <V> LongInput<V> takes(String name, Codec<V> codec) {
    return new InputHandle<>(input(name, InputKind.TAKES, codec, null));
  }

  @Override
  public <V> LongGather<V> gathers(String name, Codec<V> codec, LongToIntFunction countOf) {
    return new GatherHandle<>(
        input(name, InputKind.GATHERS, codec, KeyFunction.longToInt(countOf)));
  }

  @Override
  public LongTarget<Void> awaits(String name) {
    return new InputHandle<>(input(name, InputKind.AWAITS, Codecs.SIGNAL, null));
  }

  @Override
  public LongTarget<Void> awaits(String name, LongUnaryOperator countOf) {
    return new InputHandle<>(
        input(name, InputKind.AWAITS, Codecs.SIGNAL, KeyFunction.longToLong(countOf)));
  }

  @Override
  public <V> LongInput<V> reduces(
      String name, Codec<V> codec, BinaryOperator<V> fold, LongUnaryOperator countOf) {
    return new InputHandle<>(fold(name, codec, fold, KeyFunction.longToLong(countOf)));
  }

  @Override
  public <V> LongInput<V> reduces(String name, Codec<V> codec, BinaryOperator<V> fold) {
    return new InputHandle<>(fold(name, codec, fold, null));
  }

  @Override
  public <V> Pull<V> pulls(
      String name, Codec<V> codec, LongToIntFunction ownerOf, LongFunction<V> valueOf) {
    return pull(name, codec, KeyFunction.longToInt(ownerOf), (key, bits) -> valueOf.apply(bits));
  }

  @Override
  public void body(Body body) {
    setBody(Body.class, body, (key, bits, task) -> body.run(bits, task));
  }

  @Override
  public void asyncBody(AsyncBody body) {
    setBody(
        AsyncBody.class, body, (key, bits, task) -> ((OpenTask) task).await(body.run(bits, task)));
  }
}
