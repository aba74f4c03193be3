package dev.tasklight.trace;

import java.util.List;
import java.util.Map;

/**
 * One rank of the job, and how much of it the trace holds. Look at its {@code state} and its {@code
 * gaps} before trusting a total: a rank may have died, and a size limit may have dropped events.
 *
 * <pre>{@code
 * boolean whole = trace.ranks().stream()
 *     .allMatch(rank -> rank.state() == TracedRank.State.COMPLETE && rank.gaps().isEmpty());
 * }</pre>
 *
 * @param startNs when it began to record
 * @param endNs when it closed its trace, or else its last event
 * @param events how many events its chunks hold
 * @param setup how it ran: {@code program}, {@code args}, {@code transport}, {@code profile},
 *     {@code job}, {@code host}, {@code pid}, {@code jvm}, {@code os}, {@code cores}, the ids of
 *     those it may run on, {@code cpus}, {@code max_heap}, the cost of reading the clock, {@code
 *     clock_read_ns}, and that of setting up all its threads for recording, {@code thread_setup_ns}
 * @param messageTotals the runtime's own counts, given when the rank closed
 * @param gaps what a size limit or a failing disk left out; pauses are events instead
 */
public record TracedRank(
    int rank,
    State state,
    int workers,
    long startNs,
    long endNs,
    long events,
    Map<String, String> setup,
    Map<String, String> metadata,
    Clock clock,
    List<MessageTotal> messageTotals,
    List<Gap> gaps) {

  /** How much of a rank is there. */
  public enum State {
    COMPLETE,
    /** It never closed its trace: it died, or is still running. */
    INCOMPLETE,
    /** No file of it was found. */
    MISSING
  }

  /**
   * How the rank's clock was aligned. All is 0 for a rank that shares rank 0's clock.
   *
   * @param offsetNs how far it was ahead of rank 0's when the rank started
   * @param driftPpm how much faster it ran
   * @param uncertaintyNs a bound on the error of the fit
   * @param repairs how many receives had to be moved behind their sends
   * @param largestRepairNs the most that any time was moved for that
   */
  public record Clock(
      long offsetNs, double driftPpm, long uncertaintyNs, int repairs, long largestRepairNs) {}

  /** The messages of one kind to and from one peer, whether or not they were recorded. */
  public record MessageTotal(
      int peer, MessageKind kind, long sent, long sentBytes, long received) {}

  /** A stretch whose events were dropped: all of them by a limit, or some by a failing disk. */
  public record Gap(Cause cause, long fromNs, long toNs, long droppedEvents) {
    /** Why events were dropped. */
    public enum Cause {
      SIZE_LIMIT,
      DISK_FAILURE
    }
  }
}
