package dev.tasklight.internal.tracing;

import dev.tasklight.comm.internal.message.Messenger;
import dev.tasklight.comm.internal.message.Traffic;
import dev.tasklight.internal.schedule.Scheduler;
import dev.tasklight.profile.internal.services.counters.CounterRegistry;
import dev.tasklight.profile.internal.control.CounterType;
import dev.tasklight.trace.MessageKind;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import java.util.stream.Stream;

/** Offers the counts that the scheduler and the messenger keep anyway. */
public record RuntimeCounters(Scheduler scheduler, Messenger messenger, LongSupplier waitingTasks)
    implements Consumer<CounterRegistry> {
  @Override
  public void accept(CounterRegistry registry) {

    registry.offer(CounterType.READY, scheduler::backlog);
    registry.offer(CounterType.WAITING, waitingTasks);
    registry.offerEach(CounterType.STOLEN, "", scheduler.workers(), scheduler::steals);
    registry.offerEach(CounterType.BYTES_QUEUED, "", messenger.ranks(), messenger::queuedBytes);
    offerTraffic(registry, CounterType.MESSAGES_SENT, Traffic.Count.SENT);
    offerTraffic(registry, CounterType.MESSAGES_RECEIVED, Traffic.Count.RECEIVED);
    offerTraffic(registry, CounterType.BYTES_SENT, Traffic.Count.SENT_BYTES);
    offerTraffic(registry, CounterType.BYTES_RECEIVED, Traffic.Count.RECEIVED_BYTES);
  }

  private void offerTraffic(CounterRegistry registry, CounterType type, Traffic.Count count) {
    Traffic traffic = messenger.traffic();
    List<MessageKind> work = Stream.of(MessageKind.values()).filter(MessageKind::isWork).toList();
    registry.offerEach(
        type,
        "",
        messenger.ranks(),
        peer -> work.stream().mapToLong(kind -> traffic.get(peer, kind, count)).sum());
  }
}
