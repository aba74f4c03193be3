package dev.tasklight.internal.match;

import dev.tasklight.internal.model.GateSpec;
import dev.tasklight.internal.schedule.ThreadContext;
import dev.tasklight.internal.task.Activation;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.PriorityQueue;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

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

  /**
   * The tasks of batches that workers are still delivering. They join the held ones together, or
   * another worker could choose a step before the batch's lowest has arrived.
   */
  private final IdentityHashMap<ThreadContext, List<Held>> arriving = new IdentityHashMap<>();

  GateState(GateSpec spec) {
    this.spec = spec;
    released = spec.releasedEarly;
    spec.releasedEarly = OptionalLong.empty();
  }

  /**
   * Keeps the task, unless its step has been released.
   *
   * @param deliverer the caller, if it is delivering a batch of sends and will call {@link
   *     #releaseLowest} after it
   */
  boolean holds(Activation task, long step, int constraint, @Nullable ThreadContext deliverer) {
    // A released step stays so, and its tasks need no lock unless they are counted.
    return (spec.ordered || !isReleased(step)) && holdsOrCounts(task, step, constraint, deliverer);
  }

  private boolean isReleased(long step) {
    OptionalLong upTo = released;
    return upTo.isPresent() && step <= upTo.getAsLong();
  }

  private synchronized boolean holdsOrCounts(
      Activation task, long step, int constraint, @Nullable ThreadContext deliverer) {
    if (spec.ordered && unfinished == 0 && held.isEmpty() && deliverer == null) {
      currentStep = OptionalLong.of(step);
    }
    if (isOpenFor(step)) {
      unfinished++;
      return false;
    }
    Collection<Held> place =
        spec.ordered && deliverer != null
            ? arriving.computeIfAbsent(deliverer, thread -> new ArrayList<>())
            : held;
    place.add(new Held(task, step, constraint));
    return true;
  }

  private boolean isOpenFor(long step) {
    return isReleased(step) || (currentStep.isPresent() && step == currentStep.getAsLong());
  }

  public OptionalLong released() {
    return released;
  }

  public synchronized List<Held> held() {
    return List.copyOf(held);
  }

  synchronized void addTo(Census census) {
    for (Held each : held) {
      census.of(each.task().template).add(each.task());
    }
  }

  synchronized int size() {
    return held.size();
  }

  synchronized void clear() {
    held.clear();
    arriving.clear();
  }

  /** Releases all steps up to this one, and returns the tasks that were waiting for them. */
  synchronized List<Held> releaseUpTo(long step) {
    released = OptionalLong.of(Math.max(step, released.orElse(step)));
    return takeUpTo(step);
  }

  /**
   * Ends the caller's batch at an ordered gate, and returns the tasks that may now pass: those of
   * the lowest waiting step if no released task is left, and any whose step has opened meanwhile.
   *
   * @param oneEnded whether a task that this gate released has just ended
   */
  synchronized List<Held> releaseLowest(ThreadContext deliverer, boolean oneEnded) {
    if (oneEnded) {
      unfinished--;
    }
    List<Held> batch = Objects.requireNonNullElse(arriving.remove(deliverer), List.of());
    if (unfinished > 0) {
      return batch.isEmpty() ? batch : holdUnlessOpen(batch);
    }
    held.addAll(batch);
    if (held.isEmpty()) {
      currentStep = OptionalLong.empty();
      return List.of();
    }
    long lowest = held.element().step();
    currentStep = OptionalLong.of(lowest);
    return takeUpTo(Math.max(lowest, released.orElse(lowest)));
  }

  private List<Held> holdUnlessOpen(List<Held> batch) {
    List<Held> passing = new ArrayList<>(0);
    for (Held each : batch) {
      (isOpenFor(each.step()) ? passing : held).add(each);
    }
    unfinished += passing.size();
    return passing;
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
