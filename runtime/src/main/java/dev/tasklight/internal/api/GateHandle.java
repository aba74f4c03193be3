package dev.tasklight.internal.api;

import dev.tasklight.Gate;
import dev.tasklight.internal.model.GateSpec;

record GateHandle(GraphBuilder graph, GateSpec gate) implements Gate {
  @Override
  public void release(long step) {
    graph.release(gate, step);
  }
}
