package dev.tasklight.internal.run;

import dev.tasklight.comm.internal.collective.Call;
import dev.tasklight.internal.schedule.Agent;
import dev.tasklight.internal.task.LiveGraph;
import dev.tasklight.internal.task.Services;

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
  private final LiveGraph graph;
  private final Agent agent;
  private final Call call;
  private long receivedBeforeQuiet;

  Termination(Services services, LiveGraph graph, Agent agent, Call call) {
    this.services = services;
    this.graph = graph;
    this.agent = agent;
    this.call = call;
  }

  /** Waits until the graph is quiet everywhere, and returns how many tasks are left waiting. */
  long await() {
    Lull lull = new Lull(graph, () -> graph.channel.sent() + graph.channel.received());
    // The first wave waits for no work, so that a rank in another call is noticed at once.
    long[] previous = wave(isQuiet());
    while (true) {
      awaitQuiet();
      long[] totals = wave(true);
      if (previous[BUSY] == 0 && previous[RECEIVED] == totals[SENT]) {
        return totals[WAITING];
      }
      if (totals[SENT] != totals[RECEIVED] || previous[BUSY] == 0) {
        lull.await();
      }
      previous = totals;
    }
  }

  private long[] wave(boolean quiet) {
    long sent = graph.channel.sent();
    long waiting = graph.waiting();
    if (quiet) { // Otherwise the task that ran out of memory may be about to say more.
      graph.checkNotSacrificed(agent);
    }
    return services
        .collectives()
        .sum(agent, call, sent, receivedBeforeQuiet, quiet ? 0 : 1, waiting);
  }

  private boolean isQuiet() {
    receivedBeforeQuiet = graph.channel.received();
    return graph.tally.pending() == 0;
  }

  private void awaitQuiet() {
    graph.tally.wakeWhenQuiet(Thread.currentThread());
    try {
      services.messenger().awaitPatiently(agent, () -> graph.hasEnded() || isQuiet());
    } finally {
      graph.tally.wakeWhenQuiet(null);
    }
    graph.checkRunning();
  }
}
