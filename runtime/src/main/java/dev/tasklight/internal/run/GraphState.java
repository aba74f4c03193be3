package dev.tasklight.internal.run;

import dev.tasklight.comm.internal.failure.Failures;
import dev.tasklight.comm.internal.message.Caller;
import dev.tasklight.comm.internal.message.Channel;
import dev.tasklight.comm.internal.message.Handler;
import dev.tasklight.comm.internal.message.Messenger;
import dev.tasklight.internal.match.Admission;
import dev.tasklight.internal.match.Matcher;
import dev.tasklight.internal.model.GraphSpec;
import dev.tasklight.internal.route.Inbound;
import dev.tasklight.internal.route.Outbound;
import dev.tasklight.internal.route.Puller;
import dev.tasklight.internal.route.Router;
import dev.tasklight.internal.route.Throttle;
import dev.tasklight.internal.task.RunStatus;
import dev.tasklight.internal.task.Topology;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * The parts of one run of a graph on this rank. This class only makes them and hands each the
 * others that it needs. None of them refers back to it.
 */
final class GraphState {
  final Topology topology;
  final RunStatus status;
  final Admission admission;
  final Matcher matcher;
  final Seeder seeder;
  final AsyncRunner asyncRunner;
  final FullHeap.Guard heapGuard;
  private final Messenger messenger;

  /** The messenger keeps a closed run's channel for a while, so this is emptied at the close. */
  final AtomicReference<@Nullable Handler> inbound = new AtomicReference<>();

  GraphState(
      GraphSpec spec,
      int channelId,
      long windowBytes,
      Services services,
      ThreadContexts contexts,
      FullHeap fullHeap) {
    messenger = services.messenger();
    int rank = messenger.rank();
    int workers = services.scheduler().workers();
    String closed = "rank " + rank + " closed its run of graph '" + spec.name + "'";
    Channel channel =
        new Channel(
            channelId, handlerOf(inbound, services.failures(), channelId, closed), windowBytes);
    status = new RunStatus(spec.name, rank, channel, services.scheduler(), services.failures());
    topology = new Topology(spec, services.recorder(), rank, messenger.ranks(), services.checked());

    Outbound outbound = new Outbound(topology, channel, messenger);
    Puller puller = new Puller(rank, outbound);
    admission = new Admission(topology, status.work);
    matcher = new Matcher(topology, status.work, admission, puller, workers);
    Router router = new Router(rank, status.work, matcher, outbound);
    Throttle throttle = new Throttle(topology, status, messenger.flowControl());
    TaskRunner runner = new TaskRunner(topology, status, admission, router, throttle, messenger);
    asyncRunner = new AsyncRunner(runner, status, contexts);
    topology.runWith(runner, asyncRunner);
    seeder = new Seeder(topology, status, matcher, outbound, messenger);
    inbound.set(new Inbound(topology, status, matcher, outbound, puller, throttle));
    heapGuard = fullHeap.guard(status, matcher);
  }

  /** Ends the run, and frees what it holds. Work that still arrives fails it on the other ranks. */
  void close(Caller caller) {
    status.end();
    inbound.set(null);
    messenger.retire(caller, status.channel);
    matcher.dropWaiting();
    asyncRunner.dropOpenTasks();
    heapGuard.close();
  }

  /** Passes each message to {@link Inbound} for as long as the run is open. */
  private static Handler handlerOf(
      AtomicReference<@Nullable Handler> inbound, Failures failures, int channel, String closed) {
    return (caller, kind, peer, source, in) -> {
      Handler open = inbound.get();
      if (open != null) {
        open.onMessage(caller, kind, peer, source, in);
      } else {
        String message = closed + " before the fence that covers work from rank " + peer;
        failures.raise(caller, channel, message, null);
      }
    };
  }
}
