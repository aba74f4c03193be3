package dev.tasklight.comm.internal.message;

import dev.tasklight.comm.internal.wire.WireWriter;
import dev.tasklight.trace.MessageKind;
import org.jspecify.annotations.Nullable;

/** A message being put together: a head of its own, then a body that many messages can share. */
public final class Message {
  public static final int NO_EDGE = -1;

  private final WireWriter head = new WireWriter();
  @Nullable WireWriter body;
  MessageKind kind = MessageKind.VALUE;
  @Nullable Channel channel;
  int edge;
  long cause;

  Message reset(MessageKind newKind, @Nullable Channel newChannel, int newEdge, long newCause) {
    kind = newKind;
    channel = newChannel;
    edge = newEdge;
    cause = newCause;
    head.reset();
    body = null;
    return this;
  }

  public WireWriter head() {
    return head;
  }

  public Message body(WireWriter bytes) {
    body = bytes;
    return this;
  }

  long size() {
    return head.size() + (body == null ? 0 : body.size());
  }
}
