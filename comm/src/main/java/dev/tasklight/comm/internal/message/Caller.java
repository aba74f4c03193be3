package dev.tasklight.comm.internal.message;

import dev.tasklight.profile.internal.record.Source;
import dev.tasklight.profile.internal.record.ThreadRecorder;
import dev.tasklight.trace.MessageKind;
import org.jspecify.annotations.Nullable;

/** One thread's state for sending and receiving. Only that thread touches it. */
public class Caller {
  public final ThreadRecorder recorder;

  // A handler may send a control message while its thread waits to send work, so there are two.
  // Each is made at its first use, since most of a program's threads need neither.
  private @Nullable Message workMessage;
  private @Nullable Message controlMessage;

  /** A credit that this thread's sends have left low. */
  @Nullable Credit lowCredit;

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

  /** Whether this is a worker's thread, and not one of the program's or the progress thread. */
  public boolean isWorker() {
    return false;
  }

  /** Whether this is a worker that has no job, and would run the next that a handler gives it. */
  protected boolean isIdleWorker() {
    return false;
  }

  /**
   * Returns a credit of the channel that this thread's sends have left low since the last call, if
   * any.
   */
  public final @Nullable Credit takeLowCredit(Channel channel) {
    Credit low = lowCredit;
    if (low == null) {
      return null;
    }
    lowCredit = null;
    return low.channel.equals(channel) ? low : null;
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
    if (controlMessage == null) {
      controlMessage = new Message();
    }
    return controlMessage.reset(kind, null, Message.NO_EDGE, Source.NONE);
  }

  /** Starts a message that carries work along an edge, because of the given {@link Source}. */
  public final Message work(MessageKind kind, Channel channel, int edge, long cause) {
    if (workMessage == null) {
      workMessage = new Message();
    }
    return workMessage.reset(kind, channel, edge, cause);
  }
}
