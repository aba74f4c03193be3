package dev.tasklight.internal.tracing;

import dev.tasklight.comm.internal.message.Messenger;
import dev.tasklight.comm.internal.message.Traffic;
import dev.tasklight.internal.schedule.Scheduler;
import dev.tasklight.profile.internal.lifecycle.RuntimeCounts;
import dev.tasklight.trace.MessageKind;
import java.util.function.LongSupplier;
import java.util.stream.Stream;

/** Offers the counts that the scheduler and the messenger keep anyway. */
public record RuntimeCounters(Scheduler scheduler, Messenger messenger, LongSupplier waiting)
    implements RuntimeCounts {
  @Override
  public long readyTasks() {
    return scheduler.backlog();
  }

  @Override
  public long waitingTasks() {
    return waiting.getAsLong();
  }

  @Override
  public long stolenTasks(int worker) {
    return scheduler.steals(worker);
  }

  @Override
  public long bytesQueued(int peer) {
    return messenger.queuedBytes(peer);
  }

  @Override
  public long messagesSent(int peer) {
    return ofWork(peer, Traffic.Count.SENT);
  }

  @Override
  public long messagesReceived(int peer) {
    return ofWork(peer, Traffic.Count.RECEIVED);
  }

  @Override
  public long bytesSent(int peer) {
    return ofWork(peer, Traffic.Count.SENT_BYTES);
  }

  @Override
  public long bytesReceived(int peer) {
    return ofWork(peer, Traffic.Count.RECEIVED_BYTES);
  }

  private long ofWork(int peer, Traffic.Count count) {
    return Stream.of(MessageKind.values())
        .filter(MessageKind::isWork)
        .mapToLong(kind -> messenger.traffic().get(peer, kind, count))
        .sum();
  }
}
