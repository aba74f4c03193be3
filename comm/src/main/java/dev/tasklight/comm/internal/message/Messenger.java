package dev.tasklight.comm.internal.message;

import dev.tasklight.comm.internal.transport.Transport;
import dev.tasklight.comm.internal.wire.SegmentPool;
import dev.tasklight.trace.Activity;
import dev.tasklight.trace.MessageKind;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * A rank's messages. Any thread may send. Nothing moves by itself: whichever thread calls {@link
 * #progress} holds the transport for that call, and runs the handlers.
 */
public final class Messenger {
  /** Hears of lost peers and of errors. It is called like a handler, and so must not wait. */
  public interface Listener {
    void onPeerLost(Caller caller, int peer, String reason);

    void onError(Caller caller, String doing, Throwable error);
  }

  /** Sends closer together than this are a burst, which is worth batching. */
  private static final long BURST_GAP_NS = 4_000;

  private static final long LONGEST_BURST_NS = 100_000;
  private static final long BURST_BYTES = 16 * 1024;
  private static final int MOST_TRANSPORT_ERRORS = 8;

  private final Transport transport;
  private final IdlePolicy idlePolicy;
  private final Outboxes outboxes;
  private final Doorbell doorbell = new Doorbell();
  private final Transmitter transmitter;
  private final Dispatcher dispatcher = new Dispatcher();
  private final Traffic traffic;
  private final FlowControl flowControl;
  private final Inbox inbox;
  private final ProgressLock lock;
  private final SegmentPool pool;
  private final AtomicLong polls = new AtomicLong();
  private final AtomicLong framesMoved = new AtomicLong();
  private final AtomicInteger waitingThreads = new AtomicInteger();
  private volatile @Nullable Listener listener;
  private volatile boolean counting;
  private int transportErrors;

  public Messenger(Transport transport, IdlePolicy idlePolicy) {
    boolean rings = idlePolicy.wantsDoorbell() && transport.ringOnArrival(doorbell::ring);
    this.idlePolicy = rings ? idlePolicy.withDoorbell() : idlePolicy;
    this.transport = transport;
    pool = new SegmentPool(transport);
    int ranks = transport.ranks();
    outboxes = new Outboxes(ranks, pool);
    lock = new ProgressLock(idlePolicy);
    transmitter = new Transmitter(transport, doorbell);
    traffic = new Traffic(ranks);
    flowControl = new FlowControl(this, dispatcher);
    inbox = new Inbox(this, dispatcher, traffic);
    dispatcher.register(
        MessageKind.CREDIT,
        (caller, kind, peer, source, in) -> flowControl.onMessage(caller, peer, in));
  }

  /**
   * Sends a message to another rank. This is the only way that one leaves.
   *
   * <p>Work waits here for {@link Credit} and for room in the outbox, so no handler may send it.
   * The message then leaves with the next {@link #flush} or {@link #progress} of any thread.
   */
  public void sendMsg(Caller caller, int peer, Message message) {
    Outbox outbox = outboxes.of(peer);
    MessageKind kind = message.kind;
    Channel channel = message.channel;
    long bytes = message.size();
    Credit credit = channel == null ? null : channel.credit(peer);
    if (credit != null && !admit(caller, credit, outbox, kind, bytes)) {
      return;
    }
    try {
      FrameQueue pieces = enqueue(caller, peer, outbox, credit, message, bytes);
      if (pieces != null) {
        addPieces(caller, message, pieces);
      }
    } catch (OutOfMemoryError e) {
      // The message is counted but will never arrive, so the job cannot close in good order.
      if (kind != MessageKind.FAILURE) {
        listener().onError(caller, "sending a message", e);
      }
      throw e;
    }
    message.body = null;
    if (credit != null && credit.isLow()) {
      caller.lowCredit = credit;
    }
    caller.unflushedBytes += bytes + 1; // An empty message needs a flush too.
    // Collectives flush at once, so waking the progress thread for them would be in vain.
    if (idlePolicy.doorbell() && kind != MessageKind.WAVE && kind != MessageKind.COLLECTIVE) {
      doorbell.ring();
    }
  }

  /** Sends what is queued, and handles what has arrived. Returns 0 if nothing moved. */
  public int progress(Caller caller) {
    return Math.max(0, tryProgress(caller));
  }

  /**
   * Whether {@link #progress} might find a frame. Asking takes no lock and writes nothing, so a
   * thread can spin on it. That thread must still call {@code progress} every microsecond or so.
   */
  public boolean mayHaveArrivals() {
    return transport.mayHaveArrivals();
  }

  /** Like {@link #progress}, but returns -1 if another thread holds the transport. */
  int tryProgress(Caller caller) {
    if (!lock.tryHold(caller)) {
      lock.noteWanted(caller);
      return -1;
    }
    int frames = 0;
    try {
      polls.setRelease(polls.getPlain() + 1);
      frames += transmitter.transmit(caller.recorder);
      frames += inbox.poll(caller, transport);
      framesMoved.setRelease(framesMoved.getPlain() + frames);
      flowControl.poll(caller);
    } catch (RuntimeException | Error e) {
      transportFailed(caller, e);
    } finally {
      lock.release(caller);
    }
    flush(caller);
    return frames;
  }

  /**
   * Sends what is queued. If another thread holds the progress lock, that one sends it on release.
   */
  public void flush(Caller caller) {
    caller.unflushedBytes = 0;
    transmitListed(caller);
  }

  private void transmitListed(Caller caller) {
    boolean free = true;
    while (free && transmitter.hasNewlyListed()) {
      free = transmit(caller);
    }
  }

  /** Returns false if another thread holds the progress lock. */
  private boolean transmit(Caller caller) {
    if (!lock.tryHold(caller)) {
      return false;
    }
    try {
      transmitter.transmit(caller.recorder);
    } catch (RuntimeException | Error e) {
      transportFailed(caller, e);
    } finally {
      lock.release(caller);
    }
    return true;
  }

  /** Flushes, unless this thread is sending so fast that more is sure to follow. */
  public void flushUnlessBursting(Caller caller) {
    long nowNs = System.nanoTime();
    if (nowNs - caller.lastSendNs > BURST_GAP_NS
        || nowNs - caller.lastFlushNs > LONGEST_BURST_NS
        || caller.unflushedBytes > BURST_BYTES) {
      flush(caller);
      nowNs = System.nanoTime();
      caller.lastFlushNs = nowNs;
    }
    caller.lastSendNs = nowNs;
  }

  /** Drives progress until the condition holds, staying alert for as long as frames move. */
  public void await(Caller caller, BooleanSupplier done) {
    await(caller, done, idlePolicy.ofWaiter(true), true);
  }

  /** Drives progress now and then until the condition holds, leaving the cores to the workers. */
  public void awaitPatiently(Caller caller, BooleanSupplier done) {
    await(caller, done, idlePolicy.ofWaiter(false), false);
  }

  /**
   * Like {@link #awaitPatiently}, for a condition that can come true without unparking this thread.
   */
  public void pollPatiently(Caller caller, BooleanSupplier done) {
    await(caller, done, idlePolicy.ofPoller(false), false);
  }

  private void await(Caller caller, BooleanSupplier done, Backoff backoff, boolean alert) {
    boolean interrupted = false;
    if (idlePolicy.doorbell()) {
      doorbell.standIn();
    }
    int programThreads = caller.isWorker() ? 0 : 1;
    waitingThreads.addAndGet(programThreads);
    try {
      flush(caller);
      long seenWork = inbox.workMessages();
      while (!done.getAsBoolean()) {
        // While work arrives, the program's threads leave the transport to the workers. They would
        // only take a core from them, and pile up tasks faster than those can be run.
        long workBefore = seenWork;
        seenWork = inbox.workMessages();
        if ((!caller.isWorker() && seenWork != workBefore) || progress(caller) == 0) {
          backoff.idle();
        } else if (alert && (caller.isWorker() || inbox.workMessages() == seenWork)) {
          backoff.reset();
        }
        // Cleared until the wait is over, since a thread with the flag set cannot park.
        if (Thread.interrupted()) {
          interrupted = true;
          if (caller.onInterrupt != null) {
            caller.onInterrupt.run();
          }
        }
      }
    } finally {
      waitingThreads.addAndGet(-programThreads);
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  /** Lets a channel's messages of up to this epoch be handled, starting with those parked. */
  public void openEpoch(Caller caller, Channel channel, long epoch) {
    lock.holding(caller, () -> dispatcher.openEpoch(caller, channel, epoch));
    flush(caller);
  }

  /** Hands a finished channel's handler whatever is parked or still comes, of any epoch. */
  public void retire(Caller caller, Channel channel) {
    lock.holding(caller, () -> dispatcher.retire(caller, channel));
    flush(caller);
  }

  /** Whether all that was sent has left this rank, as far as can be told without waiting. */
  public boolean isDrained(Caller caller) {
    if (!lock.tryHold(caller)) {
      return lock.hasEnded();
    }
    try {
      return transmitter.isDrained();
    } catch (RuntimeException | Error e) {
      transportFailed(caller, e);
      return false;
    } finally {
      lock.release(caller);
    }
  }

  /** Closes the transport, in good order or not. Nothing moves afterwards. */
  public void close(Caller caller, boolean orderly) {
    lock.holding(
        caller,
        () -> {
          lock.end();
          inbox.abandonAll();
          if (orderly) {
            transport.close();
          } else {
            transport.abort();
          }
        });
  }

  public void register(MessageKind controlKind, Handler handler) {
    dispatcher.register(controlKind, handler);
  }

  public void listen(Listener newListener) {
    listener = newListener;
  }

  public FlowControl flowControl() {
    return flowControl;
  }

  /** Marks the start and the end of the messages that are counted and traced. */
  public void setCounting(boolean on) {
    counting = on;
    for (int peer = 0; peer < ranks(); peer++) {
      // Taking the outbox's lock waits for any send that still saw the old setting.
      queuedBytes(peer);
    }
  }

  /** How many threads other than workers are in {@link #await} or {@link #awaitPatiently}. */
  public int waitingThreads() {
    return waitingThreads.get();
  }

  public IdlePolicy idlePolicy() {
    return idlePolicy;
  }

  public SegmentPool pool() {
    return pool;
  }

  public Traffic traffic() {
    return traffic;
  }

  public long queuedBytes(int peer) {
    return outboxes.queuedBytes(peer);
  }

  public int rank() {
    return transport.rank();
  }

  public int ranks() {
    return transport.ranks();
  }

  public String transportName() {
    return transport.name();
  }

  Listener listener() {
    return Objects.requireNonNull(listener);
  }

  long framesMoved() {
    return framesMoved.get();
  }

  long polls() {
    return polls.get();
  }

  ProgressLock lock() {
    return lock;
  }

  Doorbell doorbell() {
    return doorbell;
  }

  /**
   * Counts, records and queues a message. Of a large one it queues only the header, and returns the
   * queue for its pieces.
   */
  private @Nullable FrameQueue enqueue(
      Caller caller,
      int peer,
      Outbox outbox,
      @Nullable Credit credit,
      Message message,
      long bytes) {
    outbox.lock();
    try {
      if (credit != null) {
        credit.spend(bytes);
      }
      long sequence = outbox.takeSequence();
      int flags = counting ? count(caller, peer, message, sequence, bytes) : 0;
      if (Outbox.isLarge(bytes)) {
        transmitter.list(outbox);
        return outbox.announce(message, bytes, sequence, flags);
      }
      outbox.addSmall(message, bytes, sequence, flags);
      // A thread's first message since its last flush skips the queue, if it goes through shared
      // memory. Those that follow it gather into a batch.
      if (!outbox.listed
          && (caller.unflushedBytes > 0 || lock.hasEnded() || !outbox.trySendAtOnce(transport))) {
        transmitter.list(outbox);
      }
      return null;
    } finally {
      outbox.unlock();
    }
  }

  private int count(Caller caller, int peer, Message message, long sequence, long bytes) {
    MessageKind kind = message.kind;
    traffic.countSent(peer, kind, bytes);
    return Header.flags(
        true,
        caller.recorder.messageSent(kind, peer, sequence, bytes, message.edge, message.cause));
  }

  /**
   * Each piece leaves as soon as it is full, so that the peer can copy it while we fill the next.
   */
  private void addPieces(Caller caller, Message message, FrameQueue pieces) {
    try {
      message.stream(
          piece -> {
            pieces.add(Header.PIECE, piece);
            transmit(caller);
          });
    } finally {
      pieces.close();
    }
    transmitter.noteRefilled();
    transmitListed(caller);
  }

  /** Waits until a message of work may be queued. Returns false if its channel has closed. */
  private boolean admit(Caller caller, Credit credit, Outbox outbox, MessageKind kind, long bytes) {
    Channel channel = credit.channel;
    if (!outbox.hasRoomFor(bytes)) {
      awaitRoom(caller, () -> channel.isClosed() || outbox.hasRoomFor(bytes));
    }
    if (!credit.allows(kind)) {
      long sinceNs = System.nanoTime();
      flowControl.await(caller, credit, kind);
      caller.recorder.creditWait(credit.peer, sinceNs, true);
    }
    caller.recorder.reserve.await();
    return !channel.isClosed();
  }

  void awaitRoom(Caller caller, BooleanSupplier room) {
    caller.recorder.begin(Activity.FLOW_WAIT);
    try {
      await(caller, room, idlePolicy.ofPoller(true), true);
    } finally {
      caller.recorder.end(Activity.FLOW_WAIT);
    }
  }

  private void transportFailed(Caller caller, Throwable error) {
    // Keep the transport open after an error, so that the failure notice can leave.
    if (++transportErrors == MOST_TRANSPORT_ERRORS) {
      lock.end();
      transport.abort();
    }
    listener().onError(caller, "the transport", error);
  }
}
