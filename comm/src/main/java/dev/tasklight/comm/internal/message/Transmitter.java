package dev.tasklight.comm.internal.message;

import dev.tasklight.comm.internal.transport.Transport;
import dev.tasklight.profile.internal.record.ThreadRecorder;
import dev.tasklight.trace.Activity;
import java.util.ArrayDeque;
import java.util.Queue;
import org.jctools.queues.varhandle.MpscVarHandleArrayQueue;

/** Empties outboxes into the transport. Any thread lists one; the holder of progress transmits. */
final class Transmitter {
  private final Transport transport;
  private final Doorbell doorbell;
  private final Queue<Outbox> newlyListed;
  private final Queue<Outbox> unfinished = new ArrayDeque<>();
  private boolean wasMoving;

  Transmitter(Transport transport, Doorbell doorbell) {
    this.doorbell = doorbell;
    this.transport = transport;
    newlyListed = new MpscVarHandleArrayQueue<>(Math.max(2, transport.ranks()));
  }

  /** Notes that the outbox, whose monitor the caller holds, has something to send. */
  void list(Outbox outbox) {
    if (!outbox.listed) {
      outbox.listed = true;
      newlyListed.add(outbox);
    }
  }

  boolean hasNews() {
    return !newlyListed.isEmpty();
  }

  boolean isDrained() {
    return !hasNews() && unfinished.isEmpty() && !transport.hasPendingSends();
  }

  int transmit(ThreadRecorder recorder) {
    boolean news = hasNews();
    if (!news && unfinished.isEmpty()) {
      return 0;
    }
    // Vain attempts on a full transport come by the million, and would swamp the trace.
    boolean traced = news || wasMoving;
    if (traced) {
      recorder.begin(Activity.TRANSMIT);
    }
    try {
      int frames = transmitAll();
      wasMoving = frames > 0;
      if (!unfinished.isEmpty()) {
        doorbell.ring(); // The progress thread has to try again if this one does not.
      }
      return frames;
    } finally {
      if (traced) {
        recorder.end(Activity.TRANSMIT);
      }
    }
  }

  private int transmitAll() {
    for (Outbox outbox = newlyListed.poll(); outbox != null; outbox = newlyListed.poll()) {
      unfinished.add(outbox);
    }
    int frames = 0;
    for (int turns = unfinished.size(); turns > 0; turns--) {
      Outbox outbox = unfinished.remove();
      synchronized (outbox) {
        try {
          frames += outbox.transmit(transport);
        } finally { // After an error too, or the news of it could never leave.
          outbox.listed = outbox.queuedBytes() > 0;
          if (outbox.listed) {
            unfinished.add(outbox);
          }
        }
      }
    }
    return frames;
  }
}
