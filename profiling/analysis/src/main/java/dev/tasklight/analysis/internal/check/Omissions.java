package dev.tasklight.analysis.internal.check;

import dev.tasklight.analysis.internal.window.Selection;
import dev.tasklight.trace.TracedRank;

/** Tells whether an event may be absent for a reason that the trace states, or the window gives. */
final class Omissions {
  private final Selection selection;

  Omissions(Selection selection) {
    this.selection = selection;
  }

  /** Whether something that a rank recorded before an instant may have been left out. */
  boolean before(int rank, long timeNs) {
    TracedRank traced = selection.trace().ranks().get(rank);
    return selection.cutsStart()
        || isPartial(traced)
        || traced.gaps().stream().anyMatch(gap -> gap.fromNs() <= timeNs);
  }

  /** Whether something that a rank recorded after an instant may have been left out. */
  boolean after(int rank, long timeNs) {
    TracedRank traced = selection.trace().ranks().get(rank);
    return selection.cutsEnd()
        || isPartial(traced)
        || traced.gaps().stream().anyMatch(gap -> gap.toNs() >= timeNs);
  }

  boolean anywhere(int rank) {
    return before(rank, Long.MAX_VALUE) || after(rank, Long.MIN_VALUE);
  }

  /** The threads of a rank that never closed may each have been saved up to another instant. */
  private boolean isPartial(TracedRank rank) {
    return rank.state() != TracedRank.State.COMPLETE
        || !selection.window().includesRank(rank.rank());
  }
}
