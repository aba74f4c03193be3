package dev.tasklight.profile.internal.record;

import dev.tasklight.profile.internal.storage.Drainer;
import dev.tasklight.trace.ThreadRole;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The threads of one rank, and the counter totals that its dead ones left. */
public final class AttachedThreads {
  /** The name of the streams that threads take over from each other. */
  static final String LATER_THREADS = "later threads";

  private record Attached(ThreadRecorder recorder, boolean reusable) {}

  private final WorkerLoad.IdleClock idleClock = new WorkerLoad.IdleClock();
  private final Map<Integer, WorkerLoad> loads = new HashMap<>();
  private final Map<Thread, Attached> live = new LinkedHashMap<>();
  private final Map<CounterName, Long> totalsOfDeadThreads = new HashMap<>();

  /** Recorders whose threads have died, and whose streams the next threads continue. */
  private final ArrayDeque<ThreadRecorder> reusable = new ArrayDeque<>();

  /**
   * How many more of the program's threads get a stream of their own. A trace can number only about
   * a million streams, and a program may well start more virtual threads than that.
   */
  private int ownStreamsLeft = 100_000;

  private int attachedSinceSweep;

  /** Returns the calling thread's recorder, which is made at its first call. */
  ThreadRecorder attach(Recorder rank, ThreadRole role, String name) {
    return rank.drainer.turnstile.pass(() -> findOrAdd(rank, role, name));
  }

  private synchronized ThreadRecorder findOrAdd(Recorder rank, ThreadRole role, String name) {
    Attached attached = live.get(Thread.currentThread());
    if (attached == null) {
      // A sweep visits every thread, so the more there are, the rarer it must be.
      if (++attachedSinceSweep >= live.size() / 8) {
        removeDeadThreads();
      }
      attached = newAttachment(rank, role, name);
      live.put(Thread.currentThread(), attached);
    }
    return attached.recorder();
  }

  public WorkerLoad.IdleClock idleClock() {
    return idleClock;
  }

  /** Lets a test reach the reuse of streams with few threads. */
  synchronized void limitOwnStreams(int threads) {
    ownStreamsLeft = threads;
  }

  private Attached newAttachment(Recorder rank, ThreadRole role, String name) {
    if (role == ThreadRole.USER) {
      if (ownStreamsLeft == 0) {
        return new Attached(
            reusable.isEmpty() ? newRecorder(rank, role, LATER_THREADS, null) : reusable.pop(),
            true);
      }
      ownStreamsLeft--;
    }
    return new Attached(newRecorder(rank, role, name, Thread.currentThread()), false);
  }

  private ThreadRecorder newRecorder(
      Recorder rank, ThreadRole role, String name, @Nullable Thread owner) {
    Drainer.Opened opened = null;
    if (rank.wantsEvents()) {
      opened = rank.drainer.open(role, name, owner, System.nanoTime());
      if (opened == null) {
        rank.warnOnce(
            "about a million threads and lanes record at once; further ones are left out");
      }
    }
    if (rank.sampler != null && opened != null && owner != null) {
      rank.sampler.follow(owner, opened.stream());
    }
    return new ThreadRecorder(rank, role, opened, newLoad(role, name));
  }

  /** A worker is known by the number that ends its name. */
  private WorkerLoad newLoad(ThreadRole role, String name) {
    String digits = name.substring(name.lastIndexOf(' ') + 1);
    return role == ThreadRole.WORKER && digits.matches("[0-9]{1,9}")
        ? load(Integer.parseInt(digits))
        : new WorkerLoad(idleClock);
  }

  public synchronized WorkerLoad load(int worker) {
    return loads.computeIfAbsent(worker, unused -> new WorkerLoad(idleClock));
  }

  public synchronized long total(CounterName counter) {
    long total = totalsOfDeadThreads.getOrDefault(counter, 0L);
    for (Attached thread : live.values()) {
      total += thread.recorder().counterTotals.total(counter);
    }
    for (ThreadRecorder thread : reusable) {
      total += thread.counterTotals.total(counter);
    }
    return total;
  }

  private void removeDeadThreads() {
    attachedSinceSweep = 0;
    for (var threads = live.entrySet().iterator(); threads.hasNext(); ) {
      Map.Entry<Thread, Attached> thread = threads.next();
      if (!thread.getKey().isAlive()) {
        retire(thread.getValue());
        threads.remove();
      }
    }
  }

  private void retire(Attached dead) {
    if (dead.reusable()) {
      dead.recorder().resetForReuse();
      reusable.push(dead.recorder());
    } else {
      for (CounterName counter : CounterName.all()) {
        totalsOfDeadThreads.merge(counter, dead.recorder().counterTotals.total(counter), Long::sum);
      }
    }
  }
}
