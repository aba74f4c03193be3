package dev.tasklight.analysis.internal.diagnose;

import dev.tasklight.analysis.internal.graph.ExecutedGraph;
import dev.tasklight.analysis.internal.graph.NodeBatch;
import dev.tasklight.analysis.internal.graph.NodeBatch.Column;
import dev.tasklight.analysis.internal.graph.NodeKind;
import dev.tasklight.analysis.internal.graph.WaitChain;
import dev.tasklight.analysis.internal.metrics.GcPauses;
import dev.tasklight.analysis.internal.metrics.Occupancy;
import dev.tasklight.analysis.internal.metrics.WorkerClocks;
import dev.tasklight.analysis.internal.model.IdleCause;
import dev.tasklight.analysis.internal.model.IdleCause.Cause;
import dev.tasklight.analysis.internal.model.Wait;
import dev.tasklight.trace.TracedRank;
import dev.tasklight.trace.TracedTemplate;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Charges each idle instant of a worker to what the next task of its rank was waiting for then. */
final class IdleCauses {
  private record Key(Cause cause, int template, int rank) {}

  private static final Key NO_WORK = new Key(Cause.NO_WORK, -1, -1);

  /** What a task or a seed that flow control holds back looks like in the graph. */
  private static final Set<Cause> MAY_BE_HELD = Set.of(Cause.WAKE_UP, Cause.ROUTING, Cause.SEEDING);

  private final ExecutedGraph graph;
  private final Occupancy idle;
  private final GcPauses pauses;
  private final WaitChain chain;
  private final Map<Key, long[]> totals = new LinkedHashMap<>();

  /** For each rank, the await that ended last among those that the sweep has passed. */
  private final Map<Integer, Long> lastAwait = new HashMap<>();

  private int idleRank;
  private long awaited;
  private long sinceNs;

  private IdleCauses(ExecutedGraph graph, Occupancy idle, GcPauses pauses) {
    this.graph = graph;
    this.idle = idle;
    this.pauses = pauses;
    chain = new WaitChain(graph, false, this::blame);
  }

  /** The causes, largest first. They add up to the workers' idle time. */
  static List<IdleCause> of(ExecutedGraph graph, WorkerClocks clocks, GcPauses pauses) {
    IdleCauses causes = new IdleCauses(graph, clocks.idle(), pauses);
    causes.sweep();
    return causes.totals.entrySet().stream()
        .map(total -> causes.describe(total.getKey(), total.getValue()[0]))
        .sorted(Comparator.comparingLong(IdleCause::ns).reversed())
        .toList();
  }

  private void sweep() {
    long[] lastBeginNs = new long[graph.trace().ranks().size()];
    Arrays.fill(lastBeginNs, graph.startNs());
    graph.forEachBatch(batch -> sweep(batch, lastBeginNs), Column.TIMES);
    for (TracedRank rank : graph.selection().ranks()) {
      idleRank = rank.rank();
      chargeAfterLastTask(lastBeginNs[idleRank], graph.startNs() + graph.wallNs());
    }
  }

  private void sweep(NodeBatch batch, long[] lastBeginNs) {
    for (int at = 0; at < batch.size(); at++) {
      if (batch.isTask(at)) {
        idleRank = batch.rank(at);
        sinceNs = lastBeginNs[idleRank];
        lastBeginNs[idleRank] = batch.beginNs(at);
        if (idle.between(idleRank, sinceNs, batch.beginNs(at)) > 0) {
          awaited = batch.node(at);
          chain.explain(awaited, sinceNs);
        }
      } else if (batch.kind(at) == NodeKind.AWAIT) {
        lastAwait.merge(
            batch.rank(at), batch.node(at), (a, b) -> graph.endNs(a) > graph.endNs(b) ? a : b);
      }
    }
  }

  /** A rank that has begun its last task is out of work only once none of its tasks is open. */
  private void chargeAfterLastTask(long fromNs, long toNs) {
    Long await = lastAwait.get(idleRank);
    long closedNs = fromNs;
    if (await != null) {
      closedNs = Math.max(fromNs, Math.min(toNs, graph.endNs(await)));
      charge(keyOf(Wait.AWAIT, await), fromNs, closedNs);
    }
    charge(NO_WORK, closedNs, toNs);
  }

  private boolean blame(Wait wait, long node, long fromNs, long toNs) {
    Key key = keyOf(wait, node);
    if (!graph.creditWaits.isEmpty() && MAY_BE_HELD.contains(key.cause())) {
      chargeUnlessHeld(key, fromNs, toNs);
    } else {
      charge(key, fromNs, toNs);
    }
    if (graph.kind(node) == NodeKind.BARRIER) {
      // What lies before is an earlier epoch, in which this rank had nothing left to begin.
      chargeAfterLastTask(sinceNs, fromNs);
      return false;
    }
    return true;
  }

  private void chargeUnlessHeld(Key key, long fromNs, long toNs) {
    long[] chargedNs = {fromNs};
    graph.creditWaits.forEach(
        idleRank,
        fromNs,
        toNs,
        (peer, heldNs, freedNs) -> {
          charge(key, chargedNs[0], heldNs);
          charge(new Key(Cause.FLOW_CONTROL, -1, peer), heldNs, freedNs);
          chargedNs[0] = freedNs;
        });
    charge(key, chargedNs[0], toNs);
  }

  private Key keyOf(Wait wait, long node) {
    if (wait == Wait.QUEUE && graph.followsRouting(node) && !followsStage(node)) {
      return new Key(
          Cause.ROUTING, templateOf(graph.isTask(node) ? node : awaited), graph.rank(node));
    }

    return switch (wait) {
      case COMPUTE -> new Key(Cause.PRODUCER, templateOf(node), graph.rank(node));
      case QUEUE ->
          graph.isTask(node) && graph.rank(node) != idleRank
              ? new Key(Cause.PRODUCER_QUEUED, templateOf(node), graph.rank(node))
              : new Key(Cause.WAKE_UP, -1, -1);
      case AWAIT -> new Key(Cause.AWAIT, templateOf(graph.taskOf(node)), graph.rank(node));
      case TRANSFER -> new Key(Cause.MESSAGE, templateOf(awaited), graph.rank(node));
      case SEEDING -> new Key(Cause.SEEDING, templateOf(awaited), -1);
      case GATE -> new Key(Cause.GATE, templateOf(awaited), -1);
      case FENCE -> new Key(Cause.FENCE, -1, -1);
      case UNKNOWN -> new Key(Cause.UNKNOWN, -1, -1);
    };
  }

  /** A stage completes on another thread, so its sends first wait for a worker to take them up. */
  private boolean followsStage(long node) {
    long input = graph.lastInput(node, true);
    return input != ExecutedGraph.NONE && graph.kind(input) == NodeKind.AWAIT;
  }

  private int templateOf(long task) {
    return graph.template(task).index();
  }

  /** A pause on the idle rank, or on the one that it waited for, takes the blame while it lasts. */
  private void charge(Key key, long fromNs, long toNs) {
    long untilNs = toNs;
    while (untilNs > fromNs) {
      Map.Entry<Long, Long> own = pauses.lastBefore(idleRank, untilNs);
      Map.Entry<Long, Long> other = key.rank() < 0 ? null : pauses.lastBefore(key.rank(), untilNs);
      boolean isOwn = other == null || (own != null && own.getValue() >= other.getValue());
      Map.Entry<Long, Long> pause = isOwn ? own : other;
      if (pause == null || pause.getValue() <= fromNs) {
        add(key, fromNs, untilNs);
        return;
      }
      long endNs = Math.min(pause.getValue(), untilNs);
      add(key, endNs, untilNs);
      untilNs = Math.max(pause.getKey(), fromNs);
      add(new Key(Cause.GC, -1, isOwn ? idleRank : key.rank()), untilNs, endNs);
    }
  }

  private void add(Key key, long fromNs, long toNs) {
    long idleNs = idle.between(idleRank, fromNs, toNs);
    if (idleNs > 0) {
      totals.computeIfAbsent(key, fresh -> new long[1])[0] += idleNs;
    }
  }

  private IdleCause describe(Key key, long ns) {
    List<TracedTemplate> templates = graph.trace().templates();
    String template = key.template() < 0 ? null : graph.labels().of(templates.get(key.template()));
    return new IdleCause(key.cause(), template, key.rank() < 0 ? null : key.rank(), ns);
  }
}
