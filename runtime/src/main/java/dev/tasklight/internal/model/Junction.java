package dev.tasklight.internal.model;

import java.util.ArrayDeque;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** An edge of a template, or a port: something that passes values on to all its targets. */
public final class Junction implements Destination {
  public final String name;

  /** The template whose tasks send here; null for a port. */
  public final @Nullable TemplateSpec sender;

  /** Its place among the sender's edges. */
  public final int index;

  private final GraphSpec graph;
  private final Set<Destination> targets = new LinkedHashSet<>();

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

  /** Visits each port once, however many paths lead to it. */
  private boolean leadsTo(Junction other) {
    if (other.sender != null) {
      return false; // Nothing can be connected to an edge.
    }
    Set<Junction> reached = new HashSet<>(List.of(this));
    for (Queue<Junction> open = new ArrayDeque<>(reached); !open.isEmpty(); ) {
      for (Destination target : open.remove().targets) {
        if (target instanceof Junction port && reached.add(port)) {
          open.add(port);
        }
      }
    }
    return reached.contains(other);
  }

  @Override
  public String toString() {
    return name;
  }
}
