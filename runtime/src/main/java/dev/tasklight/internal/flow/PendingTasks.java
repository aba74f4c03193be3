package dev.tasklight.internal.flow;

import dev.tasklight.profile.internal.measure.TemplateBacklog;
import java.util.concurrent.atomic.LongAdder;

/**
 * Counts a template's tasks that this rank has yet to start, for a trace. No table holds them, so
 * they cannot be counted from outside as a graph's are.
 */
final class PendingTasks {
  final LongAdder submitted = new LongAdder();
  final LongAdder readied = new LongAdder();
  final LongAdder started = new LongAdder();

  /** They hold no bytes of their own, since the data belong to the flow. */
  TemplateBacklog backlogOf(int template) {
    // In this order, no difference can be negative.
    long begun = started.sum();
    long ready = readied.sum();
    return new TemplateBacklog(template, ready - begun, submitted.sum() - ready, 0, -1);
  }
}
