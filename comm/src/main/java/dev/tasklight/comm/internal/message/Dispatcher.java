package dev.tasklight.comm.internal.message;

import dev.tasklight.comm.internal.wire.WireReader;
import dev.tasklight.trace.MessageKind;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Gives each arrived message to its handler, and parks work for a graph or an epoch that has not
 * begun on this rank. Only the holder of the progress lock calls it, except to register a handler.
 */
final class Dispatcher {
  /** About what a parked message occupies beyond its payload. */
  private static final int PARKED_OVERHEAD_BYTES = 96;

  /**
   * The latest closed channels are kept, so that their late messages are handled and not parked.
   */
  private static final int CLOSED_CHANNELS_KEPT = 64;

  private record Parked(MessageKind kind, int peer, long source, long epoch, WireReader payload) {}

  private final Map<MessageKind, Handler> controlHandlers = new ConcurrentHashMap<>();
  private final Map<Integer, Channel> channels = new HashMap<>();
  private final Map<Integer, List<Parked>> parked = new HashMap<>();
  private final ArrayDeque<Channel> closed = new ArrayDeque<>();
  private long parkedBytes;

  /** The channel of the last message, which spares most messages a look-up. */
  private @Nullable Channel recent;

  void register(MessageKind kind, Handler handler) {
    controlHandlers.put(kind, handler);
  }

  long parkedBytes() {
    return parkedBytes;
  }

  void dispatch(Caller caller, Header header, int peer, long source, WireReader payload) {
    if (!header.kind.isWork()) {
      Objects.requireNonNull(controlHandlers.get(header.kind), "no handler for this kind")
          .onMessage(caller, header.kind, peer, source, payload);
      return;
    }
    if (recent == null || recent.id != header.channel) {
      recent = channels.get(header.channel);
    }
    Channel channel = recent;
    if (channel != null && header.epoch <= channel.epoch) {
      handle(caller, channel, header.kind, peer, source, payload);
    } else {
      park(header.channel, new Parked(header.kind, peer, source, header.epoch, payload.keep()));
    }
  }

  void openEpoch(Caller caller, Channel channel, long epoch) {
    channels.put(channel.id, channel);
    recent = channel;
    channel.epoch = epoch;
    List<Parked> waiting = parked.remove(channel.id);
    for (Parked message : waiting == null ? List.<Parked>of() : waiting) {
      parkedBytes -= weight(message);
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
    closed.add(channel);
    if (closed.size() > CLOSED_CHANNELS_KEPT) {
      channels.remove(closed.remove().id);
    }
  }

  private static void handle(
      Caller caller, Channel channel, MessageKind kind, int peer, long source, WireReader payload) {
    channel.handler.onMessage(caller, kind, peer, source, payload);
    // Count it only now: until the handler has queued its tasks, this message must keep a fence
    // open.
    channel.received.setRelease(channel.received.getPlain() + 1);
  }

  private void park(int channel, Parked message) {
    parked.computeIfAbsent(channel, id -> new ArrayList<>()).add(message);
    parkedBytes += weight(message);
  }

  private static long weight(Parked message) {
    return message.payload().remaining() + PARKED_OVERHEAD_BYTES;
  }
}
