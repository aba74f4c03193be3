package dev.tasklight.internal.api;

import dev.tasklight.Codec;
import dev.tasklight.Gate;
import dev.tasklight.LongTarget;
import dev.tasklight.LongTemplate;
import dev.tasklight.Output;
import dev.tasklight.Port;
import dev.tasklight.Scope;
import dev.tasklight.Sink;
import dev.tasklight.Target;
import dev.tasklight.Template;
import dev.tasklight.internal.key.KeyType;
import dev.tasklight.internal.model.GraphSpec;
import dev.tasklight.internal.model.InputSpec;
import dev.tasklight.internal.model.Junction;
import dev.tasklight.internal.model.KeyFunction;
import dev.tasklight.internal.model.TemplateSpec;
import dev.tasklight.internal.run.GraphRun;
import dev.tasklight.trace.InputKind;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BinaryOperator;
import java.util.function.ToIntFunction;

/** Declares the members of a graph, under a prefix. */
class ScopeBuilder implements Scope {
  final GraphSpec spec;
  final AtomicReference<GraphRun> latestRun;
  private final String prefix;

  ScopeBuilder(GraphSpec spec, AtomicReference<GraphRun> latestRun, String prefix) {
    this.spec = spec;
    this.latestRun = latestRun;
    this.prefix = prefix;
  }

  @Override
  public final <K> Template<K> template(String name, Class<K> keyType) {
    return new TemplateBuilder<>(spec.addTemplate(qualify(name), KeyType.of(keyType), false));
  }

  @Override
  public final LongTemplate longTemplate(String name) {
    return new LongTemplateBuilder(spec.addTemplate(qualify(name), KeyType.LONG, false));
  }

  @Override
  public final <K, V> Sink<K, V> sink(String name, Class<K> keyType, Codec<V> codec) {
    TemplateSpec sink = spec.addTemplate(qualify(name), KeyType.of(keyType), true);
    return new SinkHandle<>(sink.addInput("value", InputKind.TAKES, codec));
  }

  @Override
  @SuppressWarnings("unchecked")
  public final <K, V> Sink<K, V> sink(
      String name, Class<K> keyType, Codec<V> codec, BinaryOperator<V> fold) {
    Objects.requireNonNull(fold, "the fold is null");
    TemplateSpec sink = spec.addTemplate(qualify(name), KeyType.of(keyType), true);
    InputSpec input = sink.addInput("value", InputKind.REDUCES, codec);
    input.fold = (BinaryOperator<Object>) fold;
    return new SinkHandle<>(input);
  }

  @Override
  public final <K, V> Port<K, V> port(String name, Class<K> keyType, Codec<V> codec) {
    return new PortHandle<>(spec.addPort(qualify(name)));
  }

  @Override
  public final Gate gate(String name) {
    return new GateHandle(latestRun, spec.addGate(qualify(name), false));
  }

  @Override
  public final Gate orderedGate(String name) {
    return new GateHandle(latestRun, spec.addGate(qualify(name), true));
  }

  @Override
  public final Scope scope(String name) {
    return new ScopeBuilder(spec, latestRun, qualify(name) + "/");
  }

  @Override
  public final <K, V> void connect(Output<K, V> output, Target<K, V> target) {
    ((Junction) Handle.of(output)).connect(Handle.of(target));
  }

  @Override
  public final <V> void connect(Output<Long, V> output, LongTarget<V> target) {
    ((Junction) Handle.of(output)).connect(Handle.of(target));
  }

  private String qualify(String name) {
    return prefix + GraphSpec.checkName(name);
  }

  private record PortHandle<K, V>(Junction destination) implements Port<K, V>, Handle {}

  private record SinkHandle<K, V>(InputSpec destination) implements Sink<K, V>, Handle {
    @Override
    public Sink<K, V> keymap(ToIntFunction<K> rankOf) {
      destination.template.edit().keymap = KeyFunction.objectToInt(rankOf);
      return this;
    }
  }
}
