package dev.tasklight.comm.internal.message;

import dev.tasklight.comm.internal.wire.Segment;
import dev.tasklight.comm.internal.wire.WireWriter;
import dev.tasklight.trace.MessageKind;
import java.util.function.Consumer;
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

  void copyTo(WireWriter out) {
    if (head.size() > 0) {
      out.append(head);
    }
    if (body != null) {
      out.append(body);
    }
  }

  void stream(Consumer<Segment> to) {
    head.stream(to);
    if (body != null) {
      body.stream(to);
    }
  }

  long size() {
    return head.size() + (body == null ? 0 : body.size());
  }
}
