package dev.tasklight.profile.internal;

import dev.tasklight.trace.ThreadRole;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Supplier;

/** The threads of one rank, and the counter totals that its dead ones left. */
final class AttachedThreads {
  final WorkerLoad.IdleClock idleClock = new WorkerLoad.IdleClock();
  private final Map<Integer, WorkerLoad> loads = new HashMap<>();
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

  /** A worker is known by the number that ends its name. */
  synchronized WorkerLoad newLoad(ThreadRole role, String name) {
    String digits = name.substring(name.lastIndexOf(' ') + 1);
    return role == ThreadRole.WORKER && digits.matches("[0-9]{1,9}")
        ? load(Integer.parseInt(digits))
        : new WorkerLoad(idleClock);
  }

  synchronized WorkerLoad load(int worker) {
    return loads.computeIfAbsent(worker, unused -> new WorkerLoad(idleClock));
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
