package dev.tasklight.profile.internal.record;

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
}
