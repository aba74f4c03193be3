package dev.tasklight.internal.world;

import dev.tasklight.comm.internal.message.Caller;
import dev.tasklight.comm.internal.message.ProgressLoop;
import dev.tasklight.internal.schedule.Agent;
import dev.tasklight.internal.schedule.SetUp;
import dev.tasklight.internal.schedule.Threads;
import dev.tasklight.internal.task.Services;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** A rank's one thread beside its workers, which keeps messages moving and does small chores. */
final class Background {
  private final Services services;
  private final Supplier<Agent> attachment;
  private final List<Consumer<Caller>> chores = new CopyOnWriteArrayList<>();
  private final ProgressLoop loop;
  private final Thread thread;
  private final SetUp setUp = new SetUp();

  /** The thread gets its agent from {@code attachment}, which it calls itself. */
  Background(Services services, Supplier<Agent> attachment) {
    this.services = services;
    this.attachment = attachment;
    loop = new ProgressLoop(services.messenger(), this::doChores);
    thread = new Thread(this::run, "tasklight-" + services.rank() + "-progress");
    thread.setDaemon(true);
  }

  /** Adds something quick to be done every few milliseconds, or less often on a crowded host. */
  void add(Consumer<Caller> chore) {
    chores.add(chore);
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
    if (services.ranks() > 1 || !chores.isEmpty()) {
      thread.start();
      setUp.await(1, "the progress thread", services.rank());
    }
  }

  void stop() {
    loop.stop();
    LockSupport.unpark(thread);
    Threads.join(List.of(thread), Duration.ofSeconds(1));
  }

  private void doChores(Caller caller) {
    for (int i = 0; i < chores.size(); i++) {
      chores.get(i).accept(caller);
    }
  }

  private void run() {
    Agent agent = setUp.attempt(attachment);
    if (agent == null) {
      return;
    }
    boolean stopped = false;
    while (!stopped) {
      try {
        loop.run(agent);
        stopped = true;
      } catch (RuntimeException | Error e) {
        // It goes on, since it is what ends the process if nothing else does.
        services.failures().raiseError(agent, "the progress thread", e);
        LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(10));
      }
    }
  }
}
