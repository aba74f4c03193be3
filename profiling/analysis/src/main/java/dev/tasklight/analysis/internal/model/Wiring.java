package dev.tasklight.analysis.internal.model;

import java.util.List;
import java.util.Map;

/**
 * What looks like a mistake in how a graph is put together. None of it is an error to the runtime.
 *
 * @param unusedTemplates those that ran no task
 * @param unusedEdges those that carried nothing
 * @param droppedSends sends to outputs that lead nowhere
 * @param rerunKeys tasks whose key had already run in the same epoch
 */
public record Wiring(
    List<String> unusedTemplates,
    List<String> unusedEdges,
    List<DroppedSends> droppedSends,
    List<RerunKeys> rerunKeys) {
  /** The sends to one output. */
  public record DroppedSends(String output, long count) {}

  /** The repeated tasks of one template, and the key of the first. */
  public record RerunKeys(String template, long count, Map<String, Object> key) {}
}
