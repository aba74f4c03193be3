package dev.tasklight.comm.internal.message;

import dev.tasklight.profile.internal.record.Source;
import dev.tasklight.profile.internal.record.ThreadRecorder;
import dev.tasklight.trace.MessageKind;
import org.jspecify.annotations.Nullable;

/** One thread's state for sending and receiving. Only that thread touches it. */
public class Caller {
  public final ThreadRecorder recorder;

  // A handler may send while its thread waits in the middle of another send, so there are two.
  // Each is made at its first use, since most of a program's threads need neither.
  private @Nullable Message ownMessage;
  private @Nullable Message handlerMessage;

  boolean handling;
  @Nullable Runnable onInterrupt;
  long unflushedBytes;
  long lastSendNs;
  long lastFlushNs;

  public Caller(ThreadRecorder recorder) {
    this.recorder = recorder;
  }

  /** Whether this thread is inside a receive handler, where it must not wait. */
  public final boolean isHandling() {
    return handling;
  }

  /** Names what to do if this thread is interrupted while it waits. By default it waits on. */
  public final void whenInterrupted(@Nullable Runnable action) {
    onInterrupt = action;
  }

  /** Grows with each message that this thread sends, until it flushes them. */
  public final long unflushedBytes() {
    return unflushedBytes;
  }

  /** Starts a message that carries no work. It is valid until this thread starts the next. */
  public final Message control(MessageKind kind) {
    return scratch().reset(kind, null, Message.NO_EDGE, Source.NONE);
  }

  /** Starts a message that carries work along an edge, because of the given {@link Source}. */
  public final Message work(MessageKind kind, Channel channel, int edge, long cause) {
    return scratch().reset(kind, channel, edge, cause);
  }

  private Message scratch() {
    Message message = handling ? handlerMessage : ownMessage;
    if (message == null) {
      message = new Message();
      if (handling) {
        handlerMessage = message;
      } else {
        ownMessage = message;
      }
    }
    return message;
  }
}
