package dev.tasklight.analysis.internal.window;

import dev.tasklight.analysis.internal.model.Wording;
import dev.tasklight.trace.Signal;
import dev.tasklight.trace.Trace;
import dev.tasklight.trace.TracedRank;
import dev.tasklight.trace.internal.support.Units;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * The ranks that stopped clearly before the others that never closed. A launcher ends the whole job
 * when one rank dies, so these are the ones to look at.
 *
 * @param atNs when the last of them was last seen
 * @param leadNs how much longer the next rank's trace goes on
 */
public record FirstStop(List<Integer> ranks, long atNs, long leadNs) {
  /**
   * An idle rank writes a sign of life only once a second, so it may have lived past its last one.
   */
  private static final long SILENT_LEAD_NS = 2_000_000_000;

  /**
   * A signalled rank notes when it stops, so the only doubt is how long signalling them all took.
   */
  private static final long SIGNALLED_LEAD_NS = 250_000_000;

  /** Empty if the trace cannot tell, as when all were killed within a moment. */
  public static Optional<FirstStop> of(Selection selection) {
    List<TracedRank> unclosed =
        selection.ranks().stream()
            .filter(rank -> rank.state() == TracedRank.State.INCOMPLETE)
            .sorted(Comparator.comparingLong(TracedRank::endNs))
            .toList();
    Set<Integer> signalled =
        selection.trace().signals().stream().map(Signal::rank).collect(Collectors.toSet());
    for (int count = 1; count < unclosed.size(); count++) {
      TracedRank last = unclosed.get(count - 1);
      TracedRank next = unclosed.get(count);
      if (mayHaveLostItsEnd(last, selection.trace())) {
        break;
      }
      boolean exact = signalled.contains(last.rank()) || signalled.contains(next.rank());
      long clocksNs = last.clock().uncertaintyNs() + next.clock().uncertaintyNs();
      long leadNs = next.endNs() - last.endNs();
      if (leadNs - clocksNs > (exact ? SIGNALLED_LEAD_NS : SILENT_LEAD_NS)) {
        List<Integer> first =
            unclosed.stream().limit(count).map(TracedRank::rank).sorted().toList();
        return Optional.of(new FirstStop(first, last.endNs(), leadNs));
      }
    }
    return Optional.empty();
  }

  private static boolean mayHaveLostItsEnd(TracedRank rank, Trace trace) {
    return rank.gaps().stream().anyMatch(gap -> gap.cause() == TracedRank.Gap.Cause.DISK_FAILURE)
        || trace.damage().stream().anyMatch(lost -> lost.rank() < 0 || lost.rank() == rank.rank());
  }

  String describe() {
    return String.format(
        "Of these, %s stopped first: last seen at %s, %s before any other.",
        Wording.ranks(ranks), Units.time(atNs), Units.time(leadNs));
  }
}
