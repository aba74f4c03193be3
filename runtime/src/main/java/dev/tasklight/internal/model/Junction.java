package dev.tasklight.internal.model;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An edge of a template, or a port: something that passes values on to all its targets. */
public final class Junction implements Destination {
  public final String name;

  /** The template whose tasks send here; null for a port. */
  public final @Nullable TemplateSpec sender;

  /** Its place among the sender's edges. */
  public final int index;

  private final GraphSpec graph;
  private final List<Destination> targets = new ArrayList<>();

  Junction(GraphSpec graph, String name, @Nullable TemplateSpec sender, int index) {
    this.graph = graph;
    this.name = name;
    this.sender = sender;
    this.index = index;
  }

  public Junction connect(Destination target) {
    graph.checkEditable();
    if (target.graph() != graph) {
      throw new IllegalArgumentException(
          ("cannot connect " + name + " of graph '" + graph.name + "' to " + target)
              + (" of another graph, '" + target.graph().name + "'"));
    } else if (target instanceof Junction port && port.leadsTo(this)) {
      throw new IllegalArgumentException(
          "connecting " + name + " to " + port.name + " would make a loop of ports with no task");
    } else if (targets.contains(target)) {
      throw new IllegalArgumentException(name + " is already connected to " + target);
    }
    targets.add(target);
    return this;
  }

  @Override
  public GraphSpec graph() {
    return graph;
  }

  @Override
  public List<InputSpec> reach() {
    return targets.stream().flatMap(target -> target.reach().stream()).toList();
  }

  private boolean leadsTo(Junction other) {
    return this == other
        || targets.stream().anyMatch(target -> target instanceof Junction j && j.leadsTo(other));
  }

  @Override
  public String toString() {
    return name;
  }
}
