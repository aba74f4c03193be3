package dev.tasklight;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A ready task reaches a worker. The workers of a lone rank sleep until they are woken. */
@Timeout(30)
class WakingTest {
  @ParameterizedTest
  @ValueSource(ints = {2, 16})
  void oneTasksSendsWakeEverySleepingWorker(int workers) {
    List<Thread> threads = new CopyOnWriteArrayList<>();
    List<CountDownLatch> rounds = List.of(new CountDownLatch(workers), new CountDownLatch(workers));
    Jobs.run(
        1,
        workers,
        world -> {
          Graph g = world.graph("g");
          var source = g.longTemplate("source");
          var meet = g.longTemplate("meet");
          var edge = source.edgeTo(meet.awaits("go"));
          source.body((k, t) -> LongStream.range(0, workers).forEach(i -> edge.signal(t, k)));
          meet.body(
              (k, t) -> {
                threads.add(Thread.currentThread());
                rounds.get((int) k).countDown();
                Jobs.await(rounds.get((int) k));
              });
          try (Run run = g.start()) {
            for (long round = 0; round < rounds.size(); round++) {
              while (!threads.stream().allMatch(t -> t.getState() == Thread.State.WAITING)) {
                Thread.sleep(1);
              }
              run.invoke(source, round);
              run.fence();
            }
          }
        });
    assertThat(threads).hasSize(2 * workers);
  }

  @ParameterizedTest
  @ValueSource(ints = {2, 12})
  void anUrgentTaskOfABusyWorkerGoesBeforeTheOthersOwnTasks(int workers) {
    int lowTasks = 500;
    AtomicInteger started = new AtomicInteger();
    AtomicInteger startedWhenReady = new AtomicInteger();
    AtomicInteger startedWhenRun = new AtomicInteger();
    CountDownLatch busy = new CountDownLatch(workers - 1);
    CountDownLatch ready = new CountDownLatch(1);
    CountDownLatch ran = new CountDownLatch(1);
    Jobs.run(
        1,
        workers,
        world -> {
          Graph g = world.graph("g");
          var source = g.longTemplate("source");
          var low = g.longTemplate("low");
          var urgent = g.longTemplate("urgent").priority(k -> 1000);
          var toLow = source.edgeTo(low.awaits("go"));
          var toUrgent = source.edgeTo(urgent.awaits("go"));
          source.body(
              (k, t) -> {
                if (k == 0) {
                  LongStream.range(0, lowTasks).forEach(i -> toLow.signal(t, i));
                  return;
                }
                Jobs.await(busy);
                toUrgent.signal(t, 0);
                t.flush();
                startedWhenReady.set(started.get());
                ready.countDown();
                Jobs.await(ran);
              });
          low.body(
              (k, t) -> {
                started.incrementAndGet();
                busy.countDown();
                Jobs.await(ready);
                LockSupport.parkNanos(ran.getCount() * 1_000_000);
              });
          urgent.body(
              (k, t) -> {
                startedWhenRun.set(started.get());
                ran.countDown();
              });
          Jobs.seedAndFence(
              world,
              g,
              run -> {
                run.invoke(source, 1);
                run.invoke(source, 0);
              });
        });
    // Others may start tasks between a worker's taking the urgent one and that body's first line.
    assertThat(startedWhenRun.get() - startedWhenReady.get()).isLessThan(lowTasks / 2);
  }
}
