package dev.tasklight.benchmarks.analysis.corpus;

import dev.tasklight.Graph;
import dev.tasklight.World;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.LongUnaryOperator;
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
    Work.invokeAll(world, graph, poll, 150);
  }

  /** Without the fault the requests form a chain, so no other task is ready during a wait. */
  static void future(World world, boolean faulty) {
    Graph graph = world.graph("requests");
    var ask = graph.longTemplate("ask");
    var next = ask.edgeTo(ask.awaits("turn", k -> faulty || k == 0 ? 0 : 1));
    ask.body(
        (k, t) -> {
          Work.compute(1);
          answerAfter(10).join();
          if (!faulty && k < 59) {
            next.signal(t, k + 1);
          }
        });
    Work.invokeAll(world, graph, ask, faulty ? 60 : 1);
  }

  private static CompletableFuture<Long> answerAfter(int millis) {
    return new CompletableFuture<Long>().completeOnTimeout(1L, millis, TimeUnit.MILLISECONDS);
  }

  /** Its fault is in how it is run: with more workers than cores. */
  static void plain(World world) {
    Work.bag(world, 200, (k, t) -> Work.compute(5));
  }

  /** Each task starts threads of its own, as a threaded BLAS would. */
  static void nestedThreads(World world, boolean faulty) {
    int helpers = faulty ? 2 * Runtime.getRuntime().availableProcessors() : 0;
    Work.bag(
        world,
        8,
        (k, t) -> {
          List<Thread> threads =
              Stream.generate(() -> new Thread(() -> Work.compute(50))).limit(helpers).toList();
          threads.forEach(Thread::start);
          Work.compute(faulty ? 50 : 100);
          for (Thread thread : threads) {
            thread.join();
          }
        });
  }

  /** Objects that live just long enough to be copied by the collector. */
  static void survivors(World world, boolean faulty) {
    Object[] kept = new Object[faulty ? 1 << 20 : 16];
    Work.bag(
        world,
        60,
        (k, t) -> {
          Work.compute(faulty ? 1 : 10);
          for (int i = 0; i < 100_000; i++) {
            kept[(int) (k * 100_000 + i) % kept.length] = new long[8];
          }
        });
  }

  static void explicitCollections(World world, boolean faulty) {
    List<long[]> live = Stream.generate(() -> new long[4]).limit(500_000).toList();
    Work.bag(
        world,
        40,
        (k, t) -> {
          Work.keep(live.size() + Work.compute(10));
          if (faulty) {
            System.gc();
          }
        });
  }

  /** Library code that nothing has called yet, unless the fix runs it first. */
  static void cold(World world, boolean faulty, LongUnaryOperator kernel) {
    for (long k = 0; k < 200 && !faulty; k++) {
      Work.keep(kernel.applyAsLong(k));
    }
    Work.bag(world, 100, (k, t) -> Work.keep(kernel.applyAsLong(k)));
  }

  static long formatNumbers(long key) {
    return IntStream.range(0, 1500)
        .mapToLong(i -> String.format(Locale.ROOT, "%08x %,d", key, i).length())
        .sum();
  }

  static long sortWords(long key) {
    return new Random(key).ints(3000).mapToObj(Integer::toHexString).sorted().distinct().count();
  }
}
