package dev.tasklight.internal.model;

import java.util.OptionalLong;

/** A gate of a graph. */
public final class GateSpec {
  public final GraphSpec graph;
  public final int index;
  public final String name;

  /** Whether it releases its lowest waiting step by itself. */
  public final boolean ordered;

  /** The highest step released while no run was open, which the next run starts from. */
  public OptionalLong releasedEarly = OptionalLong.empty();

  GateSpec(GraphSpec graph, int index, String name, boolean ordered) {
    this.graph = graph;
    this.index = index;
    this.name = name;
    this.ordered = ordered;
  }
}
