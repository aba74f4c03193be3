package dev.tasklight.internal.match;

import dev.tasklight.internal.model.GateSpec;
import dev.tasklight.internal.task.Activation;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.OptionalLong;
import java.util.PriorityQueue;
import java.util.Queue;

/**
 * A gate of a running graph. The tasks that it holds are not work, so no fence waits for them.
 *
 * <p>An ordered gate also counts the tasks that it has let through and that have not ended. It is
 * open for one step at a time, and moves to the lowest waiting step when that count is 0.
 */
public final class GateState {
  /**
   * A ready task, and the step that it waits for.
   *
   * @param constraint the place of this gate among the constraints of the task's template
   */
  public record Held(Activation task, long step, int constraint) {}

  public final GateSpec spec;
  private final Queue<Held> held = new PriorityQueue<>(Comparator.comparingLong(Held::step));
  private volatile OptionalLong released;

  // Only for an ordered gate.
  private long unfinished;
  private OptionalLong currentStep = OptionalLong.empty();

  GateState(GateSpec spec) {
    this.spec = spec;
    released = spec.releasedEarly;
    spec.releasedEarly = OptionalLong.empty();
  }

  /**
   * Keeps the task, unless its step has been released.
   *
   * @param moreMayFollow whether the caller is delivering a batch of sends, and will call {@link
   *     #releaseLowest} after it. The first of a batch need not have the lowest step.
   */
  boolean holds(Activation task, long step, int constraint, boolean moreMayFollow) {
    // A released step stays so, and its tasks need no lock unless they are counted.
    return (spec.ordered || !isReleased(step))
        && holdsOrCounts(task, step, constraint, moreMayFollow);
  }

  private boolean isReleased(long step) {
    OptionalLong upTo = released;
    return upTo.isPresent() && step <= upTo.getAsLong();
  }

  private synchronized boolean holdsOrCounts(
      Activation task, long step, int constraint, boolean moreMayFollow) {
    if (spec.ordered && unfinished == 0 && held.isEmpty() && !moreMayFollow) {
      currentStep = OptionalLong.of(step);
    }
    if (isReleased(step) || (currentStep.isPresent() && step == currentStep.getAsLong())) {
      unfinished++;
      return false;
    }
    held.add(new Held(task, step, constraint));
    return true;
  }

  public OptionalLong released() {
    return released;
  }

  public synchronized List<Held> held() {
    return List.copyOf(held);
  }

  synchronized void addTo(Census census) {
    for (Held each : held) {
      census.addWaiting(each.task(), 1);
    }
  }

  synchronized int size() {
    return held.size();
  }

  synchronized void clear() {
    held.clear();
  }

  /** Releases all steps up to this one, and returns the tasks that were waiting for them. */
  synchronized List<Held> releaseUpTo(long step) {
    released = OptionalLong.of(Math.max(step, released.orElse(step)));
    return takeUpTo(step);
  }

  /**
   * Returns the tasks of an ordered gate's lowest waiting step, if no released task is left.
   *
   * @param oneEnded whether a task that this gate released has just ended
   */
  synchronized List<Held> releaseLowest(boolean oneEnded) {
    if (oneEnded) {
      unfinished--;
    }
    if (unfinished > 0) {
      return List.of();
    } else if (held.isEmpty()) {
      currentStep = OptionalLong.empty();
      return List.of();
    }
    currentStep = OptionalLong.of(held.element().step());
    return takeUpTo(currentStep.getAsLong());
  }

  private List<Held> takeUpTo(long step) {
    List<Held> tasks = new ArrayList<>();
    while (!held.isEmpty() && held.element().step() <= step) {
      tasks.add(held.remove());
    }
    unfinished += tasks.size();
    // Best first, since a limit admits them in this order.
    tasks.sort((a, b) -> Long.compare(b.task().priority, a.task().priority));
    return tasks;
  }
}
