package dev.tasklight.profile.internal;

import java.util.HashMap;
import java.util.Map;
import java.util.function.Supplier;

/** The threads of one rank, and the counter totals that its dead ones left. */
final class AttachedThreads {
  private final Map<Thread, ThreadRecorder> live = new HashMap<>();
  private final Map<CounterName, Long> ofTheDead = new HashMap<>();

  synchronized ThreadRecorder attach(Supplier<ThreadRecorder> create) {
    ThreadRecorder attached = live.get(Thread.currentThread());
    if (attached == null) {
      forgetTheDead();
      attached = create.get();
      live.put(Thread.currentThread(), attached);
    }
    return attached;
  }

  synchronized long total(CounterName counter) {
    long total = ofTheDead.getOrDefault(counter, 0L);
    for (ThreadRecorder thread : live.values()) {
      total += thread.tallies.total(counter);
    }
    return total;
  }

  private void forgetTheDead() {
    for (var threads = live.entrySet().iterator(); threads.hasNext(); ) {
      Map.Entry<Thread, ThreadRecorder> thread = threads.next();
      if (!thread.getKey().isAlive()) {
        for (CounterName counter : CounterName.all()) {
          ofTheDead.merge(counter, thread.getValue().tallies.total(counter), Long::sum);
        }
        threads.remove();
      }
    }
  }
}
