package dev.tasklight.comm.internal.message;

import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;

/** Keeps messages moving when every other thread is busy or asleep. It never spins. */
public final class ProgressLoop {
  // The loop sleeps longer once other threads have polled this often between two of its wakings,
  // for this many wakings in a row.
  private static final int BUSY_POLLS = 16;
  private static final int BUSY_WAKINGS = 16;

  private final Messenger messenger;
  private final Consumer<Caller> chores;
  private volatile boolean stopped;

  /** Makes a loop that also runs the chores, which must be quick, each time it wakes. */
  public ProgressLoop(Messenger messenger, Consumer<Caller> chores) {
    this.messenger = messenger;
    this.chores = chores;
  }

  public void run(Caller caller) {
    if (messenger.idlePolicy().doorbell()) {
      answerDoorbell(caller);
    } else {
      poll(caller);
    }
  }

  private void answerDoorbell(Caller caller) {
    Doorbell doorbell = messenger.doorbell();
    Backoff retry = messenger.idlePolicy().ofPoller(false);
    while (!stopped) {
      chores.accept(caller);
      doorbell.arm();
      int frames = messenger.tryProgress(caller);
      if (frames > 0) {
        retry.reset();
      } else if (frames == 0
          && messenger.isDrained(caller)
          && !messenger.flowControl().needsPolling()) {
        retry.reset();
        doorbell.await(messenger.idlePolicy().longestParkNs());
      } else {
        // No bell rings when another thread lets go of progress, when a full peer makes room, or
        // when a probe is due.
        retry.idle();
      }
    }
  }

  private void poll(Caller caller) {
    long seenPolls = -1;
    long seenFrames = -1;
    long lastMovedNs = System.nanoTime();
    long busyWakings = 0;
    while (!stopped) {
      chores.accept(caller);
      long pollsOfOthers = messenger.polls() - seenPolls;
      busyWakings = pollsOfOthers >= BUSY_POLLS ? busyWakings + 1 : 0;
      // During a flood this loop could hold the lock so often that no worker ever got to poll.
      boolean othersDrive = messenger.lock().takeWanted() || pollsOfOthers != 0;
      boolean moved = !othersDrive && messenger.progress(caller) > 0;
      seenPolls = messenger.polls();
      long nowNs = System.nanoTime();
      if (seenFrames != messenger.framesMoved()) {
        seenFrames = messenger.framesMoved();
        lastMovedNs = nowNs;
      }
      if (busyWakings >= BUSY_WAKINGS) {
        // Each waking interrupts a worker, and would find nothing to do.
        LockSupport.parkNanos(messenger.idlePolicy().longestParkNs());
      } else if (!moved) {
        LockSupport.parkNanos(
            messenger.idlePolicy().progressParkNs(nowNs - lastMovedNs, othersDrive));
      }
    }
  }

  public void stop() {
    stopped = true;
  }
}
