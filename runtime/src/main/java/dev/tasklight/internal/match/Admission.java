package dev.tasklight.internal.match;

import dev.tasklight.Task;
import dev.tasklight.internal.match.GateState.Held;
import dev.tasklight.internal.model.GateSpec;
import dev.tasklight.internal.model.TemplateSpec;
import dev.tasklight.internal.schedule.ThreadContext;
import dev.tasklight.internal.schedule.WorkCounter;
import dev.tasklight.internal.schedule.Worker;
import dev.tasklight.internal.task.Activation;
import dev.tasklight.internal.task.TemplateState;
import dev.tasklight.internal.task.Topology;
import dev.tasklight.trace.Step;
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
  private final GateState[] orderedGates;

  /** By template. Null for one that has no limit. */
  private final @Nullable Limit[] limits;

  public Admission(Topology topology, WorkCounter work) {
    this.topology = topology;
    this.work = work;
    gates = topology.spec.gates.stream().map(GateState::new).toList();
    orderedGates = gates.stream().filter(gate -> gate.spec.ordered).toArray(GateState[]::new);
    limits = new Limit[topology.templates.size()];
    for (TemplateState template : topology.templates) {
      limits[template.index] = template.limited ? new Limit(template.spec.limit, work) : null;
    }
  }

  /** Returns the task if it may run now. Otherwise it is held, to be submitted later. */
  @Nullable Activation admit(Activation task, ThreadContext context) {
    task.priority = task.template.priorityOf(task);
    if (task.template.constrained) {
      return passes(task, 0, context) ? task : null;
    }
    work.charge(task, context);
    return task;
  }

  /**
   * Releases a gate up to a step, and submits the tasks that nothing else holds back.
   *
   * @param cause the trace's id of the task that released it, if any
   */
  public void release(GateSpec gate, long step, ThreadContext context, long cause) {
    long source = context.recorder.release(topology.traceIdOf(gate), step, cause);
    passOn(gates.get(gate.index).releaseUpTo(step), context, source);
    advance(null, context, source);
  }

  /**
   * Moves each ordered gate on that has no released task left. A worker calls this whenever it has
   * delivered a task's sends.
   *
   * @param ended the template of that task if it has ended, and null after a flush
   */
  public void advance(@Nullable TemplateState ended, ThreadContext context, long cause) {
    for (GateState gate : orderedGates) {
      List<Held> lowest =
          gate.releaseLowest(context, ended != null && ended.spec.isConstrainedBy(gate.spec));
      if (!lowest.isEmpty()) {
        int traceId = topology.traceIdOf(gate.spec);
        passOn(lowest, context, context.recorder.release(traceId, lowest.get(0).step(), cause));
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

  void addTo(Census census) {
    for (Limit limit : limits) {
      if (limit != null) {
        limit.addTo(census);
      }
    }
    for (GateState gate : gates) {
      gate.addTo(census);
    }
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

  private void passOn(List<Held> released, ThreadContext context, long source) {
    for (Held held : released) {
      held.task().extras().cause = source;
      if (passes(held.task(), held.constraint() + 1, context)) {
        work.submit(held.task(), context);
      }
    }
  }

  /** Whether the caller is a task of this run, which will call {@link #advance} after its sends. */
  private boolean isDelivering(ThreadContext context) {
    return context instanceof Worker worker
        && worker.isIn(work)
        && worker.job() instanceof Task
        && !worker.isHandling();
  }

  private boolean passes(Activation task, int firstConstraint, ThreadContext context) {
    TemplateState template = task.template;
    List<TemplateSpec.Constraint> constraints = template.spec.constraints;
    for (int i = firstConstraint; i < constraints.size(); i++) {
      long step = template.call(Step.GATE_STEP, constraints.get(i).step(), task);
      ThreadContext deliverer = isDelivering(context) ? context : null;
      if (gates.get(constraints.get(i).gate().index).holds(task, step, i, deliverer)) {
        return false;
      }
    }
    work.charge(task, context);
    return !template.limited || limitOf(template).tryEnter(task, context);
  }

  private Limit limitOf(TemplateState template) {
    return Objects.requireNonNull(limits[template.index]);
  }
}
