package dev.tasklight.comm.internal.message;

import dev.tasklight.comm.internal.wire.WireReader;
import dev.tasklight.trace.MessageKind;

/**
 * Acts on a message. It runs on whichever thread drives progress, one at a time, and nothing else
 * moves meanwhile. So it never waits, sends work or calls the program: it leaves that to a job.
 */
@FunctionalInterface
public interface Handler {
  /**
   * Handles one message.
   *
   * @param source the message's identity, for the trace
   * @param payload valid only during the call. Of a large message of work, the rest may be yet to
   *     come: see {@link WireReader#isWhole}
   */
  void onMessage(Caller caller, MessageKind kind, int peer, long source, WireReader payload);
}
