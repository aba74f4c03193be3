package dev.tasklight.internal.tracing;

import dev.tasklight.comm.internal.failure.Failures;
import dev.tasklight.comm.internal.message.Caller;
import dev.tasklight.comm.internal.message.Handler;
import dev.tasklight.comm.internal.message.Message;
import dev.tasklight.comm.internal.message.Messenger;
import dev.tasklight.comm.internal.message.RankTree;
import dev.tasklight.comm.internal.message.Traffic;
import dev.tasklight.comm.internal.wire.WireReader;
import dev.tasklight.internal.run.ThreadContexts;
import dev.tasklight.internal.schedule.Scheduler;
import dev.tasklight.internal.schedule.ThreadContext;
import dev.tasklight.profile.internal.control.CounterType;
import dev.tasklight.profile.internal.control.Courier;
import dev.tasklight.profile.internal.lifecycle.Session;
import dev.tasklight.trace.MessageKind;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.IntToLongFunction;
import java.util.function.LongSupplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Carries the profilers' questions and answers as control messages: source, destination, length and
 * bytes. Those that gather the trace are relayed along the tree of ranks, so that rank 0 needs no
 * connection to every rank. The others go straight, since they must get past a rank that hangs.
 */
public final class ProfilerLink implements Handler {
  /** A quicker rank may ask before this one has its recorder. */
  private final List<Consumer<Session>> early = new ArrayList<>();

  private final Messenger messenger;
  private @Nullable Session session;

  private ProfilerLink(Messenger messenger) {
    this.messenger = messenger;
  }

  static ProfilerLink listenOn(Messenger messenger) {
    ProfilerLink link = new ProfilerLink(messenger);
    messenger.register(MessageKind.COUNTERS, link);
    messenger.register(MessageKind.STEERING, link);
    messenger.register(MessageKind.TRACE_GATHER, link);
    return link;
  }

  @Override
  public synchronized void onMessage(
      Caller caller, MessageKind kind, int peer, long source, WireReader payload) {
    int from = (int) payload.readVarint();
    int to = (int) payload.readVarint();
    byte[] bytes = new byte[payload.readCount(1)];
    payload.readBytes(bytes, 0, bytes.length);
    if (to != messenger.rank()) {
      post(messenger, caller, kind, from, to, bytes);
    } else if (session == null) {
      early.add(ready -> ready.receive(from, bytes));
    } else {
      session.receive(from, bytes);
    }
  }

  /** Begins to answer the other ranks' profilers, and lets this one ask. */
  public void connect(
      Session ready,
      Failures failures,
      ThreadContexts contexts,
      Scheduler scheduler,
      LongSupplier waiting) {
    Map<CounterType, IntToLongFunction> counts = new LinkedHashMap<>();
    counts.put(CounterType.READY, unused -> scheduler.backlog());
    counts.put(CounterType.WAITING, unused -> waiting.getAsLong());
    counts.put(CounterType.STOLEN, scheduler::steals);
    counts.put(CounterType.BYTES_QUEUED, messenger::queuedBytes);
    counts.put(CounterType.MESSAGES_SENT, ofWork(Traffic.Count.SENT));
    counts.put(CounterType.MESSAGES_RECEIVED, ofWork(Traffic.Count.RECEIVED));
    counts.put(CounterType.BYTES_SENT, ofWork(Traffic.Count.SENT_BYTES));
    counts.put(CounterType.BYTES_RECEIVED, ofWork(Traffic.Count.RECEIVED_BYTES));
    ready.connect(new MessageCourier(messenger, failures, contexts), counts);
    synchronized (this) {
      session = ready;
      early.forEach(delivery -> delivery.accept(ready));
      early.clear();
    }
  }

  private static void post(
      Messenger messenger, Caller caller, MessageKind kind, int from, int to, byte[] bytes) {
    Message message = caller.control(kind);
    message.head().writeVarint(from);
    message.head().writeVarint(to);
    message.head().writeVarint(bytes.length);
    message.head().writeBytes(bytes, 0, bytes.length);
    boolean relayed = kind == MessageKind.TRACE_GATHER;
    int next = relayed ? RankTree.nextHop(messenger.rank(), to, messenger.ranks()) : to;
    messenger.sendMsg(caller, next, message);
  }

  /** A count of the messages that carry work, by peer. */
  private IntToLongFunction ofWork(Traffic.Count count) {
    return peer ->
        Stream.of(MessageKind.values())
            .filter(MessageKind::isWork)
            .mapToLong(kind -> messenger.traffic().get(peer, kind, count))
            .sum();
  }

  private record MessageCourier(Messenger messenger, Failures failures, ThreadContexts contexts)
      implements Courier {
    @Override
    public void send(int rank, MessageKind kind, byte[] bytes) {
      ThreadContext context = contexts.any();
      post(messenger, context, kind, messenger.rank(), rank, bytes);
      messenger.flush(context);
    }

    @Override
    public boolean isBroken() {
      return failures.isRankLost();
    }
  }
}
