package dev.tasklight.analysis.internal.check;

import dev.tasklight.trace.Damage;
import dev.tasklight.trace.MessageKind;
import dev.tasklight.trace.TracedRank;
import java.util.List;

/**
 * The verdict on a trace.
 *
 * @param ok whether there are no {@code problems}
 * @param droppedEvents by a size limit or a failing disk
 * @param unmatchedMessages sends and receives whose other end was recorded, yet is not there
 * @param cutMessages those whose other end a pause, a limit, a window or a rank's death left out
 * @param undeliveredMessages those that were still on their way when their receiver closed
 * @param missingSources events that were recorded and that others name, yet are not there
 * @param overheadNs an estimate of the time that recording took, over all threads, with setting
 *     them up
 * @param overheadShare that, as a fraction of the workers' time
 */
public record Check(
    boolean ok,
    List<String> problems,
    long events,
    long droppedEvents,
    List<Integer> incompleteRanks,
    List<Damage> damage,
    long matchedMessages,
    long unmatchedMessages,
    long cutMessages,
    long undeliveredMessages,
    long receivesBeforeSend,
    long missingSources,
    List<CountMismatch> countMismatches,
    List<Clock> clocks,
    long overheadNs,
    double overheadShare,
    List<String> warnings) {

  /** How a rank's clock was aligned, as in {@link TracedRank.Clock}. */
  public record Clock(
      int rank,
      long offsetNs,
      long uncertaintyNs,
      double driftPpm,
      int repairs,
      long largestRepairNs) {}

  /**
   * The trace and the runtime's own counter disagree.
   *
   * @param what {@code sent}, {@code received} or {@code bytes}
   */
  public record CountMismatch(
      int rank, int peer, MessageKind kind, String what, long traced, long counted) {}
}
