package dev.tasklight.internal.tracing;

import dev.tasklight.comm.internal.failure.Failures;
import dev.tasklight.comm.internal.message.Caller;
import dev.tasklight.comm.internal.message.Handler;
import dev.tasklight.comm.internal.message.Message;
import dev.tasklight.comm.internal.message.Messenger;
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

/** Carries the profilers' questions and answers as control messages. */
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
    byte[] bytes = new byte[payload.readCount(1)];
    payload.readBytes(bytes, 0, bytes.length);
    if (session == null) {
      early.add(ready -> ready.receive(peer, bytes));
    } else {
      session.receive(peer, bytes);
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
      Message message = context.control(kind);
      message.head().writeVarint(bytes.length);
      message.head().writeBytes(bytes, 0, bytes.length);
      messenger.sendMsg(context, rank, message);
      messenger.flush(context);
    }

    @Override
    public boolean isBroken() {
      return failures.isRankLost();
    }
  }
}
