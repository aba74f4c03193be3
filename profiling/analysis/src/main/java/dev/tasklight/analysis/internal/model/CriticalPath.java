package dev.tasklight.analysis.internal.model;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What this run really waited for: from its last task back, each time to the input that came last.
 * The parts add up to the length, which is the wall time less what the trace cannot explain.
 *
 * @param routingNs the part of {@code queueNs} in which the worker that went on to run a task was
 *     still routing, folding or matching its last input
 * @param seedingNs waiting for the user's thread, and for fences to return
 * @param awaitNs asynchronous tasks waiting for their stages
 * @param byTemplate the compute time by template, largest first
 * @param steps its first steps
 */
public record CriticalPath(
    long lengthNs,
    boolean complete,
    long computeNs,
    long queueNs,
    long routingNs,
    long transferNs,
    long seedingNs,
    long gateNs,
    long awaitNs,
    long stepCount,
    Map<String, Long> byTemplate,
    List<Step> steps) {

  /**
   * A stretch of the path.
   *
   * @param template with {@code key}, the task that ran, queued or was held back
   * @param edge what a message was sent on
   */
  public record Step(
      Wait kind,
      long beginNs,
      long ns,
      int rank,
      @Nullable String template,
      @Nullable Map<String, Object> key,
      @Nullable String edge) {}
}
