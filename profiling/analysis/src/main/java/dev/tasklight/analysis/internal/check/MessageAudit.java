package dev.tasklight.analysis.internal.check;

import dev.tasklight.analysis.internal.store.Longs;
import dev.tasklight.analysis.internal.store.Scratch;
import dev.tasklight.analysis.internal.store.SourceTable;
import dev.tasklight.trace.MessageKind;
import dev.tasklight.trace.Trace;
import dev.tasklight.trace.TraceVisitor;
import dev.tasklight.trace.TracedEdge;
import dev.tasklight.trace.TracedRank;
import dev.tasklight.trace.TracedThread;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The pass that pairs every send, of any kind, with its receive. */
final class MessageAudit implements TraceVisitor {
  // A row for each message, made at the first of its ends to be seen.
  private static final int TIME = 0;
  private static final int CHANNEL = 1;
  private static final int STATE = 2;
  private static final int ROW_LONGS = 3;

  private static final long ONLY_SENT = 1;
  private static final long ONLY_RECEIVED = 2;
  private static final long MATCHED = 3;

  /** How the messages stand. */
  record Result(
      long matched, long unmatched, long cut, long undelivered, long receivesBeforeSend) {}

  private final Longs rows;
  private final SourceTable rowOfMessage;
  private long matched;
  private long unmatched;
  private long cut;
  private long receivesBeforeSend;

  MessageAudit(Scratch scratch) {
    rows = new Longs(scratch);
    rowOfMessage = new SourceTable(scratch);
  }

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
    see(ONLY_SENT, new Channel(thread.rank(), peer, kind), sequence, timeNs);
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
    if (sendRecorded) {
      see(ONLY_RECEIVED, new Channel(peer, thread.rank(), kind), sequence, timeNs);
    } else {
      cut++;
    }
  }

  private void see(long end, Channel channel, long sequence, long timeNs) {
    long row = rowOfMessage.getMessage(channel.from(), channel.to(), sequence) - 1;
    if (row < 0) {
      row = rows.extend(ROW_LONGS);
      rows.set(row + TIME, timeNs);
      rows.set(row + CHANNEL, channel.packed());
      rows.set(row + STATE, end);
      rowOfMessage.putMessage(channel.from(), channel.to(), sequence, row + 1);
    } else if ((rows.get(row + STATE) & end) != 0 || rows.get(row + CHANNEL) != channel.packed()) {
      unmatched++;
    } else {
      rows.set(row + STATE, MATCHED);
      matched++;
      receivesBeforeSend += end == ONLY_SENT && rows.get(row + TIME) < timeNs ? 1 : 0;
    }
  }

  /** Call once, after the read. */
  Result result(Trace trace, Omissions omissions) {
    Map<Channel, Long> neverArrived = neverArrived(trace);
    long undelivered = 0;
    for (long row = 0; row < rows.size(); row += ROW_LONGS) {
      if (rows.get(row + STATE) == MATCHED) {
        continue;
      }
      Channel channel = Channel.unpack(rows.get(row + CHANNEL));
      long timeNs = rows.get(row + TIME);
      boolean sent = rows.get(row + STATE) == ONLY_SENT;
      if (sent ? omissions.after(channel.to(), timeNs) : omissions.before(channel.from(), timeNs)) {
        cut++;
      } else if (sent && neverArrived.merge(channel, -1L, Long::sum) >= 0) {
        undelivered++;
      } else {
        unmatched++;
      }
    }
    return new Result(matched, unmatched, cut, undelivered, receivesBeforeSend);
  }

  /** By the runtime's own counts. A job that fails closes with messages on their way. */
  private static Map<Channel, Long> neverArrived(Trace trace) {
    Map<Channel, Long> balance = new HashMap<>();
    for (TracedRank rank : trace.ranks()) {
      for (TracedRank.MessageTotal total : rank.messageTotals()) {
        balance.merge(
            new Channel(rank.rank(), total.peer(), total.kind()), total.sent(), Long::sum);
        balance.merge(
            new Channel(total.peer(), rank.rank(), total.kind()), -total.received(), Long::sum);
      }
    }
    return balance;
  }
}
