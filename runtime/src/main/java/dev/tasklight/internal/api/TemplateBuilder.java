package dev.tasklight.internal.api;

import dev.tasklight.Codec;
import dev.tasklight.Codecs;
import dev.tasklight.Gate;
import dev.tasklight.Gather;
import dev.tasklight.Input;
import dev.tasklight.Pull;
import dev.tasklight.Target;
import dev.tasklight.Template;
import dev.tasklight.internal.model.KeyFunction;
import dev.tasklight.internal.model.TemplateSpec;
import dev.tasklight.internal.route.OpenTask;
import dev.tasklight.trace.InputKind;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import java.util.function.ToIntFunction;
import java.util.function.ToLongFunction;

@SuppressWarnings("unchecked")
final class TemplateBuilder<K> extends SenderBuilder implements Template<K> {
  TemplateBuilder(TemplateSpec spec) {
    super(spec);
  }

  @Override
  public Template<K> keymap(ToIntFunction<K> rankOf) {
    spec.edit().keymap = KeyFunction.objectToInt(rankOf);
    return this;
  }

  @Override
  public Template<K> priority(ToLongFunction<K> priorityOf) {
    spec.edit().priority = KeyFunction.objectToLong(priorityOf);
    return this;
  }

  @Override
  public Template<K> limit(int tasks) {
    setLimit(tasks);
    return this;
  }

  @Override
  public Template<K> constrain(Gate gate, ToLongFunction<K> stepOf) {
    addConstraint(gate, KeyFunction.objectToLong(stepOf));
    return this;
  }

  @Override
  public <V> Input<K, V> reads(String name, Codec<V> codec) {
    return new InputHandle<>(input(name, InputKind.READS, codec, null));
  }

  @Override
  public <V> Input<K, V> takes(String name, Codec<V> codec) {
    return new InputHandle<>(input(name, InputKind.TAKES, codec, null));
  }

  @Override
  public <V> Gather<K, V> gathers(String name, Codec<V> codec, ToIntFunction<K> countOf) {
    return new GatherHandle<>(
        input(name, InputKind.GATHERS, codec, KeyFunction.objectToInt(countOf)));
  }

  @Override
  public Target<K, Void> awaits(String name) {
    return new InputHandle<>(input(name, InputKind.AWAITS, Codecs.SIGNAL, null));
  }

  @Override
  public Target<K, Void> awaits(String name, ToLongFunction<K> countOf) {
    return new InputHandle<>(
        input(name, InputKind.AWAITS, Codecs.SIGNAL, KeyFunction.objectToLong(countOf)));
  }

  @Override
  public <V> Input<K, V> reduces(
      String name, Codec<V> codec, BinaryOperator<V> fold, ToLongFunction<K> countOf) {
    return new InputHandle<>(fold(name, codec, fold, KeyFunction.objectToLong(countOf)));
  }

  @Override
  public <V> Input<K, V> reduces(String name, Codec<V> codec, BinaryOperator<V> fold) {
    return new InputHandle<>(fold(name, codec, fold, null));
  }

  @Override
  public <V> Pull<V> pulls(
      String name, Codec<V> codec, ToIntFunction<K> ownerOf, Function<K, V> valueOf) {
    return pull(
        name, codec, KeyFunction.objectToInt(ownerOf), (key, bits) -> valueOf.apply((K) key));
  }

  @Override
  public void body(Body<K> body) {
    setBody(Body.class, body, (key, bits, task) -> body.run((K) key, task));
  }

  @Override
  public void asyncBody(AsyncBody<K> body) {
    setBody(
        AsyncBody.class,
        body,
        (key, bits, task) -> ((OpenTask) task).await(body.run((K) key, task)));
  }
}
