package dev.tasklight.internal.world;

import dev.tasklight.TaskFailedException;
import dev.tasklight.TasklightException;
import dev.tasklight.World;
import dev.tasklight.comm.internal.failure.Throwables;
import dev.tasklight.comm.internal.launch.Transports;
import dev.tasklight.comm.internal.message.IdlePolicy;
import dev.tasklight.comm.internal.transport.Transport;
import dev.tasklight.internal.schedule.Threads;
import dev.tasklight.profile.internal.lifecycle.Sessions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Several ranks in this JVM, each with a thread for its {@code main}. */
public final class InProcessJob {
  private static final Duration POLL = Duration.ofMillis(100);

  /** Stands for the thread that runs the job, among those that threw. */
  private static final int CALLER = -1;

  private final Options options;
  private final World.Main main;
  private final List<Thread> threads = new ArrayList<>();
  private final Set<Rank> joined = ConcurrentHashMap.newKeySet();

  /** What each rank threw, first to last. */
  private final Map<Integer, Throwable> thrown = Collections.synchronizedMap(new LinkedHashMap<>());

  private InProcessJob(Options options, World.Main main) {
    this.options = options;
    this.main = main;
  }

  public static void run(int ranks, String[] args, World.Main main) {
    if (ranks < 1) {
      throw new IllegalArgumentException("a job needs at least one rank, not " + ranks);
    }
    run(Transports.inProcess(ranks), Options.read(args), main);
  }

  /** Runs one rank on each of the transports. */
  public static void run(List<Transport> transports, Options options, World.Main main) {
    InProcessJob job = new InProcessJob(options, main);
    int cores = Runtime.getRuntime().availableProcessors();
    int workers = options.threads().orElse(Math.max(1, cores / transports.size()));
    IdlePolicy idlePolicy = IdlePolicy.of(workers * transports.size() / cores);
    RankSettings settings =
        new RankSettings(workers, idlePolicy, "", false, Sessions.takeEarlyChoice());
    for (Transport transport : transports) {
      Runnable rank = () -> job.runRank(transport, settings);
      job.threads.add(new Thread(rank, "tasklight-" + transport.rank() + "-main"));
    }
    for (Thread thread : job.threads) {
      thread.setDaemon(true);
      thread.start();
    }
    job.await();
    job.rethrow();
  }

  private void runRank(Transport transport, RankSettings settings) {
    try (Rank rank = Rank.open(transport, options, settings)) {
      joined.add(rank);
      Throwable earlyInterrupt = thrown.get(CALLER);
      if (earlyInterrupt != null) {
        rank.failJob(earlyInterrupt);
      }
      try {
        main.run(rank);
      } catch (Throwable e) {
        thrown.putIfAbsent(transport.rank(), e);
        rank.failJob(e);
      }
    } catch (RuntimeException | Error e) {
      Throwable earlier = thrown.putIfAbsent(transport.rank(), e);
      if (earlier != null) {
        earlier.addSuppressed(e);
      }
    }
  }

  /** Waits for all ranks. As a launcher would, it stops those that outlast one that has failed. */
  private void await() {
    while (ranksAlive() > 0) {
      Threads.join(threads, POLL);
      if (Thread.currentThread().isInterrupted()) {
        InterruptedException interrupt =
            new InterruptedException("World.inProcess was interrupted");
        thrown.putIfAbsent(CALLER, interrupt);
        joined.forEach(rank -> rank.failJob(interrupt));
        break;
      } else if (!thrown.isEmpty() && ranksAlive() < threads.size()) {
        break;
      }
    }
    Threads.join(threads, Shutdown.REPORTING_TIME);
    threads.forEach(Thread::interrupt);
    Threads.join(threads, Shutdown.BODY_PATIENCE.plus(Shutdown.GRACE));
  }

  /** It allocates nothing, since a task may have filled the heap for a moment. */
  private int ranksAlive() {
    int alive = 0;
    for (int i = 0; i < threads.size(); i++) {
      alive += threads.get(i).isAlive() ? 1 : 0;
    }
    return alive;
  }

  /**
   * Whether this is a run's failure, or an exception that caused one by leaving a run's {@code try}
   * block before the fence. Closing the run has then added the failure as suppressed.
   */
  private static boolean reportsFailedRun(Throwable thrown) {
    return thrown instanceof TaskFailedException
        || Arrays.stream(thrown.getSuppressed()).anyMatch(TaskFailedException.class::isInstance);
  }

  private void rethrow() {
    Map<Integer, Throwable> all;
    synchronized (thrown) {
      all = new LinkedHashMap<>(thrown);
    }
    if (all.isEmpty()) {
      return;
    }
    Throwable first = all.values().iterator().next();
    // The rank where a task failed has the original exception, and the others only its text.
    Throwable original =
        first instanceof TaskFailedException remote ? all.get(remote.rank()) : null;
    if (original != null && reportsFailedRun(original)) {
      first = original;
    }
    // A set, since ranks share the heap and so may have thrown the very same exception.
    Set<Throwable> kept = Collections.newSetFromMap(new IdentityHashMap<>());
    kept.add(first);
    Throwable result =
        first instanceof RuntimeException || first instanceof Error
            ? first
            : new TasklightException("the program failed: " + Throwables.describe(first), first);
    all.values().stream().filter(kept::add).forEach(result::addSuppressed);
    if (result instanceof Error error) {
      throw error;
    }
    throw (RuntimeException) result;
  }
}
