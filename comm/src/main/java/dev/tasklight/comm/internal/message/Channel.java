package dev.tasklight.comm.internal.message;

import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.jspecify.annotations.Nullable;

/**
 * The work messages of one running graph: the two counts that termination waves add up, and the
 * {@link Credit} with each peer.
 */
public final class Channel {
  final int id;
  final Handler handler;
  final AtomicLong received = new AtomicLong();

  /** How many of its collective calls have ended on this rank. */
  final AtomicLong finishedCalls = new AtomicLong();

  /** Messages carry the epoch of their sender. One of a later epoch than ours is parked. */
  volatile long epoch = -1;

  private final long windowBytes;
  private volatile Backlog backlog = Backlog.NONE;
  private volatile boolean closed;

  /**
   * By peer, each made at its first use. A thread that finds none looks again under the monitor.
   */
  private volatile AtomicReferenceArray<@Nullable Credit> credits = new AtomicReferenceArray<>(0);

  /** The head of the list of the credits that exist. */
  private volatile @Nullable Credit latest;

  /** Makes a channel whose senders never wait for credit. */
  public Channel(int id, Handler handler) {
    this(id, handler, Long.MAX_VALUE / 4);
  }

  /**
   * Makes a channel that is closed to traffic until {@link Messenger#openEpoch}.
   *
   * @param windowBytes how much one rank may send to another unrepaid; the same on all ranks
   */
  public Channel(int id, Handler handler, long windowBytes) {
    this.id = id;
    this.handler = handler;
    this.windowBytes = windowBytes;
  }

  /** Names where the work goes that the handler leaves for later. */
  public void watch(Backlog newBacklog) {
    backlog = newBacklog;
  }

  public Backlog backlog() {
    return backlog;
  }

  public Credit credit(int peer) {
    AtomicReferenceArray<@Nullable Credit> known = credits;
    Credit credit = peer < known.length() ? known.get(peer) : null;
    return credit != null ? credit : openCredit(peer);
  }

  public int id() {
    return id;
  }

  public long sent() {
    long sent = 0;
    for (Credit credit = latest; credit != null; credit = credit.earlier) {
      sent += credit.messages();
    }
    return sent;
  }

  /** How many messages have been handled to the end. */
  public long received() {
    return received.get();
  }

  /** Releases senders that wait for room. What is sent afterwards is dropped. */
  public void close() {
    closed = true;
    backlog = Backlog.NONE;
  }

  boolean isClosed() {
    return closed;
  }

  private synchronized Credit openCredit(int peer) {
    if (peer >= credits.length()) {
      AtomicReferenceArray<@Nullable Credit> larger = new AtomicReferenceArray<>(2 * peer + 1);
      for (Credit credit = latest; credit != null; credit = credit.earlier) {
        larger.set(credit.peer, credit);
      }
      credits = larger;
    }
    Credit credit = credits.get(peer);
    if (credit == null) {
      credit = new Credit(this, peer, windowBytes, latest);
      latest = credit;
      credits.set(peer, credit);
    }
    return credit;
  }
}
