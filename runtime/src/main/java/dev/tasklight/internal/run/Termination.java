package dev.tasklight.internal.run;

import dev.tasklight.comm.internal.collective.Call;
import dev.tasklight.internal.schedule.ThreadContext;
import dev.tasklight.internal.task.RunStatus;

/**
 * Finds out, with all ranks, that a graph has gone quiet: the four-counter method.
 *
 * <p>In each wave, every rank adds the work messages that it had received before a moment with no
 * work, and those it had sent after. Counts only grow. So if one wave's receives equal the next
 * wave's sends, then between the two nothing was in flight, and no rank had been woken since.
 */
final class Termination {
  private static final int SENT = 0;
  private static final int RECEIVED = 1;
  private static final int BUSY = 2;
  private static final int WAITING = 3;

  private final Services services;
  private final GraphState graph;
  private final RunStatus status;
  private final ThreadContext context;
  private final Call call;
  private long receivedBeforeQuiet;

  Termination(Services services, GraphState graph, ThreadContext context, Call call) {
    this.services = services;
    this.graph = graph;
    status = graph.status;
    this.context = context;
    this.call = call;
  }

  /** Waits until the graph is quiet everywhere, and returns how many tasks are left waiting. */
  long await() {
    WaveBackoff backoff =
        new WaveBackoff(
            status, graph.heapGuard, () -> status.channel.sent() + status.channel.received());
    // The first wave waits for no work, so that a rank in another call is noticed at once.
    long[] previous = wave(isQuiet());
    while (true) {
      awaitQuiet();
      long[] totals = wave(true);
      if (previous[BUSY] == 0 && previous[RECEIVED] == totals[SENT]) {
        return totals[WAITING];
      }
      if (totals[SENT] != totals[RECEIVED] || previous[BUSY] == 0) {
        backoff.await();
      }
      previous = totals;
    }
  }

  private long[] wave(boolean quiet) {
    long sent = status.channel.sent();
    long waiting = graph.matcher.waiting();
    if (quiet) { // Otherwise the task that ran out of memory may be about to report a better cause.
      graph.heapGuard.check(context);
    }
    return services
        .collectives()
        .sum(context, call, sent, receivedBeforeQuiet, quiet ? 0 : 1, waiting);
  }

  private boolean isQuiet() {
    receivedBeforeQuiet = status.channel.received();
    return status.work.pending() == 0;
  }

  private void awaitQuiet() {
    status.work.wakeWhenQuiet(Thread.currentThread());
    try {
      services.messenger().awaitPatiently(context, () -> status.hasEnded() || isQuiet());
    } finally {
      status.work.wakeWhenQuiet(null);
    }
    status.checkRunning();
  }
}
