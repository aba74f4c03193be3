package dev.tasklight.profile.internal.record;

import dev.tasklight.trace.ThreadRole;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Which rank the calling thread records for. A rank that has closed counts as none. */
public final class ThreadBinding {
  private static final ThreadLocal<@Nullable ThreadRecorder> THREAD = new ThreadLocal<>();
  private static final InheritableThreadLocal<@Nullable Recorder> RANK =
      new InheritableThreadLocal<>();

  private ThreadBinding() {}

  /** The calling thread's recorder, if the thread has attached itself. */
  public static @Nullable ThreadRecorder thread() {
    ThreadRecorder thread = THREAD.get();
    return thread == null || thread.recorder.isClosed() ? null : thread;
  }

  /** The recorder that this thread attached itself to, or else that of the thread that made it. */
  public static @Nullable Recorder recorder() {
    Recorder recorder = RANK.get();
    return recorder == null || recorder.isClosed() ? null : recorder;
  }

  static void bind(ThreadRecorder thread) {
    THREAD.set(thread);
    RANK.set(thread.recorder);
  }

  /** Runs something as a thread of another rank, and then restores the thread's own. */
  static <T> T boundTo(Recorder rank, Function<ThreadRecorder, T> work) {
    ThreadRecorder ownThread = THREAD.get();
    if (ownThread != null && ownThread.recorder.equals(rank)) {
      return work.apply(ownThread);
    }
    Recorder ownRank = RANK.get();
    try {
      return work.apply(rank.attach(ThreadRole.USER, Thread.currentThread().getName()));
    } finally {
      // A thread that had no recorder keeps this one, so that its next call is quick.
      if (ownThread != null) {
        THREAD.set(ownThread);
        RANK.set(ownRank);
      }
    }
  }
}
