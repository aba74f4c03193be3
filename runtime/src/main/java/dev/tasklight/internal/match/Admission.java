package dev.tasklight.internal.match;

import dev.tasklight.internal.model.GateSpec;
import dev.tasklight.internal.model.TemplateSpec;
import dev.tasklight.internal.schedule.ThreadContext;
import dev.tasklight.internal.schedule.WorkCounter;
import dev.tasklight.internal.schedule.Worker;
import dev.tasklight.internal.task.Activation;
import dev.tasklight.internal.task.TemplateState;
import dev.tasklight.internal.task.Topology;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Decides whether a task that has all its inputs may run, or must wait at a gate or for a limit.
 */
public final class Admission {
  private final Topology topology;
  private final WorkCounter work;
  private final List<GateState> gates;

  /** By template. Null for one that has no limit. */
  private final @Nullable Limit[] limits;

  public Admission(Topology topology, WorkCounter work) {
    this.topology = topology;
    this.work = work;
    gates = topology.spec.gates.stream().map(GateState::new).toList();
    limits = new Limit[topology.templates.size()];
    for (TemplateState template : topology.templates) {
      limits[template.index] = template.limited ? new Limit(template.spec.limit, work) : null;
    }
  }

  /** Returns the task if it may run now. Otherwise it is held, to be submitted later. */
  @Nullable Activation admit(Activation task, ThreadContext context) {
    task.priority = task.template.priorityOf(task);
    return !task.template.constrained || passes(task, context) ? task : null;
  }

  /**
   * Releases a gate up to a step, and submits the tasks that nothing else holds back.
   *
   * @param cause the trace's id of the task that released it, if any
   */
  public void release(GateSpec gate, long step, ThreadContext context, long cause) {
    long source = context.recorder.release(topology.traceIdOf(gate), step, cause);
    for (Activation task : gates.get(gate.index).releaseUpTo(step)) {
      task.extras().cause = source;
      if (passes(task, context)) {
        work.submit(task, context);
      }
    }
  }

  /** Frees the place that a finished task of a limited template had. */
  public void leave(TemplateState template, Worker worker, long taskId) {
    limitOf(template).leave(worker, taskId);
  }

  public List<GateState> gates() {
    return gates;
  }

  /** Drops all held tasks, without allocating. */
  void clear() {
    for (Limit limit : limits) {
      if (limit != null) {
        limit.clear();
      }
    }
    for (int i = 0; i < gates.size(); i++) {
      gates.get(i).clear();
    }
  }

  private boolean passes(Activation task, ThreadContext context) {
    TemplateState template = task.template;
    for (TemplateSpec.Constraint constraint : template.spec.constraints) {
      long step = template.call("step", constraint.step(), task);
      if (gates.get(constraint.gate().index).holds(task, step)) {
        return false;
      }
    }
    return !template.limited || limitOf(template).tryEnter(task, context);
  }

  private Limit limitOf(TemplateState template) {
    return Objects.requireNonNull(limits[template.index]);
  }
}
