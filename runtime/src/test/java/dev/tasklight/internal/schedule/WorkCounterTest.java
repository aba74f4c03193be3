package dev.tasklight.internal.schedule;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tasklight.comm.internal.launch.Transports;
import dev.tasklight.internal.world.BareRank;
import dev.tasklight.profile.internal.record.Recorder;
import dev.tasklight.trace.ThreadRole;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;

class WorkCounterTest {
  /** So many counts make a reading long, so that the work moves on during almost every one. */
  private static final int WORKERS = 4096;

  @Test
  void workThatIsHandedOnDuringAReadingIsNeverMissed() throws InterruptedException {
    Scheduler scheduler = BareRank.on(Transports.inProcess(1).get(0)).scheduler();
    ThreadContext worker =
        new ThreadContext(scheduler, Recorder.off().attach(ThreadRole.WORKER, "worker"), 0);
    WorkCounter work = new WorkCounter(WORKERS);
    AtomicBoolean stop = new AtomicBoolean();
    work.open(worker);
    Thread chain =
        new Thread(
            () -> {
              while (!stop.get()) {
                work.open(worker);
                work.close(worker);
              }
            });
    chain.start();
    long least = Long.MAX_VALUE;
    for (long endNs = System.nanoTime() + 300_000_000; System.nanoTime() - endNs < 0; ) {
      least = Math.min(least, work.pending());
    }
    stop.set(true);
    chain.join();
    assertThat(least).isPositive();
  }
}
