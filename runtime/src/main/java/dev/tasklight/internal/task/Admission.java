package dev.tasklight.internal.task;

import dev.tasklight.internal.model.TemplateSpec;
import dev.tasklight.internal.schedule.Agent;
import org.jspecify.annotations.Nullable;

/** Takes a task that has all its inputs past its template's gates and limit. */
final class Admission {
  private Admission() {}

  /** Returns the task if it may run now. Otherwise it is held, to be submitted later. */
  static @Nullable Instance admit(Instance task, Agent agent) {
    task.priority = task.node.priorityOf(task);
    return !task.node.constrained || passes(task, agent) ? task : null;
  }

  static boolean passes(Instance task, Agent agent) {
    Node node = task.node;
    for (TemplateSpec.Constraint constraint : node.spec.constraints) {
      long step = node.call("step", constraint.step(), task);
      if (node.graph.gate(constraint.gate()).holds(task, step)) {
        return false;
      }
    }
    return node.limit == null || node.limit.tryEnter(task, agent);
  }
}
