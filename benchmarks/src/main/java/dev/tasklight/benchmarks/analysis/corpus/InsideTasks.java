package dev.tasklight.benchmarks.analysis.corpus;

import dev.tasklight.Graph;
import dev.tasklight.World;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Programs whose cause lies in their bodies. With {@code faulty} off, each has the advised fix. */
final class InsideTasks {
  private static final Object MONITOR = new Object();
  private static final ReentrantLock LOCK = new ReentrantLock();

  private InsideTasks() {}

  static void monitor(World world, boolean faulty) {
    Work.bag(
        world,
        300,
        (k, t) -> {
          Work.compute(faulty ? 0 : 3);
          synchronized (MONITOR) {
            Work.compute(faulty ? 3 : 0);
          }
        });
  }

  static void reentrantLock(World world, boolean faulty) {
    Work.bag(
        world,
        2000,
        (k, t) -> {
          Work.compute(faulty ? 0.05 : 0.5);
          LOCK.lock();
          try {
            Work.compute(faulty ? 0.45 : 0);
          } finally {
            LOCK.unlock();
          }
        });
  }

  static void sleep(World world, boolean faulty) {
    Graph graph = world.graph("polls");
    var poll = graph.longTemplate("poll");
    if (faulty) {
      poll.body(
          (k, t) -> {
            Work.compute(2);
            Thread.sleep(5);
          });
    } else {
      poll.asyncBody(
          (k, t) -> {
            Work.compute(2);
            return answerAfter(5);
          });
    }
    Work.invokeAll(world, graph, poll, 80);
  }

  static void future(World world, boolean faulty) {
    Graph graph = world.graph("requests");
    var ask = graph.longTemplate("ask");
    if (faulty) {
      ask.body((k, t) -> Work.keep(Work.compute(2) + answerAfter(10).join()));
    } else {
      ask.asyncBody(
          (k, t) ->
              CompletableFuture.completedFuture(Work.compute(2))
                  .thenCombine(answerAfter(10), Long::sum));
    }
    Work.invokeAll(world, graph, ask, 40);
  }

  /** The requests form a chain, so no other task is ready during a wait. */
  static void chainedRequests(World world, boolean faulty) {
    Graph graph = world.graph("requests");
    var ask = graph.longTemplate("ask");
    var next = ask.edgeTo(ask.awaits("turn", k -> k == 0 ? 0 : 1));
    ask.body(
        (k, t) -> {
          Work.keep(Work.compute(1) + answerAfter(10).join());
          if (k < 25) {
            next.signal(t, k + 1);
          }
        });
    Work.invokeAll(world, graph, ask, 1);
  }

  private static CompletableFuture<Long> answerAfter(int millis) {
    return new CompletableFuture<Long>().completeOnTimeout(1L, millis, TimeUnit.MILLISECONDS);
  }

  /** Its fault is in how it is run: with more workers than cores. */
  static void plain(World world, boolean faulty) {
    Work.bag(world, 300, (k, t) -> Work.compute(5));
  }

  /** A library keeps threads of its own busy, as a threaded BLAS would. */
  static void busyThreads(World world, boolean faulty) {
    for (int i = 0; faulty && i < 3 * Runtime.getRuntime().availableProcessors(); i++) {
      // In short calls, since one long loop would also hold every safepoint up.
      Thread thread = new Thread(() -> IntStream.range(0, 250).forEach(unit -> Work.compute(1)));
      thread.setDaemon(true);
      thread.start();
    }
    Work.bag(world, 100, (k, t) -> Work.compute(2));
  }

  /** The early tasks are slow because they have more work. */
  static void longestFirst(World world, boolean faulty) {
    Work.bag(world, 100, (k, t) -> Work.compute(k < 20 ? 15 : 1));
  }

  /** Objects that live just long enough to be copied by the collector. */
  static void survivors(World world, boolean faulty) {
    Object[] kept = new Object[faulty ? 1 << 20 : 16];
    Work.bag(
        world,
        60,
        (k, t) -> {
          Work.compute(5);
          for (int i = 0; i < 100_000; i++) {
            kept[(int) (k * 100_000 + i) % kept.length] = new long[8];
          }
        });
  }

  static void explicitCollections(World world, boolean faulty) {
    List<long[]> live = Stream.generate(() -> new long[4]).limit(500_000).toList();
    Work.bag(
        world,
        20,
        (k, t) -> {
          Work.keep(live.size() + Work.compute(10));
          if (faulty) {
            System.gc();
          }
        });
  }
}
