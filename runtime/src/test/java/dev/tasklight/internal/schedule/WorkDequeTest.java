package dev.tasklight.internal.schedule;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class WorkDequeTest {
  private static final int JOBS = 1_000_000;

  private static final class Numbered extends Job {
    final int number;

    Numbered(int number) {
      this.number = number;
    }

    @Override
    protected Job run(Worker worker) {
      return null;
    }
  }

  private final WorkDeque deque = new WorkDeque();
  private final AtomicIntegerArray timesTaken = new AtomicIntegerArray(JOBS);

  @Test
  void everyJobIsTakenOnceWhileThievesRaceTheOwner() throws InterruptedException {
    AtomicBoolean done = new AtomicBoolean();
    Runnable stealing =
        () -> {
          while (!done.get() || !deque.isEmpty()) {
            take(deque.steal());
          }
        };
    List<Thread> thieves = List.of(new Thread(stealing), new Thread(stealing));
    thieves.forEach(Thread::start);
    Random random = new Random(1);
    for (int number = 0; number < JOBS; number++) {
      deque.push(new Numbered(number));
      boolean growing = number / 50_000 % 2 == 1;
      for (int pops = growing ? 0 : random.nextInt(3); pops > 0; pops--) {
        take(deque.pop());
      }
    }
    done.set(true);
    for (Thread thief : thieves) {
      thief.join();
    }
    assertThat(IntStream.range(0, JOBS).filter(number -> timesTaken.get(number) != 1)).isEmpty();
  }

  private void take(Job job) {
    if (job != null) {
      timesTaken.incrementAndGet(((Numbered) job).number);
    }
  }
}
