package dev.tasklight.internal.match;

import dev.tasklight.internal.model.GateSpec;
import dev.tasklight.internal.task.Activation;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.OptionalLong;
import java.util.PriorityQueue;
import java.util.Queue;

/** A gate of a running graph. The tasks that it holds are not work, so no fence waits for them. */
public final class GateState {
  /** A ready task, and the step that it waits for. */
  public record Held(Activation task, long step) {}

  public final GateSpec spec;

  private final Queue<Held> held = new PriorityQueue<>(Comparator.comparingLong(Held::step));
  private OptionalLong released;

  GateState(GateSpec spec) {
    this.spec = spec;

    released = spec.releasedEarly;
    spec.releasedEarly = OptionalLong.empty();
  }

  /** Keeps the task, unless its step has been released. */
  synchronized boolean holds(Activation task, long step) {
    if (released.isPresent() && step <= released.getAsLong()) {
      return false;
    }
    held.add(new Held(task, step));
    return true;
  }

  public synchronized OptionalLong released() {
    return released;
  }

  public synchronized List<Held> held() {
    return List.copyOf(held);
  }

  synchronized int size() {
    return held.size();
  }

  synchronized void clear() {
    held.clear();
  }

  /** Releases all steps up to this one, and returns the tasks that were waiting for them. */
  synchronized List<Activation> releaseUpTo(long step) {
    released = OptionalLong.of(Math.max(step, released.orElse(step)));
    List<Activation> tasks = new ArrayList<>();
    while (!held.isEmpty() && held.element().step() <= step) {
      tasks.add(held.remove().task());
    }
    // Best first, since a limit admits them in this order.
    tasks.sort((a, b) -> Long.compare(b.priority, a.priority));
    return tasks;
  }
}
