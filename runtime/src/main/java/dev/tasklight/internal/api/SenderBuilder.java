package dev.tasklight.internal.api;

import dev.tasklight.Codec;
import dev.tasklight.Edge;
import dev.tasklight.Gate;
import dev.tasklight.Gather;
import dev.tasklight.Input;
import dev.tasklight.LongEdge;
import dev.tasklight.LongGather;
import dev.tasklight.LongInput;
import dev.tasklight.LongTarget;
import dev.tasklight.LongTemplate;
import dev.tasklight.Pull;
import dev.tasklight.Sender;
import dev.tasklight.Target;
import dev.tasklight.Task;
import dev.tasklight.Template;
import dev.tasklight.internal.match.FoldState;
import dev.tasklight.internal.model.Destination;
import dev.tasklight.internal.model.GraphSpec;
import dev.tasklight.internal.model.InputSpec;
import dev.tasklight.internal.model.Junction;
import dev.tasklight.internal.model.KeyFunction;
import dev.tasklight.internal.model.TemplateSpec;
import dev.tasklight.internal.route.OpenTask;
import dev.tasklight.internal.task.Activation;
import dev.tasklight.internal.task.OutOfLine;
import dev.tasklight.trace.InputKind;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletionStage;
import java.util.function.BinaryOperator;
import org.jspecify.annotations.Nullable;

/** What templates of both kinds declare alike, once their callbacks are {@link KeyFunction}s. */
abstract class SenderBuilder implements Sender {
  final TemplateSpec spec;

  SenderBuilder(TemplateSpec spec) {
    this.spec = spec;
  }

  @Override
  public final String name() {
    return spec.name;
  }

  @Override
  public final <K, V> Edge<K, V> edgeTo(Target<K, V> target) {
    return new EdgeHandle<>(edge(Handle.of(target)));
  }

  @Override
  public final <V> LongEdge<V> edgeTo(LongTarget<V> target) {
    return new LongEdgeHandle<>(edge(Handle.of(target)));
  }

  @Override
  public final <K, V> Edge<K, V> output(String name, Class<K> keyType, Codec<V> codec) {
    return new EdgeHandle<>(spec.addEdge(GraphSpec.checkName(name)));
  }

  @Override
  public final <V> LongEdge<V> longOutput(String name, Codec<V> codec) {
    return new LongEdgeHandle<>(spec.addEdge(GraphSpec.checkName(name)));
  }

  final void setLimit(int tasks) {
    if (tasks < 1) {
      throw new IllegalArgumentException(
          "the limit of " + spec.name + " must be 1 or more: " + tasks);
    }
    spec.edit().limit = tasks;
  }

  final void addConstraint(Gate gate, KeyFunction step) {
    if (!(gate instanceof GateHandle handle) || handle.gate().graph != spec.graph) {
      throw new IllegalArgumentException("the gate of " + spec.name + " must be of its own graph");
    }
    spec.addConstraint(handle.gate(), step);
  }

  /** {@code direct} calls the program's body, which is of that type. */
  final void setBody(Class<?> type, Object body, TemplateSpec.Body direct) {
    if (spec.edit().body != null) {
      throw new IllegalStateException("template " + spec.name + " already has a body");
    }
    spec.async = type == Template.AsyncBody.class || type == LongTemplate.AsyncBody.class;
    spec.body = spec.graph.sampled ? outOfLine(new OutOfLine(type), body) : direct;
  }

  private TemplateSpec.Body outOfLine(OutOfLine caller, Object body) {
    return (key, bits, task) -> {
      Object stage = caller.call(body, key, bits, task);
      if (spec.async) {
        ((OpenTask) task).await((CompletionStage<?>) stage);
      }
    };
  }

  final InputSpec input(String name, InputKind kind, Codec<?> codec, @Nullable KeyFunction count) {
    InputSpec input = spec.addInput(name, kind, codec);
    input.count = count;
    return input;
  }

  @SuppressWarnings("unchecked")
  final <V> InputSpec fold(
      String name, Codec<V> codec, BinaryOperator<V> fold, @Nullable KeyFunction count) {
    InputSpec input = input(name, InputKind.REDUCES, codec, count);
    input.fold = (BinaryOperator<Object>) Objects.requireNonNull(fold, "the fold is null");
    return input;
  }

  final <V> Pull<V> pull(String name, Codec<V> codec, KeyFunction owner, InputSpec.Lookup lookup) {
    InputSpec input = input(name, InputKind.PULLS, codec, null);
    input.owner = owner;
    input.lookup = lookup;
    return new PullHandle<>(input);
  }

  private Junction edge(Destination target) {
    return spec.addEdge("edgeTo(" + target + ")").connect(target);
  }

  /** An input that has one value, under whichever interface its template declared it. */
  record InputHandle<K, V>(InputSpec destination) implements Input<K, V>, LongInput<V>, Handle {
    @Override
    public V get(Task task) {
      V value = find(task);
      if (value == null) {
        throw new IllegalStateException(destination + " has folded no values; read it with orElse");
      }
      return value;
    }

    @Override
    public V orElse(Task task, V ifEmpty) {
      V value = find(task);
      return value == null ? ifEmpty : value;
    }

    @SuppressWarnings("unchecked")
    private @Nullable V find(Task task) {
      Object value = Activation.input(task, destination);
      return value == FoldState.EMPTY ? null : (V) value;
    }
  }

  record GatherHandle<K, V>(InputSpec destination) implements Gather<K, V>, LongGather<V>, Handle {
    @Override
    @SuppressWarnings("unchecked")
    public List<V> get(Task task) {
      return (List<V>) Objects.requireNonNull(Activation.input(task, destination));
    }
  }

  record PullHandle<V>(InputSpec input) implements Pull<V> {
    @Override
    public Pull<V> lazily() {
      input.template.edit();
      input.lazy = true;
      return this;
    }

    @Override
    @SuppressWarnings("unchecked")
    public V get(Task task) {
      return (V) Objects.requireNonNull(Activation.input(task, input));
    }
  }
}
