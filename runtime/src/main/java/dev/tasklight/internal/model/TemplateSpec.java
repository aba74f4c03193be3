package dev.tasklight.internal.model;

import dev.tasklight.Codec;
import dev.tasklight.Task;
import dev.tasklight.internal.codec.ScalarCodec;
import dev.tasklight.internal.key.KeyType;
import dev.tasklight.trace.InputKind;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A template, or a sink, which is one without a body. */
public final class TemplateSpec {
  /** The program's body, for keys of either kind. */
  @FunctionalInterface
  public interface Body {
    void run(Object key, long bits, Task task) throws Exception;
  }

  /** A gate, and the step of it that a key waits for. */
  public record Constraint(GateSpec gate, KeyFunction step) {}

  public static final int UNLIMITED = Integer.MAX_VALUE;

  public final GraphSpec graph;
  public final int index;
  public final String name;
  public final KeyType keyType;
  public final boolean sink;
  public final List<InputSpec> inputs = new ArrayList<>();

  /** What {@code Run.invoke} signals. It is none of the {@link #inputs}, and its index is -1. */
  public final InputSpec invocation =
      new InputSpec(this, -1, "", InputKind.AWAITS, ScalarCodec.SIGNAL);

  public final List<Junction> edges = new ArrayList<>();
  public final List<Constraint> constraints = new ArrayList<>();
  public @Nullable KeyFunction keymap;
  public @Nullable KeyFunction priority;
  public @Nullable Body body;
  public int limit = UNLIMITED;

  /** Whether its tasks stay open after the body returns, until a stage completes. */
  public boolean async;

  TemplateSpec(GraphSpec graph, int index, String name, KeyType keyType, boolean sink) {
    this.graph = graph;
    this.index = index;
    this.name = name;
    this.keyType = keyType;
    this.sink = sink;
  }

  /** Returns this template for the caller to change, or throws if the graph has started. */
  public TemplateSpec edit() {
    graph.checkEditable();
    return this;
  }

  public InputSpec addInput(String inputName, InputKind kind, Codec<?> codec) {
    GraphSpec.checkName(inputName);
    InputSpec input = new InputSpec(edit(), inputs.size(), inputName, kind, codec);
    inputs.add(input);
    return input;
  }

  /**
   * Adds a gate. A task occupies an ordered gate from passing it until its end. So those come last,
   * and in one order for all templates, or two tasks could each wait for the gate of the other.
   */
  public void addConstraint(GateSpec gate, KeyFunction step) {
    if (gate.ordered && isConstrainedBy(gate)) {
      throw new IllegalArgumentException(
          name + " already has a step of the ordered gate '" + gate.name + "'");
    }
    edit().constraints.add(new Constraint(gate, step));
    constraints.sort(Comparator.comparingInt(each -> each.gate.ordered ? each.gate.index : -1));
  }

  public boolean isConstrainedBy(GateSpec gate) {
    for (Constraint constraint : constraints) {
      if (constraint.gate == gate) {
        return true;
      }
    }
    return false;
  }

  public Junction addEdge(String edgeName) {
    Junction edge = new Junction(graph, name + "." + edgeName, edit(), edges.size());
    edges.add(edge);
    return edge;
  }

  /** The inputs that its edges reach. */
  public List<InputSpec> targets() {
    return edges.stream().flatMap(edge -> edge.reach().stream()).toList();
  }
}
