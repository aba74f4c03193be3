package dev.tasklight.analysis.internal.model;

import com.fasterxml.jackson.annotation.JsonIgnore;
import java.util.List;
import java.util.Map;

/**
 * The longest chain of dependencies, by task time.
 *
 * @param complete false if part of the graph is missing, so that the true span may be longer
 * @param parallelism all task time over the span: more workers than this cannot be kept busy
 * @param byTemplate the span's length by template, largest first
 * @param tasks its first tasks
 * @param awaitingTasks how many of its tasks waited for a stage, which took {@code awaitNs} in all
 */
public record LongestPath(
    long lengthNs,
    boolean complete,
    double parallelism,
    long taskCount,
    Map<String, Long> byTemplate,
    List<TaskRef> tasks,
    @JsonIgnore long awaitingTasks,
    @JsonIgnore long awaitNs) {

  /** If so, the parallelism tells how little the tasks compute, not how few can be open at once. */
  public boolean mostlyWaits() {
    return awaitNs > lengthNs / 2;
  }
}
