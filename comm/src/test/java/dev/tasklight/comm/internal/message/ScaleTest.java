package dev.tasklight.comm.internal.message;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import dev.tasklight.comm.internal.transport.Transport;
import dev.tasklight.comm.internal.transport.local.LocalTransport;
import dev.tasklight.profile.internal.record.Source;
import dev.tasklight.trace.MessageKind;
import java.lang.management.ManagementFactory;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

/** What a rank pays for peers, graphs and time that it does not use. */
class ScaleTest {
  private static final Handler IGNORE = (caller, kind, peer, source, in) -> {};

  private final Caller caller = MessengerTest.newCaller();

  @Test
  void aPeerThatIsNeverSentToCostsAFewWords() {
    Transport ofTwo = LocalTransport.connect(2).get(0);
    Transport ofMany = LocalTransport.connect(1024).get(0);
    new Messenger(ofTwo, IdlePolicy.of(1)).flush(caller); // Loading the classes allocates too.

    long bytes = bytesOf(() -> new Messenger(ofMany, IdlePolicy.of(1)).flush(caller));

    assertThat(bytes / 1024).isLessThan(48);
  }

  @Test
  void aChannelCostsTheSameHoweverManyCameBeforeIt() {
    Dispatcher dispatcher = new Dispatcher();
    dispatcher.retire(caller, new Channel(0, IGNORE));

    assertThat(bytesOf(() -> dispatcher.retire(caller, new Channel(1_000_000, IGNORE))))
        .isLessThan(10_000);
  }

  /** Each lost ring would cost seconds, so the messages arrive in time only if few are lost. */
  @Test
  void sleepingProgressThreadsWakeToSendAndToReceive() throws InterruptedException {
    List<Messenger> ranks =
        LocalTransport.connect(2).stream()
            .map(end -> new Messenger(end, IdlePolicy.of(512)))
            .toList();
    Semaphore arrivals = new Semaphore(0);
    Channel outgoing = new Channel(0, IGNORE);
    ranks.get(0).openEpoch(caller, outgoing, 0);
    ranks.get(1).openEpoch(caller, new Channel(0, (c, k, p, s, in) -> arrivals.release()), 0);
    List<ProgressLoop> loops = ranks.stream().map(rank -> new ProgressLoop(rank, c -> {})).toList();
    loops.forEach(loop -> new Thread(() -> loop.run(MessengerTest.newCaller())).start());
    long deadlineNs = System.nanoTime() + TimeUnit.MINUTES.toNanos(1);
    try {
      for (int i = 0; i < 500; i++) {
        ranks
            .get(0)
            .sendMsg(
                caller, 1, caller.work(MessageKind.VALUE, outgoing, Message.NO_EDGE, Source.NONE));

        assertThat(arrivals.tryAcquire(deadlineNs - System.nanoTime(), TimeUnit.NANOSECONDS))
            .isTrue();
      }
    } finally {
      loops.forEach(ProgressLoop::stop);
    }
  }

  private static long bytesOf(Runnable action) {
    ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    long before = threads.getCurrentThreadAllocatedBytes();
    action.run();
    return threads.getCurrentThreadAllocatedBytes() - before;
  }
}
