package dev.tasklight.comm.internal.collective;

import dev.tasklight.comm.internal.message.Caller;
import dev.tasklight.comm.internal.message.Message;
import dev.tasklight.comm.internal.message.Messenger;
import dev.tasklight.comm.internal.wire.WireReader;
import dev.tasklight.trace.MessageKind;
import dev.tasklight.trace.internal.support.Log;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Decides whether a parent and a child that are in calls on different topics will wait for ever.
 * That is no error by itself, since another thread on each rank may be about to make the other
 * call. It is one if neither rank has such a thread, so the parent looks at its own threads and
 * then asks the child about its.
 */
final class MismatchProbe {
  private static final long FIRST_LOOK_NS = 1_000_000_000L;
  private static final long WARNING_NS = 30_000_000_000L;

  private final Messenger messenger;
  private final ProgramThreads threads;
  private final AtomicLong questions = new AtomicLong();

  /** The number of the last question to which a child answered that it has only one thread. */
  private volatile long confirmed = -1;

  MismatchProbe(Messenger messenger, ProgramThreads threads) {
    this.messenger = messenger;
    this.threads = threads;
  }

  /** One thread's wait for a child, from when that child is first seen in another call. */
  final class Suspicion {
    private final long sinceNs = System.nanoTime();
    private long nextLookNs = FIRST_LOOK_NS;
    private long question;
    private boolean warned;

    /**
     * Returns true once the mismatch is certain. The caller must then look once more for the
     * child's step, which may have come just before the answer.
     *
     * @param description says which rank is in which call
     */
    boolean isConfirmed(Caller caller, int child, String description) {
      long waitedNs = System.nanoTime() - sinceNs;
      if (waitedNs >= nextLookNs) {
        nextLookNs = 2 * waitedNs;
        if (threads.isOnlyOneLeft()) {
          question = questions.incrementAndGet();
          send(caller, child, true, question);
        }
      }
      if (waitedNs >= WARNING_NS && !warned) {
        warned = true;
        Log.warn(
            ("for " + WARNING_NS / 1_000_000_000 + " s, " + description)
                + "; each waits until another thread of the other rank makes its call");
      }
      return question == confirmed;
    }
  }

  void onMessage(Caller caller, int peer, WireReader in) {
    boolean asks = in.readBoolean();
    long question = in.readVarint();
    if (!asks) {
      confirmed = question;
    } else if (threads.isOnlyOneLeft()) {
      send(caller, peer, false, question);
    }
  }

  private void send(Caller caller, int peer, boolean asks, long question) {
    Message message = caller.control(MessageKind.WATCHDOG);
    message.head().writeBoolean(true); // Not for the straggler probe, which shares this kind.
    message.head().writeBoolean(asks);
    message.head().writeVarint(question);
    messenger.sendMsg(caller, peer, message);
  }
}
