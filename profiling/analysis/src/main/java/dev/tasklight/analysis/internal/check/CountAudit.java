package dev.tasklight.analysis.internal.check;

import dev.tasklight.analysis.internal.window.Selection;
import dev.tasklight.trace.MessageKind;
import dev.tasklight.trace.TraceVisitor;
import dev.tasklight.trace.TracedEdge;
import dev.tasklight.trace.TracedRank;
import dev.tasklight.trace.TracedThread;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The pass that holds the traced messages against the runtime's own counters. */
final class CountAudit implements TraceVisitor {
  private static final List<String> FIGURES = List.of("sent", "bytes", "received");

  /** The {@link #FIGURES}, by a channel from the rank that counts to its peer. */
  private final Map<Channel, long[]> traced = new HashMap<>();

  private final BitSet pausedRanks = new BitSet();

  @Override
  public void messageSent(
      TracedThread thread,
      long timeNs,
      MessageKind kind,
      int peer,
      long sequence,
      long bytes,
      @Nullable TracedEdge edge,
      long cause) {
    long[] figures = figures(traced, thread.rank(), peer, kind);
    figures[0]++;
    figures[1] += bytes;
  }

  @Override
  public void messageReceived(
      TracedThread thread,
      long timeNs,
      MessageKind kind,
      int peer,
      long sequence,
      long bytes,
      boolean sendRecorded) {
    figures(traced, thread.rank(), peer, kind)[2]++;
  }

  @Override
  public void pauseBegin(TracedThread thread, long timeNs) {
    pausedRanks.set(thread.rank());
  }

  private static long[] figures(Map<Channel, long[]> all, int rank, int peer, MessageKind kind) {
    return all.computeIfAbsent(new Channel(rank, peer, kind), fresh -> new long[FIGURES.size()]);
  }

  /** Where events may have been cut, only more traced than counted is a mismatch. */
  List<Check.CountMismatch> mismatches(Selection selection, Omissions omissions) {
    Map<Channel, long[]> counted = new TreeMap<>(Comparator.comparingLong(Channel::packed));
    for (TracedRank rank : selection.ranks()) {
      for (TracedRank.MessageTotal total : rank.messageTotals()) {
        counted.put(
            new Channel(rank.rank(), total.peer(), total.kind()),
            new long[] {total.sent(), total.sentBytes(), total.received()});
      }
    }
    traced.keySet().stream()
        .filter(channel -> !selection.trace().ranks().get(channel.from()).messageTotals().isEmpty())
        .forEach(channel -> figures(counted, channel.from(), channel.to(), channel.kind()));
    List<Check.CountMismatch> found = new ArrayList<>();
    counted.forEach(
        (channel, expected) -> {
          long[] seen = figures(traced, channel.from(), channel.to(), channel.kind());
          boolean mayLack = pausedRanks.get(channel.from()) || omissions.anywhere(channel.from());
          for (int i = 0; i < seen.length; i++) {
            if (seen[i] > expected[i] || (seen[i] < expected[i] && !mayLack)) {
              found.add(
                  new Check.CountMismatch(
                      channel.from(),
                      channel.to(),
                      channel.kind(),
                      FIGURES.get(i),
                      seen[i],
                      expected[i]));
            }
          }
        });
    return found;
  }
}
