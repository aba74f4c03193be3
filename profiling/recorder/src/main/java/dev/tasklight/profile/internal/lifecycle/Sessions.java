package dev.tasklight.profile.internal.lifecycle;

import dev.tasklight.profile.internal.record.Recorder;
import dev.tasklight.profile.internal.record.ThreadRecorder;

import dev.tasklight.profile.internal.storage.Turnstile;
import dev.tasklight.trace.ThreadRole;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Finds the rank that a static call means: the calling thread's, or that of the thread which
 * started it, or else the process's only one. It holds no state of any rank, only the way to it.
 */
public final class Sessions {
  private static final ThreadLocal<@Nullable ThreadRecorder> BOUND = new ThreadLocal<>();
  private static final InheritableThreadLocal<@Nullable Recorder> INHERITED =
      new InheritableThreadLocal<>();
  private static final List<Recorder> RANKS = new ArrayList<>();

  /** Its patience covers the start of a recorder by the first thread that needs one. */
  private static final Turnstile TURNSTILE = new Turnstile(Duration.ofSeconds(5));

  /** Stands in while there is no rank, and keeps what is said meanwhile for the first one. */
  private static @Nullable Recorder placeholder;

  /** What the program last switched recording to while it had no rank. */
  private static Optional<Boolean> earlyChoice = Optional.empty();

  private static volatile boolean anyWantsEvents = Standalone.isAskedFor();

  private Sessions() {}

  /** False if no region anywhere in the process can be recorded. */
  public static boolean anyWantsEvents() {
    return anyWantsEvents;
  }

  /** For an annotation, which shows that the program is at work. */
  public static ThreadRecorder currentThread() {
    ThreadRecorder bound = BOUND.get();
    if (bound == null || bound.recorder.isClosed()) {
      bound = find().attach(ThreadRole.USER, Thread.currentThread().getName());
      // The first claim takes a lock, which a burst of new threads would all block on.
      bound.recorder.drainer.turnstile.run(bound.recorder.claim()::make);
    }
    bound.recorder.claim().make();
    return bound;
  }

  public static Recorder current() {
    ThreadRecorder bound = BOUND.get();
    return bound != null && !bound.recorder.isClosed() ? bound.recorder : find();
  }

  /** Switches the calling thread's rank, or else the ranks of the next job. */
  public static void setOn(boolean on) {
    current().setOn(on);
    synchronized (Sessions.class) {
      if (RANKS.stream().allMatch(rank -> rank.rank().workers() == 0)) {
        earlyChoice = Optional.of(on);
      }
    }
  }

  /** Called once for a job, before its ranks in this process start. */
  public static synchronized Optional<Boolean> takeEarlyChoice() {
    Optional<Boolean> choice = earlyChoice;
    earlyChoice = Optional.empty();
    return choice;
  }

  /** Makes a rank known to threads that have none. {@link Recorder#close} undoes it. */
  public static void register(Recorder recorder) {
    Standalone.giveWayTo(recorder);
    Recorder earlier;
    synchronized (Sessions.class) {
      if (!RANKS.contains(recorder)) {
        RANKS.add(recorder);
      }
      anyWantsEvents = RANKS.stream().anyMatch(Recorder::wantsEvents);
      earlier = placeholder;
      placeholder = null;
    }
    if (earlier != null) {
      recorder.inherit(earlier);
      earlier.close();
    }
  }

  public static synchronized void unregister(Recorder recorder) {
    if (RANKS.remove(recorder)) {
      anyWantsEvents = RANKS.stream().anyMatch(Recorder::wantsEvents);
    }
  }

  public static void bind(ThreadRecorder thread) {
    BOUND.set(thread);
    INHERITED.set(thread.recorder);
  }

  private static Recorder find() {
    Recorder inherited = INHERITED.get();
    if (inherited != null && !inherited.isClosed()) {
      return inherited;
    }
    return TURNSTILE.pass(Sessions::findOrStart);
  }

  private static Recorder findOrStart() {
    Standalone.startIfAskedFor();
    synchronized (Sessions.class) {
      if (RANKS.size() == 1) {
        return RANKS.get(0);
      }
      if (placeholder == null) {
        placeholder = Recorder.off();
        anyWantsEvents = RANKS.stream().anyMatch(Recorder::wantsEvents);
      }
      return placeholder;
    }
  }
}
