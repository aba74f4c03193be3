package dev.tasklight.profile.internal.measure;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** One template may wait for a lock in one phase, and sleep or compute in another. */
class WaitsTest {
  private static final long LOOK_NS = 10_000_000;
  private static final int LOOKS = 300;
  private static final long PHASE_NS = LOOKS * LOOK_NS;

  private final Waits waits = new Waits();
  private final Semaphore lock = new Semaphore(0);
  private final CountDownLatch end = new CountDownLatch(1);
  private final Thread locked = parked(lock::acquireUninterruptibly);
  private final Thread sleeping = parked(this::sleep);
  private final Thread computing = Thread.currentThread();

  @AfterEach
  void endTheThreads() {
    lock.release();
    end.countDown();
  }

  @Test
  void laterPhasesAreNotChargedToAnEarlierLock() {
    assertThat(lockNsOfPhase(locked)).isEqualTo(PHASE_NS);
    assertThat(lockNsOfPhase(computing)).isZero();
    assertThat(lockNsOfPhase(sleeping)).isLessThan(LOOK_NS);
    assertThat(waits.takeLock()).isEqualTo(Semaphore.class.getName());
  }

  @Test
  void earlierPhasesDoNotHideALaterLock() {
    assertThat(lockNsOfPhase(computing)).isZero();
    assertThat(lockNsOfPhase(sleeping)).isZero();
    assertThat(lockNsOfPhase(locked)).isCloseTo(PHASE_NS, withinPercentage(1));
  }

  private long lockNsOfPhase(Thread worker) {
    long asleepNs = worker.equals(computing) ? 0 : LOOK_NS;
    long lockNs = 0;
    for (int i = 0; i < LOOKS; i++) {
      waits.lookAt(worker);
      Waits.ForLock part = waits.add(LOOK_NS, asleepNs, LOOK_NS - asleepNs);
      lockNs += part.asleepNs() + part.awakeNs();
    }
    return lockNs;
  }

  private void sleep() {
    try {
      end.await();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private static Thread parked(Runnable wait) {
    Thread thread = new Thread(wait);
    thread.start();
    while (thread.getState() != Thread.State.WAITING) {
      Thread.onSpinWait();
    }
    return thread;
  }
}
