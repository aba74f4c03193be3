package dev.tasklight.comm.internal.message;

import dev.tasklight.profile.internal.record.Recorder;
import dev.tasklight.trace.MessageKind;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.jspecify.annotations.Nullable;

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

  /**
   * A row for each peer, null until its first message. Each cell has one writer at a time: the
   * holder of the peer's outbox, or of the progress lock.
   */
  private final AtomicReferenceArray<@Nullable AtomicLongArray> rows;

  Traffic(int ranks) {
    this.ranks = ranks;
    rows = new AtomicReferenceArray<>(ranks);
  }

  public long get(int peer, MessageKind kind, Count count) {
    AtomicLongArray row = rows.get(peer);
    return row == null ? 0 : row.get(index(kind, count));
  }

  public long total(Count count) {
    long total = 0;
    for (int peer = 0; peer < ranks; peer++) {
      AtomicLongArray row = rows.get(peer);
      for (int i = 0; row != null && i < KINDS.length; i++) {
        total += row.get(index(KINDS[i], count));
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
    AtomicLongArray row = rowOf(peer);
    add(row, index(kind, Count.SENT_BYTES), bytes);
    add(row, index(kind, Count.SENT), 1);
  }

  void countReceived(int peer, MessageKind kind, long bytes) {
    AtomicLongArray row = rowOf(peer);
    add(row, index(kind, Count.RECEIVED_BYTES), bytes);
    add(row, index(kind, Count.RECEIVED), 1);
  }

  private AtomicLongArray rowOf(int peer) {
    AtomicLongArray row = rows.get(peer);
    if (row != null) {
      return row;
    }
    rows.compareAndSet(peer, null, new AtomicLongArray(KINDS.length * COUNTS));
    return Objects.requireNonNull(rows.get(peer));
  }

  private static void add(AtomicLongArray row, int index, long amount) {
    row.setRelease(index, row.getPlain(index) + amount);
  }

  @SuppressWarnings("EnumOrdinal") // The table never leaves this JVM.
  private static int index(MessageKind kind, Count count) {
    return kind.ordinal() * COUNTS + count.ordinal();
  }
}
