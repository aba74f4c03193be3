package dev.tasklight.comm.internal.message;

import dev.tasklight.comm.internal.wire.SegmentPool;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.jspecify.annotations.Nullable;

/** A rank's outboxes, for any thread. */
final class Outboxes {
  /** Null until a peer's first message, since most ranks of a large job talk to few others. */
  private final AtomicReferenceArray<@Nullable Outbox> byPeer;

  private final SegmentPool pool;

  Outboxes(int ranks, SegmentPool pool) {
    byPeer = new AtomicReferenceArray<>(ranks);
    this.pool = pool;
  }

  Outbox of(int peer) {
    Outbox outbox = byPeer.get(peer);
    if (outbox != null) {
      return outbox;
    }
    byPeer.compareAndSet(peer, null, new Outbox(peer, pool));
    return Objects.requireNonNull(byPeer.get(peer));
  }

  /** Takes the outbox's lock, and so waits for a sender that is adding to it. */
  long queuedBytes(int peer) {
    Outbox outbox = byPeer.get(peer);
    if (outbox == null) {
      return 0;
    }
    outbox.lock();
    long bytes = outbox.queuedBytes();
    outbox.unlock();
    return bytes;
  }
}
