package dev.tasklight.comm.internal.failure;

import dev.tasklight.comm.internal.message.Caller;
import dev.tasklight.comm.internal.message.Handler;
import dev.tasklight.comm.internal.message.Message;
import dev.tasklight.comm.internal.message.Messenger;
import dev.tasklight.comm.internal.message.RankTree;
import dev.tasklight.comm.internal.transport.Transport;
import dev.tasklight.comm.internal.wire.WireReader;
import dev.tasklight.trace.MessageKind;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/**
 * Knows the first failure of each run and of the job, and spreads it to every rank.
 *
 * <p>A rank passes a failure to its neighbours in the tree before its own threads can see it. So
 * whatever it sends because of the failure arrives after the news, and is not mistaken for the
 * cause. When a rank is lost, the others are about to leave too, so each also tells every peer that
 * would otherwise see it vanish and blame it.
 */
public final class Failures implements Handler, Messenger.Listener {
  /** What a message of kind {@link MessageKind#FAILURE} says. */
  private enum Notice {
    /** A run or the job has failed. */
    FAILED,
    /** The job has failed, and some rank cannot close it in good order. */
    LOST,
    /** A rank has seen a failure and is closing its World. */
    LEFT
  }

  /** The JDK wraps an OutOfMemoryError in this, if it meets one while it links a lambda. */
  private static final Class<?> LINKING_ERROR = InternalError.class;

  private final Messenger messenger;
  private final Transport transport;
  private final List<Integer> neighbours;
  private final BitSet knowOfLoss = new BitSet();
  private final Function<Failure, RuntimeException> exceptionOf;
  private final Map<Integer, Failure> firstByChannel = new ConcurrentHashMap<>();

  /** A closed run is remembered by one bit in each set, since its messages may still arrive. */
  private final BitSet failedRuns = new BitSet();

  private final BitSet closedRuns = new BitSet();
  private final Set<Integer> channelsLeft = ConcurrentHashMap.newKeySet();
  private volatile String latestMessage = "";
  private final List<Consumer<Failure>> observers = new ArrayList<>();
  private volatile boolean rankLost;
  private volatile String fullHeapNote = "";
  private volatile Consumer<Throwable> heapRelief = error -> {};

  private Failures(
      Messenger messenger, Transport transport, Function<Failure, RuntimeException> exceptionOf) {
    this.messenger = messenger;
    this.transport = transport;
    this.exceptionOf = exceptionOf;
    neighbours = RankTree.of(messenger.rank(), messenger.ranks()).neighbours();
  }

  /** Must be called before any thread uses the messenger, whose transport this is. */
  public static Failures attachTo(
      Messenger messenger, Transport transport, Function<Failure, RuntimeException> exceptionOf) {
    Failures failures = new Failures(messenger, transport, exceptionOf);
    // A child sends first in a collective. Without this, its parent would have no connection on
    // which to notice that it died before sending.
    RankTree.of(messenger.rank(), messenger.ranks()).children().forEach(transport::watch);
    messenger.register(MessageKind.FAILURE, failures);
    messenger.listen(failures);
    return failures;
  }

  /**
   * Adds an observer of first failures, those already known included. It is called like a handler,
   * and so must not wait.
   */
  public synchronized void observe(Consumer<Failure> observer) {
    observers.add(observer);
    firstByChannel.values().forEach(observer);
  }

  public void raise(Caller caller, int channel, String message, @Nullable Throwable cause) {
    if (!hasFailed(channel)) {
      String note = isOutOfMemory(cause) ? fullHeapNote : "";
      String text = note.isEmpty() ? message : String.join("; ", message, note);
      spread(caller, Failure.of(channel, messenger.rank(), text, cause), messenger.rank());
      messenger.flush(caller);
    }
  }

  /** Returns what ended the channel's run, or else the job; null if all is well. */
  public @Nullable Failure find(int channel) {
    if (firstByChannel.isEmpty()) {
      return null;
    }
    Failure own = firstByChannel.get(channel);
    return own != null ? own : firstByChannel.get(Failure.JOB);
  }

  /**
   * Whether the run or the job has failed, even if the run has since been forgotten. If a failure
   * is being passed on or observed just now, this waits for that to finish.
   */
  public synchronized boolean hasFailed(int channel) {
    return isKnown(channel) || isKnown(Failure.JOB);
  }

  /** Drops the failure of a run that this rank has closed. Later news of it is only passed on. */
  public synchronized void forget(int channel) {
    closedRuns.set(channel);
    firstByChannel.remove(channel);
  }

  /** The message of the last failure that this rank heard of, or empty. */
  public String latestMessage() {
    return latestMessage;
  }

  /** Tells all ranks that this one has seen the channel's failure, and is leaving the job. */
  public void announceLeaving(Caller caller, int channel) {
    spreadLeaving(caller, channel, messenger.rank());
    messenger.flush(caller);
  }

  /** Returns a failure that has made some rank leave the job, if its channel passes the test. */
  public @Nullable Failure findCauseOfLeaving(IntPredicate test) {
    if (rankLost && test.test(Failure.JOB)) {
      return find(Failure.JOB);
    }
    return channelsLeft.isEmpty()
        ? null
        : channelsLeft.stream()
            .filter(test::test)
            .map(firstByChannel::get)
            .filter(Objects::nonNull)
            .findFirst()
            .orElse(null);
  }

  /** Throws if the channel's run, or the job, has failed. */
  public void check(int channel) {
    Failure failure = find(channel);
    if (failure != null) {
      throw exceptionOf.apply(failure);
    } else if (!latestMessage.isEmpty() && hasFailed(channel) && find(channel) == null) {
      throw new IllegalStateException("the run has failed, and has been closed");
    }
  }

  /** Whether some rank is known to be out of reach, so that no collective can end. */
  public boolean isRankLost() {
    return rankLost;
  }

  /** Fails the job in a way that leaves no hope of closing it in good order. */
  public void raiseLoss(Caller caller, String message, @Nullable Throwable cause) {
    lose(caller, Failure.of(Failure.JOB, messenger.rank(), message, cause), messenger.rank());
    messenger.flush(caller);
  }

  @Override
  public void onMessage(Caller caller, MessageKind kind, int peer, long source, WireReader in) {
    switch (Notice.valueOf(in.readString())) {
      case FAILED -> spread(caller, Failure.read(in), peer);
      case LOST -> lose(caller, Failure.read(in), peer);
      case LEFT -> spreadLeaving(caller, in.readInt(), peer);
    }
  }

  @Override
  public void onPeerLost(Caller caller, int peer, String reason) {
    raiseLoss(caller, "rank " + peer + " is gone: " + reason, null);
  }

  @Override
  public void onError(Caller caller, String doing, Throwable error) {
    raiseLoss(caller, describe(doing, error), error);
  }

  /** Fails the job because of an error in the runtime's own work. */
  public void raiseError(Caller caller, String doing, Throwable error) {
    raise(caller, Failure.JOB, describe(doing, error), error);
  }

  /** Names what frees memory, so that running out of it can still be reported. */
  public void relieveHeapWith(Consumer<Throwable> relief) {
    heapRelief = relief;
  }

  /** Sets what is added to the message of a failure whose cause is a full heap. */
  public void explainFullHeap(String note) {
    fullHeapNote = note;
  }

  public void relieveHeapAfter(@Nullable Throwable error) {
    if (error != null && isOutOfMemory(error)) {
      heapRelief.accept(error);
    }
  }

  /** It stays in this class, since a full heap has no room to load another. */
  public static boolean isOutOfMemory(@Nullable Throwable error) {
    Throwable inner = error != null && LINKING_ERROR.isInstance(error) ? error.getCause() : error;
    return inner instanceof OutOfMemoryError;
  }

  private String describe(String doing, Throwable error) {
    relieveHeapAfter(error);
    return doing + " failed on rank " + messenger.rank() + ": " + Throwables.describe(error);
  }

  private synchronized void spread(Caller caller, Failure failure, int from) {
    if (!isKnown(failure.channel())) {
      for (int neighbour : neighbours) {
        if (neighbour != from) {
          tell(caller, neighbour, failure, Notice.FAILED);
        }
      }
      accept(failure);
    }
  }

  /**
   * Spreads the loss of a rank. Called again, it tells only the peers that have connected since.
   */
  private synchronized void lose(Caller caller, Failure failure, int from) {
    Failure first = firstByChannel.getOrDefault(Failure.JOB, failure);
    knowOfLoss.set(from);
    for (int peer = 0; peer < messenger.ranks(); peer++) {
      if (!knowOfLoss.get(peer) && (neighbours.contains(peer) || transport.isLinkedTo(peer))) {
        // The failed runs come first, since on their way through the tree they could be overtaken.
        for (Failure earlier : firstByChannel.values()) {
          if (earlier.channel() != Failure.JOB && !neighbours.contains(peer)) {
            tell(caller, peer, earlier, Notice.FAILED);
          }
        }
        tell(caller, peer, first, Notice.LOST);
        knowOfLoss.set(peer);
      }
    }
    accept(first);
    rankLost = true;
  }

  private void accept(Failure failure) {
    int channel = failure.channel();
    if (isKnown(channel)) {
      return;
    }
    if (channel != Failure.JOB) {
      failedRuns.set(channel);
    }
    if (channel == Failure.JOB || !closedRuns.get(channel)) {
      firstByChannel.put(channel, failure);
    }
    latestMessage = failure.message();
    observers.forEach(observer -> observer.accept(failure));
  }

  private boolean isKnown(int channel) {
    return channel == Failure.JOB ? firstByChannel.containsKey(channel) : failedRuns.get(channel);
  }

  private void spreadLeaving(Caller caller, int channel, int from) {
    if (channelsLeft.add(channel)) {
      for (int neighbour : neighbours) {
        if (neighbour != from) {
          Message notice = start(caller, Notice.LEFT);
          notice.head().writeInt(channel);
          messenger.sendMsg(caller, neighbour, notice);
        }
      }
    }
  }

  private static Message start(Caller caller, Notice kind) {
    Message notice = caller.control(MessageKind.FAILURE);
    notice.head().writeString(kind.name());
    return notice;
  }

  private void tell(Caller caller, int peer, Failure failure, Notice kind) {
    Message notice = start(caller, kind);
    failure.write(notice.head());
    messenger.sendMsg(caller, peer, notice);
  }
}
