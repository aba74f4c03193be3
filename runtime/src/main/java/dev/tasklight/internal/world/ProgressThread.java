package dev.tasklight.internal.world;

import dev.tasklight.comm.internal.failure.Failures;
import dev.tasklight.comm.internal.message.Caller;
import dev.tasklight.comm.internal.message.Messenger;
import dev.tasklight.comm.internal.message.ProgressLoop;
import dev.tasklight.internal.schedule.StartLatch;
import dev.tasklight.internal.schedule.ThreadContext;
import dev.tasklight.internal.schedule.Threads;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * A rank's one thread beside its workers. It keeps messages moving while the workers are busy, and
 * runs short periodic duties such as the watchdog's.
 */
final class ProgressThread {
  private final Messenger messenger;
  private final Failures failures;
  private final Supplier<ThreadContext> attachment;
  private final List<Consumer<Caller>> duties = new CopyOnWriteArrayList<>();
  private final ProgressLoop loop;
  private final Thread thread;
  private final StartLatch started = new StartLatch();

  /** The thread gets its context from {@code attachment}, which it calls itself. */
  ProgressThread(Messenger messenger, Failures failures, Supplier<ThreadContext> attachment) {
    this.messenger = messenger;
    this.failures = failures;
    this.attachment = attachment;
    loop = new ProgressLoop(messenger, this::runDuties);
    thread = new Thread(this::run, "tasklight-" + messenger.rank() + "-progress");
    thread.setDaemon(true);
  }

  /** Adds something quick to be done every few milliseconds, or less often on a crowded host. */
  void add(Consumer<Caller> duty) {
    duties.add(duty);
  }

  /** Does something once, if the thread is still running after the delay. */
  void after(Duration delay, Runnable action) {
    long dueNs = System.nanoTime() + delay.toNanos();
    AtomicBoolean done = new AtomicBoolean();
    add(
        caller -> {
          if (System.nanoTime() - dueNs > 0 && !done.getAndSet(true)) {
            action.run();
          }
        });
  }

  /** Starts the thread, unless there is nothing for it to do, and throws if it cannot start. */
  void start() {
    if (messenger.ranks() > 1 || !duties.isEmpty()) {
      thread.start();
      started.await(1, "the progress thread", messenger.rank());
    }
  }

  void stop() {
    loop.stop();
    LockSupport.unpark(thread);
    Threads.join(List.of(thread), Duration.ofSeconds(1));
  }

  private void runDuties(Caller caller) {
    for (int i = 0; i < duties.size(); i++) {
      duties.get(i).accept(caller);
    }
  }

  private void run() {
    ThreadContext context = started.attempt(attachment);
    if (context == null) {
      return;
    }
    boolean stopped = false;
    while (!stopped) {
      try {
        loop.run(context);
        stopped = true;
      } catch (RuntimeException | Error e) {
        // It goes on, since it is what ends the process if nothing else does.
        failures.raiseError(context, "the progress thread", e);
        LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(10));
      }
    }
  }
}
