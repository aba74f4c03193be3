package dev.tasklight.internal.task;

import dev.tasklight.internal.model.GateSpec;
import dev.tasklight.internal.schedule.Agent;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.OptionalLong;
import java.util.PriorityQueue;
import java.util.Queue;

/** A gate of a running graph. The tasks that it holds are not work, so a fence can end without. */
final class GateState {
  /** A ready task, and the step that it waits for. */
  record Held(Instance task, long step) {}

  final GateSpec spec;
  private final int traceId;
  private final Queue<Held> held = new PriorityQueue<>(Comparator.comparingLong(Held::step));
  private OptionalLong released;

  GateState(GateSpec spec, int traceId) {
    this.spec = spec;
    this.traceId = traceId;
    released = spec.releasedEarly;
    spec.releasedEarly = OptionalLong.empty();
  }

  /** Keeps the task, unless its step has been released. */
  synchronized boolean holds(Instance task, long step) {
    if (released.isPresent() && step <= released.getAsLong()) {
      return false;
    }
    held.add(new Held(task, step));
    return true;
  }

  void release(long step, Agent agent, long cause) {
    long source = agent.recorder.release(traceId, step, cause);
    for (Instance task : takeUpTo(step)) {
      task.rest().cause = source;
      if (Admission.passes(task, agent)) {
        task.node.graph.submit(task, agent);
      }
    }
  }

  synchronized OptionalLong released() {
    return released;
  }

  synchronized List<Held> held() {
    return List.copyOf(held);
  }

  synchronized int size() {
    return held.size();
  }

  synchronized void clear() {
    held.clear();
  }

  private synchronized List<Instance> takeUpTo(long step) {
    released = OptionalLong.of(Math.max(step, released.orElse(step)));
    List<Instance> tasks = new ArrayList<>();
    while (!held.isEmpty() && held.element().step() <= step) {
      tasks.add(held.remove().task());
    }
    // Best first, since a limit admits them in this order.
    tasks.sort((a, b) -> Long.compare(b.priority, a.priority));
    return tasks;
  }
}
