package dev.tasklight.comm.internal.collective;

import dev.tasklight.comm.internal.message.Caller;
import dev.tasklight.comm.internal.message.Handler;
import dev.tasklight.comm.internal.message.Message;
import dev.tasklight.comm.internal.message.Messenger;
import dev.tasklight.comm.internal.transport.Transport;
import dev.tasklight.comm.internal.wire.WireReader;
import dev.tasklight.trace.MessageKind;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The first failure of each run and of the job, on every rank.
 *
 * <p>A rank passes a failure to its neighbours in the tree before its own threads can see it. So
 * whatever it sends them because of the failure arrives after the news, and is not blamed instead.
 * After a loss it is about to leave, so it also tells every other rank that would see it go.
 */
public final class Failures implements Handler, Messenger.Listener {
  private final Messenger messenger;
  private final Transport transport;
  private final List<Integer> neighbours;
  private final BitSet knowOfLoss = new BitSet();
  private final Function<Failure, RuntimeException> exceptionOf;
  private final Map<Integer, Failure> firstByChannel = new ConcurrentHashMap<>();
  private final List<Consumer<Failure>> observers = new ArrayList<>();
  private volatile boolean rankLost;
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
    // In a collective the child speaks first, so its parent would not miss one that never does.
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
    if (find(channel) == null) {
      spread(caller, Failure.of(channel, messenger.rank(), message, cause), messenger.rank());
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

  /** Like {@link #find}, but waits out a failure that is still being passed on or observed. */
  public synchronized boolean hasFailed(int channel) {
    return find(channel) != null;
  }

  /** Throws if the channel's run, or the job, has failed. */
  public void check(int channel) {
    Failure failure = find(channel);
    if (failure != null) {
      throw exceptionOf.apply(failure);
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
    boolean loss = in.readBoolean();
    Failure failure = Failure.read(in);
    if (loss) {
      lose(caller, failure, peer);
    } else {
      spread(caller, failure, peer);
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

  public void relieveHeapAfter(@Nullable Throwable error) {
    if (error instanceof OutOfMemoryError) {
      heapRelief.accept(error);
    }
  }

  private String describe(String doing, Throwable error) {
    relieveHeapAfter(error);
    return doing + " failed on rank " + messenger.rank() + ": " + error;
  }

  private synchronized void spread(Caller caller, Failure failure, int from) {
    if (!firstByChannel.containsKey(failure.channel())) {
      for (int neighbour : neighbours) {
        if (neighbour != from) {
          tell(caller, neighbour, failure, false);
        }
      }
      accept(failure);
    }
  }

  /** A repeat, such as this rank's own leaving, tells the peers that have linked up since. */
  private synchronized void lose(Caller caller, Failure failure, int from) {
    Failure first = firstByChannel.getOrDefault(Failure.JOB, failure);
    knowOfLoss.set(from);
    for (int peer = 0; peer < messenger.ranks(); peer++) {
      if (!knowOfLoss.get(peer) && (neighbours.contains(peer) || transport.isLinkedTo(peer))) {
        // The failed runs come first, since on their way through the tree they could be overtaken.
        for (Failure earlier : firstByChannel.values()) {
          if (earlier.channel() != Failure.JOB && !neighbours.contains(peer)) {
            tell(caller, peer, earlier, false);
          }
        }
        tell(caller, peer, first, true);
        knowOfLoss.set(peer);
      }
    }
    accept(first);
    rankLost = true;
  }

  private void accept(Failure failure) {
    if (firstByChannel.putIfAbsent(failure.channel(), failure) == null) {
      observers.forEach(observer -> observer.accept(failure));
    }
  }

  private void tell(Caller caller, int peer, Failure failure, boolean loss) {
    Message notice = caller.control(MessageKind.FAILURE);
    notice.head().writeBoolean(loss);
    failure.write(notice.head());
    messenger.sendMsg(caller, peer, notice);
  }
}
