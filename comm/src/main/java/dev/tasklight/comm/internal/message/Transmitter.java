package dev.tasklight.comm.internal.message;

import dev.tasklight.comm.internal.transport.Transport;
import dev.tasklight.profile.internal.record.ThreadRecorder;
import dev.tasklight.trace.Activity;
import java.util.ArrayDeque;
import java.util.Queue;
import org.jctools.queues.varhandle.MpscVarHandleArrayQueue;

/**
 * Empties outboxes into the transport. Any thread may list an outbox as having something to send;
 * only the holder of the progress lock transmits.
 */
final class Transmitter {
  private final Transport transport;
  private final Doorbell doorbell;
  private final Queue<Outbox> newlyListed;
  private final Queue<Outbox> unfinished = new ArrayDeque<>();
  private boolean wasMoving;

  /** Whether an unfinished outbox has got more since the transport took all that it had. */
  private volatile boolean refilled;

  Transmitter(Transport transport, Doorbell doorbell) {
    this.doorbell = doorbell;
    this.transport = transport;
    newlyListed = new MpscVarHandleArrayQueue<>(Math.max(2, transport.ranks()));
  }

  /** Notes that the outbox, whose lock the caller holds, has something to send. */
  void list(Outbox outbox) {
    if (!outbox.listed) {
      outbox.listed = true;
      newlyListed.add(outbox);
    }
  }

  /** Notes that an outbox which is already listed has got more. */
  void noteRefilled() {
    refilled = true;
  }

  boolean hasNewlyListed() {
    return refilled || !newlyListed.isEmpty();
  }

  boolean isDrained() {
    return !hasNewlyListed() && unfinished.isEmpty() && !transport.hasPendingSends();
  }

  int transmit(ThreadRecorder recorder) {
    boolean fresh = hasNewlyListed();
    if (!fresh && unfinished.isEmpty()) {
      return 0;
    }
    // Retries on a full transport come by the million, so they are left out of the trace.
    boolean traced = fresh || wasMoving;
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
    if (refilled) {
      refilled = false;
    }
    for (Outbox outbox = newlyListed.poll(); outbox != null; outbox = newlyListed.poll()) {
      unfinished.add(outbox);
    }
    int frames = 0;
    for (int turns = unfinished.size(); turns > 0; turns--) {
      Outbox outbox = unfinished.remove();
      try {
        frames += outbox.transmit(transport);
      } finally { // After an error too, or the failure notice could never leave.
        if (outbox.staysListed(this)) {
          unfinished.add(outbox);
        }
      }
    }
    return frames;
  }
}
