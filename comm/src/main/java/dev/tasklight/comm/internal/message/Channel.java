package dev.tasklight.comm.internal.message;

import java.util.concurrent.atomic.AtomicLong;

/** The work messages of one running graph, with the two counts that termination waves add up. */
public final class Channel {
  final int id;
  final Handler handler;
  final AtomicLong sent = new AtomicLong();
  final AtomicLong received = new AtomicLong();

  /** Messages carry the epoch of their sender. One of a later epoch than ours is parked. */
  volatile long epoch = -1;

  private volatile boolean closed;

  /** Makes a channel that is closed to traffic until {@link Messenger#openEpoch}. */
  public Channel(int id, Handler handler) {
    this.id = id;
    this.handler = handler;
  }

  public int id() {
    return id;
  }

  public long sent() {
    return sent.get();
  }

  /** How many messages have been handled to the end. */
  public long received() {
    return received.get();
  }

  /** Releases senders that wait for room. What is sent afterwards is dropped. */
  public void close() {
    closed = true;
  }

  boolean isClosed() {
    return closed;
  }
}
