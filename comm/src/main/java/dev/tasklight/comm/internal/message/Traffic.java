package dev.tasklight.comm.internal.message;

import dev.tasklight.profile.internal.Recorder;
import dev.tasklight.trace.MessageKind;
import java.util.concurrent.atomic.AtomicLongArray;

/** How many messages and bytes went each way, by peer and kind. Any thread may read it. */
public final class Traffic {
  /** The four counts of a peer and a kind. */
  public enum Count {
    SENT,
    SENT_BYTES,
    RECEIVED,
    RECEIVED_BYTES
  }

  private static final MessageKind[] KINDS = MessageKind.values();
  private static final int COUNTS = Count.values().length;

  private final int ranks;

  /** Each cell has one writer at a time: the holder of the peer's outbox, or of progress. */
  private final AtomicLongArray cells;

  Traffic(int ranks) {
    this.ranks = ranks;
    cells = new AtomicLongArray(ranks * KINDS.length * COUNTS);
  }

  public long get(int peer, MessageKind kind, Count count) {
    return cells.get(index(peer, kind, count));
  }

  public long total(Count count) {
    long total = 0;
    for (int peer = 0; peer < ranks; peer++) {
      for (MessageKind kind : KINDS) {
        total += get(peer, kind, count);
      }
    }
    return total;
  }

  /** Leaves the counts in the trace, for {@code check} to hold against the events. */
  public void recordTotals(Recorder recorder) {
    for (int peer = 0; peer < ranks; peer++) {
      for (MessageKind kind : KINDS) {
        long sent = get(peer, kind, Count.SENT);
        long received = get(peer, kind, Count.RECEIVED);
        if (sent > 0 || received > 0) {
          recorder.messageTotals(peer, kind, sent, get(peer, kind, Count.SENT_BYTES), received);
        }
      }
    }
  }

  void countSent(int peer, MessageKind kind, long bytes) {
    add(index(peer, kind, Count.SENT_BYTES), bytes);
    add(index(peer, kind, Count.SENT), 1);
  }

  void countReceived(int peer, MessageKind kind, long bytes) {
    add(index(peer, kind, Count.RECEIVED_BYTES), bytes);
    add(index(peer, kind, Count.RECEIVED), 1);
  }

  private void add(int index, long amount) {
    cells.setRelease(index, cells.getPlain(index) + amount);
  }

  @SuppressWarnings("EnumOrdinal") // The table never leaves this JVM.
  private static int index(int peer, MessageKind kind, Count count) {
    return (peer * KINDS.length + kind.ordinal()) * COUNTS + count.ordinal();
  }
}
