package dev.tasklight.internal.counters;

import dev.tasklight.comm.internal.message.Caller;
import dev.tasklight.comm.internal.message.Handler;
import dev.tasklight.comm.internal.message.Message;
import dev.tasklight.comm.internal.message.Messenger;
import dev.tasklight.comm.internal.wire.WireReader;
import dev.tasklight.internal.run.Agents;
import dev.tasklight.internal.run.Runs;
import dev.tasklight.internal.schedule.Agent;
import dev.tasklight.internal.task.Services;
import dev.tasklight.profile.internal.services.RankServices;
import dev.tasklight.profile.internal.lifecycle.Courier;
import dev.tasklight.profile.internal.services.peers.Peers;
import dev.tasklight.trace.MessageKind;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Carries the profilers' questions and answers as control messages. */
public final class ProfilerLink implements Handler {
  /** A quicker rank may ask before this one has its recorder. */
  private final List<Consumer<Peers>> early = new ArrayList<>();

  private @Nullable Peers peers;

  public static ProfilerLink listenOn(Messenger messenger) {
    ProfilerLink link = new ProfilerLink();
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
    if (peers == null) {
      early.add(ready -> ready.receive(peer, bytes));
    } else {
      peers.receive(peer, bytes);
    }
  }

  /** Begins to answer the other ranks' profilers, and lets this one ask. */
  public void connect(Services services, Agents agents, Runs runs) {
    RankServices profiler = services.recorder().services();
    profiler.registry().addProvider(new RuntimeCounters(services, runs));
    profiler.peers().connect(new MessageCourier(services, agents));
    deliverTo(profiler.peers());
  }

  private synchronized void deliverTo(Peers ready) {
    peers = ready;
    early.forEach(delivery -> delivery.accept(ready));
    early.clear();
  }

  private record MessageCourier(Services services, Agents agents) implements Courier {
    @Override
    public void send(int rank, MessageKind kind, byte[] bytes) {
      Agent agent = agents.any();
      Message message = agent.control(kind);
      message.head().writeVarint(bytes.length);
      message.head().writeBytes(bytes, 0, bytes.length);
      services.messenger().sendMsg(agent, rank, message);
      services.messenger().flush(agent);
    }

    @Override
    public boolean isBroken() {
      return services.failures().isRankLost();
    }
  }
}
