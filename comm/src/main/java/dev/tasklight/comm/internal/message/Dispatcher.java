package dev.tasklight.comm.internal.message;

import dev.tasklight.comm.internal.wire.WireReader;
import dev.tasklight.trace.MessageKind;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * Gives each arrived message to its handler, and parks work for a graph or an epoch that has not
 * begun on this rank. Only the holder of the progress lock calls it, except to register a handler
 * and to ask for {@link #heldBytes}.
 */
final class Dispatcher {
  /**
   * The latest closed channels are kept, so that their late messages are handled and not parked.
   */
  private static final int CLOSED_CHANNELS_KEPT = 64;

  private record Parked(MessageKind kind, int peer, long source, long epoch, WireReader payload) {}

  private final Map<MessageKind, Handler> controlHandlers = new ConcurrentHashMap<>();
  private final Map<Integer, Channel> channels = new HashMap<>();
  private final Map<Integer, List<Parked>> parked = new HashMap<>();
  private final ArrayDeque<Channel> closed = new ArrayDeque<>();
  private final List<Channel> open = new CopyOnWriteArrayList<>();
  private final AtomicLong parkedBytes = new AtomicLong();

  /** The credits whose peers are owed enough to be worth a repayment. */
  final List<Credit> due = new ArrayList<>();

  /** The channel of the last message, which spares most messages a look-up. */
  private @Nullable Channel recent;

  private int highestForgotten = -1;

  void register(MessageKind kind, Handler handler) {
    controlHandlers.put(kind, handler);
  }

  /** The bytes of the work that has reached this rank and not run, parked or in a backlog. */
  long heldBytes() {
    long bytes = parkedBytes.get();
    for (Channel channel : open) {
      bytes += channel.backlog().bytes();
    }
    return bytes;
  }

  /** Any thread may call this. */
  Optional<Channel> findOpen(int id) {
    return open.stream().filter(channel -> channel.id == id).findFirst();
  }

  /** Whether a channel that is not known might have closed long ago, and not be yet to open. */
  boolean mayHaveForgotten(int id) {
    return id <= highestForgotten;
  }

  boolean hasParked(int channel) {
    return parked.containsKey(channel);
  }

  @Nullable Channel channel(int id) {
    if (recent == null || recent.id != id) {
      recent = channels.get(id);
    }
    return recent;
  }

  void dispatch(Caller caller, Header header, int peer, long source, WireReader payload) {
    if (!header.kind.isWork()) {
      Objects.requireNonNull(controlHandlers.get(header.kind), "no handler for this kind")
          .onMessage(caller, header.kind, peer, source, payload);
      return;
    }
    Channel channel = channel(header.channel);
    if (channel != null && header.epoch <= channel.epoch) {
      handle(caller, channel, header.kind, peer, source, payload);
    } else {
      park(header.channel, new Parked(header.kind, peer, source, header.epoch, payload.keep()));
    }
  }

  void openEpoch(Caller caller, Channel channel, long epoch) {
    if (channels.put(channel.id, channel) == null) {
      open.add(channel);
    }
    recent = channel;
    channel.epoch = epoch;
    List<Parked> waiting = parked.remove(channel.id);
    for (Parked message : waiting == null ? List.<Parked>of() : waiting) {
      parkedBytes.addAndGet(-weight(message));
      if (message.epoch() <= epoch) {
        handle(
            caller, channel, message.kind(), message.peer(), message.source(), message.payload());
        message.payload().release();
      } else {
        park(channel.id, message);
      }
    }
  }

  void retire(Caller caller, Channel channel) {
    openEpoch(caller, channel, Long.MAX_VALUE);
    open.remove(channel);
    closed.add(channel);
    if (closed.size() > CLOSED_CHANNELS_KEPT) {
      int forgotten = closed.remove().id;
      channels.remove(forgotten);
      highestForgotten = Math.max(highestForgotten, forgotten);
    }
  }

  private void handle(
      Caller caller, Channel channel, MessageKind kind, int peer, long source, WireReader payload) {
    Credit credit = channel.credit(peer);
    if (credit.owe(payload.remaining())) {
      due.add(credit);
    }
    channel.handler.onMessage(caller, kind, peer, source, payload);
    // Only now: until the handler has queued its job, this message must keep a fence open.
    channel.received.setRelease(channel.received.getPlain() + 1);
  }

  private void park(int channel, Parked message) {
    parked.computeIfAbsent(channel, id -> new ArrayList<>()).add(message);
    parkedBytes.addAndGet(weight(message));
  }

  private static long weight(Parked message) {
    return message.payload().remaining() + Credit.MESSAGE_OVERHEAD_BYTES;
  }
}
