package dev.tasklight.analysis.internal.model;

import java.util.List;
import java.util.Map;

/**
 * The stretches of a graph between fences, those without tasks left out.
 *
 * @param duration from an epoch's first task to its last
 * @param templateSpread by template
 * @param spreadNs the standard deviation of the duration
 * @param list the first epochs
 */
public record Epochs(
    Distribution duration, long spreadNs, Map<String, Spread> templateSpread, List<Epoch> list) {
  /** One epoch. */
  public record Epoch(String graph, long epoch, long beginNs, long ns, long tasks, long taskNs) {}

  /** How a template's total time in an epoch varied, over the epochs in which it ran. */
  public record Spread(long epochs, long deviationNs) {}
}
