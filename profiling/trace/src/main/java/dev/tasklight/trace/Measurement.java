package dev.tasklight.trace;

import java.util.List;

/**
 * What a rank measured inside its tasks and between them. Events say when something happened, and
 * measurements say what the time and the memory were spent on.
 *
 * <p>Most are sums or levels of a whole rank, which it writes to a thread of the role {@link
 * ThreadRole#SYSTEM} every 10 to 100 ms, at the end of a fence, and when it closes. A sum covers
 * what has ended since the last sum of the same subject, so add them up. Ask {@link Trace#measured}
 * before taking the absence of measurements for zero.
 *
 * <pre>{@code
 * public void measurement(TracedThread thread, long timeNs, Measurement measurement) {
 *   if (measurement instanceof Measurement.TaskTime time) {
 *     lockNs[time.template().index()] += time.lockNs();
 *   }
 * }
 * }</pre>
 */
public interface Measurement {
  /** What a trace may or may not have measured. */
  enum Kind {
    TASK_TIME,
    /**
     * {@link CoreWait}, and whether {@link TaskTime} tells that from being blocked. It needs Linux.
     */
    CORE_WAIT,
    STEPS,
    BACKLOG,
    PROCESS,
    COLLECTIVES,
    DROPPED_SENDS,
    LIMIT_WAITS,
    CREDIT_WAITS,
    REGION_COUNTERS,
    /** Only under {@code sample}. */
    STACKS
  }

  /**
   * A sum over the bodies of one template. Its five times add up to the time of those tasks.
   *
   * @param starvedNs able to run, but waiting for a core
   * @param lockNs waiting for a monitor or a lock of {@code java.util.concurrent}
   * @param blockedNs asleep, or waiting for anything else, such as I/O or a future
   * @param gcNs stopped by the garbage collector
   * @param lock the class of the lock that was waited for most, or empty
   */
  record TaskTime(
      TracedTemplate template,
      long tasks,
      long cpuNs,
      long starvedNs,
      long lockNs,
      long blockedNs,
      long gcNs,
      long allocatedBytes,
      String lock)
      implements Measurement {
    public long wallNs() {
      return cpuNs + starvedNs + lockNs + blockedNs + gcNs;
    }
  }

  /**
   * A sum of the time that the rank's workers could run, but had no core, outside their tasks.
   *
   * @param betweenNs on their way from one task to the next
   * @param idleNs in the gaps between tasks in which they were idle for a while
   */
  record CoreWait(long betweenNs, long idleNs) implements Measurement {}

  /**
   * A sum over steps of one kind, or else a single step of 100 us or more, which is in no sum.
   *
   * @param template whose function or input it was, which is the receiver of the send
   * @param input a position in {@link TracedTemplate#inputs}, or -1 for a function of the key
   * @param totalNs an estimate while steps are quick, since then only some are timed
   * @param single whether it is one step, which has just ended on the thread that is given
   */
  record Steps(
      Step step,
      TracedTemplate template,
      int input,
      long count,
      long totalNs,
      long bytes,
      boolean single)
      implements Measurement {}

  /** A sum of the sends of a template that went nowhere, since their output feeds no input. */
  record DroppedSends(TracedTemplate template, String output, long count) implements Measurement {}

  /**
   * The tasks of one template that a rank holds now. It is written while there are any, and once
   * when there are none left.
   *
   * @param ready the tasks that are queued, or that only a limit holds
   * @param waiting the tasks that lack an input or stand at a gate
   * @param bytes an estimate of the values that they hold
   * @param input the input that holds most of those bytes, or -1
   */
  record Backlog(TracedTemplate template, long ready, long waiting, long bytes, int input)
      implements Measurement {}

  /**
   * What the rank's JVM uses now. Ranks that share a JVM each give its figures.
   *
   * @param liveBytes the heap in use after the latest collection, or 0 before the first
   * @param residentBytes 0 if the system does not tell
   * @param cpuNs the CPU time of all threads since the JVM started
   * @param compileNs the time of the JIT's finished compilations since the JVM started
   */
  record ProcessUse(long heapBytes, long liveBytes, long residentBytes, long cpuNs, long compileNs)
      implements Measurement {}

  /**
   * The CPU time of some threads of the JVM that are not workers, in a period that ends now. One
   * rank of each JVM writes it, for the few names that used most. It needs Linux, and misses what a
   * thread did after its last whole period.
   *
   * @param name what Linux calls them: at most 15 characters, here with {@code *} for each number
   */
  record OtherThreads(String name, long cpuNs, long periodNs) implements Measurement {}

  /**
   * The thread leaves a call that all ranks make together. The name and the ordinal identify the
   * call across ranks, so the rank that came late is the one that entered last. A fence is a span
   * instead: see {@link TraceVisitor#fenceBegin}.
   *
   * @param call such as {@code barrier}, {@code gather to rank 0}, or {@code start} of a graph
   * @param bytes what this rank sent in it
   */
  record Collective(String call, long ordinal, long durationNs, long bytes)
      implements Measurement {}

  /**
   * The task that has just begun on the thread was held by its template's limit.
   *
   * @param heldNs how long ago it became ready
   * @param cause the {@link Sources source} that {@link TracedTask#cause} would have been without
   *     the limit
   */
  record LimitWait(long heldNs, long cause) implements Measurement {}

  /**
   * Flow control has just stopped holding back a send, a seed or the producing tasks of this rank.
   *
   * @param peer the rank that had not yet taken up what was sent to it before
   * @param inSend whether the thread itself stood still in a send or a seed. If not, tasks were set
   *     aside, and the workers were free for others
   */
  record CreditWait(int peer, long waitedNs, boolean inSend) implements Measurement {}

  /**
   * What the thread has added to a counter in its innermost open region, and in none inside that.
   * It comes before the region's end, and before the begin of each region inside it.
   */
  record RegionCounter(TracedCounter counter, long amount) implements Measurement {}

  /**
   * A thread's stack at this instant, under {@code sample}. It comes on a thread of the role {@link
   * ThreadRole#SYSTEM}, in time order, and so between the begin and the end of its task.
   *
   * @param stream the {@link TracedThread#stream} of the thread that was sampled, on the same rank
   * @param frames the innermost first. Of a deep stack, the outermost are missing
   * @param lock empty if the thread was running. Otherwise it has just got a lock of this class
   * @param waitedNs how long it had waited for that lock
   */
  record StackSample(int stream, List<Frame> frames, String lock, long waitedNs)
      implements Measurement {}

  /**
   * One call in a {@link StackSample}.
   *
   * @param method such as {@code java.lang.String.matches}
   * @param line 0 if it is not known
   */
  record Frame(String method, int line) {}
}
