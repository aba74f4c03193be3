package dev.tasklight.analysis.internal.replay;

import dev.tasklight.analysis.internal.graph.ExecutedGraph;
import dev.tasklight.analysis.internal.metrics.BodyTimes;
import dev.tasklight.analysis.internal.metrics.ByPlace;
import dev.tasklight.analysis.internal.metrics.CoreGroup;
import dev.tasklight.analysis.internal.model.Wording;
import dev.tasklight.trace.internal.support.Units;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Predicts a run in which tasks compete for locks or cores. It takes the measured waits for those
 * out of the tasks, and lets {@link Contention} work out the new ones.
 */
final class SharedResources {
  private final ExecutedGraph graph;
  private final BodyTimes bodies;
  private final Locks locks;
  private final List<CoreGroup> crowdedBefore;
  private final List<CoreGroup> crowdedAfter;

  SharedResources(
      ExecutedGraph graph, BodyTimes bodies, @Nullable Integer workers, @Nullable Integer cores) {
    this.graph = graph;
    this.bodies = bodies;
    locks = new Locks(graph, bodies);
    List<CoreGroup> before = CoreGroup.of(graph.selection());
    List<CoreGroup> after =
        cores == null
            ? before
            : graph.selection().ranks().stream()
                .map(rank -> new CoreGroup(List.of(rank.rank()), rank.workers(), cores))
                .toList();
    if (workers != null) {
      after =
          after.stream()
              .map(
                  group ->
                      new CoreGroup(
                          group.ranks(),
                          (int) Math.min(Integer.MAX_VALUE, (long) workers * group.ranks().size()),
                          group.cores()))
              .toList();
    }
    crowdedBefore = crowded(before);
    crowdedAfter = crowded(after);
  }

  private List<CoreGroup> crowded(List<CoreGroup> groups) {
    return groups.stream()
        .filter(group -> group.workers() > group.cores() && bodies.total().tasks() > 0)
        .toList();
  }

  /** The model is rough, so what it gets wrong about the measured run is divided out. */
  long predictNs(ReplayPlan plan, Scenario changed, long replayedNs) {
    if (locks.templates().isEmpty() && crowdedBefore.isEmpty() && crowdedAfter.isEmpty()) {
      return plan.wallNs(changed);
    }
    long beforeNs = plan.wallNs(contended(new Scenario(), crowdedBefore));
    long afterNs = plan.wallNs(contended(changed, crowdedAfter));
    return Math.round((double) afterNs * replayedNs / Math.max(1, beforeNs));
  }

  private Scenario contended(Scenario scenario, List<CoreGroup> crowded) {
    BitSet wasCrowded = new BitSet();
    crowdedBefore.forEach(group -> group.ranks().forEach(wasCrowded::set));
    ByPlace<Double> onCore =
        new ByPlace<>(
            graph, place -> wasCrowded.get(place.rank()) ? 1 - bodies.at(place).starvedPart() : 1);
    return scenario
        .withoutLockWaits(locks)
        .scaled(onCore::ofTask)
        .with(copy -> copy.contention = new Contention(graph, bodies, locks, crowded));
  }

  List<String> limits() {
    List<String> limits = new ArrayList<>();
    if (bodies.total().tasks() == 0) {
      limits.add(
          "This trace did not measure locks or CPU time, so the prediction assumes that tasks wait for no lock and no core.");
    }
    if (!locks.templates().isEmpty()) {
      limits.add(
          "Tasks of "
              + String.join(", ", locks.templates())
              + " wait for a lock, and their time under it stays serial.");
    }
    crowdedAfter.stream()
        .findFirst()
        .ifPresent(
            group ->
                limits.add(
                    String.format(
                        "The %s of %s take turns on %s. --cores predicts for a larger machine.",
                        Units.count(group.workers(), "worker"),
                        Wording.ranks(group.ranks()),
                        Units.count(group.cores(), "core"))));
    return limits;
  }
}
