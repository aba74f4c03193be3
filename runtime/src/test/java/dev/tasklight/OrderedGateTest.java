package dev.tasklight;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class OrderedGateTest {
  @Test
  void stepsThatOneTaskSendsRunInOrderAndNeverOverlap() {
    List<Long> keys = new ArrayList<>(LongStream.range(0, 200).boxed().toList());
    Collections.shuffle(keys, new Random(1));
    List<Long> beginsAndEnds = new CopyOnWriteArrayList<>();
    Jobs.run(
        1,
        3,
        world -> {
          Graph g = world.graph("g");
          Gate order = g.orderedGate("order");
          var source = g.longTemplate("source");
          var work = g.longTemplate("work").constrain(order, k -> k / 4 * 10).limit(3);
          var toWork = source.edgeTo(work.awaits("go"));
          source.body((k, t) -> keys.forEach(key -> toWork.signal(t, key)));
          work.asyncBody(
              (k, t) -> {
                beginsAndEnds.add(k / 4);
                return new CompletableFuture<Long>()
                    .completeOnTimeout(k / 4, k % 2, MILLISECONDS)
                    .thenAccept(beginsAndEnds::add);
              });
          Jobs.fromOneTask(world, g, source);
        });
    assertThat(beginsAndEnds).hasSize(400).isSorted();
  }

  @Test
  void aLowerStepThatATaskSendsRunsBeforeTheHigherOnesThatWait() {
    List<Long> order = new CopyOnWriteArrayList<>();
    Jobs.run(
        1,
        2,
        world -> {
          Graph g = world.graph("g");
          var work = g.longTemplate("work").constrain(g.orderedGate("order"), k -> k);
          var go = work.awaits("go");
          var next = work.edgeTo(go);
          work.body(
              (k, t) -> {
                order.add(k);
                if (k == 5) {
                  next.signal(t, 9);
                  next.signal(t, 7);
                } else if (k == 7) {
                  next.signal(t, 2);
                }
              });
          Jobs.seedAndFence(world, g, run -> run.signal(go, 5));
        });
    assertThat(order).containsExactly(5L, 7L, 2L, 9L);
  }

  @Test
  void templatesThatNameSeveralGatesInDifferentOrdersAllRun() {
    AtomicInteger ran = new AtomicInteger();
    Jobs.run(
        3,
        2,
        world -> {
          Graph g = world.graph("g");
          Gate a = g.orderedGate("a");
          Gate b = g.orderedGate("b");
          Gate plain = g.gate("plain");
          var one = g.longTemplate("one").constrain(a, k -> k % 7).constrain(b, k -> -k % 5);
          var two = g.longTemplate("two").constrain(b, k -> k).constrain(a, k -> k % 3);
          assertThatThrownBy(() -> two.constrain(a, k -> k)).hasMessageContaining("already has");
          two.constrain(plain, k -> 0);
          one.body((k, t) -> ran.incrementAndGet());
          two.body((k, t) -> ran.incrementAndGet());
          try (Run run = g.start()) {
            for (int k = world.rank(); k < 600; k += world.ranks()) {
              run.invoke(two, k);
              run.invoke(one, k);
            }
            run.quiesce();
            assertThat(Jobs.sum(world, run.tasksRun())).isEqualTo(600);
            plain.release(0);
            run.fence();
          }
        });
    assertThat(ran).hasValue(1200);
  }

  @Test
  void aTaskThatEndsElsewhereDoesNotOpenTheGateForHalfOfABatch() {
    List<Long> order = new CopyOnWriteArrayList<>();
    CountDownLatch halfDelivered = new CountDownLatch(1);
    CountDownLatch bystanderEnded = new CountDownLatch(1);
    Jobs.run(
        1,
        2,
        world -> {
          Graph g = world.graph("g");
          var work = g.longTemplate("work").priority(k -> 1);
          work.constrain(
              g.orderedGate("order"),
              k -> {
                if (k == 2) {
                  halfDelivered.countDown();
                  Jobs.await(bystanderEnded);
                }
                return k;
              });
          work.body((k, t) -> order.add(k));
          var source = g.longTemplate("source");
          var toWork = source.edgeTo(work.awaits("go"));
          source.body((k, t) -> LongStream.of(3, 2, 1, 4).forEach(key -> toWork.signal(t, key)));
          var witness = g.longTemplate("witness");
          witness.body((k, t) -> bystanderEnded.countDown());
          var bystander = g.longTemplate("bystander");
          var toWitness = bystander.edgeTo(witness.awaits("go"));
          bystander.body(
              (k, t) -> {
                Jobs.await(halfDelivered);
                toWitness.signal(t, 0);
              });
          try (Run run = g.start()) {
            run.invoke(bystander, 0);
            run.invoke(source, 0);
            run.fence();
          }
        });
    assertThat(order).containsExactly(1L, 2L, 3L, 4L);
  }
}
