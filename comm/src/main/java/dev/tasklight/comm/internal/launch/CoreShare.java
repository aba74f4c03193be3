package dev.tasklight.comm.internal.launch;

import java.util.BitSet;
import java.util.List;
import java.util.Optional;

/**
 * A rank's share of its host's cores, found by comparing the ranks' affinity masks. Each core is
 * divided evenly among the ranks that may run on it.
 */
public final class CoreShare {
  /** Keeps three thirds from adding up to less than one. */
  private static final double ROUNDING = 1e-6;

  private final BitSet own;
  private final List<BitSet> onHost;
  private final int usable;
  private final int granted;

  /**
   * Takes what the ranks have told each other.
   *
   * @param onHost the masks of all ranks on this host, this one's included
   * @param usable the cores that the JVM counts, which a CPU quota makes fewer than the mask has
   * @param granted the cores that a scheduler has set aside for this rank, or 0 if none has
   */
  CoreShare(BitSet own, List<BitSet> onHost, int usable, int granted) {
    this.own = own;
    this.onHost = onHost;
    this.usable = usable;
    this.granted = granted;
  }

  /** How many workers this rank can run without crowding the others on its host. */
  public int fairThreads() {
    return Math.max(1, Math.min(usable, granted > 0 ? granted : (int) (share() + ROUNDING)));
  }

  /** How many workers share a core if each rank on this host has that many, rounded down. */
  public int workersPerCore(int workers) {
    return (int) (workers / share() + ROUNDING);
  }

  /** Says what a binding costs, given the mask of the launcher itself. */
  Optional<String> bindingCost(int workers, BitSet launchers) {
    int cores = own.cardinality();
    if (workers <= cores || cores >= launchers.cardinality()) {
      return Optional.empty();
    }
    return Optional.of(
        ("the launcher bound this rank to " + cores + (cores == 1 ? " core" : " cores"))
            + (", which its " + workers + " workers must share"));
  }

  private double share() {
    double cores =
        own.stream()
            .mapToDouble(core -> 1.0 / onHost.stream().filter(mask -> mask.get(core)).count())
            .sum();
    return cores * usable / own.cardinality();
  }
}
