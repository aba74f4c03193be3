package dev.tasklight.internal.schedule;

import dev.tasklight.comm.internal.message.Caller;
import dev.tasklight.internal.codec.ValueEncoder;
import dev.tasklight.profile.internal.record.ThreadRecorder;
import org.jspecify.annotations.Nullable;

/**
 * What one thread needs to send values and submit jobs. Each worker is one, and the progress thread
 * and each of the program's threads have one. Only that thread uses it.
 */
public class ThreadContext extends Caller {
  /** The slot in {@link WorkCounter} that all threads but the workers share. */
  static final int OUTSIDE = -1;

  public final Scheduler scheduler;
  final int index;

  // A handler may encode while its thread waits in the middle of another send, so it has its own.
  // Each is made at its first use, since most of a program's threads need neither.
  private @Nullable ValueEncoder ownEncoder;
  private @Nullable ValueEncoder handlerEncoder;

  public ThreadContext(Scheduler scheduler, ThreadRecorder recorder) {
    this(scheduler, recorder, OUTSIDE);
  }

  ThreadContext(Scheduler scheduler, ThreadRecorder recorder, int index) {
    super(recorder);
    this.scheduler = scheduler;
    this.index = index;
  }

  /** Returns this thread's encoder, emptied. */
  public final ValueEncoder encoder() {
    ValueEncoder encoder = isHandling() ? handlerEncoder : ownEncoder;
    if (encoder == null) {
      encoder = new ValueEncoder(scheduler.messenger.pool());
      if (isHandling()) {
        handlerEncoder = encoder;
      } else {
        ownEncoder = encoder;
      }
    }
    encoder.reset();
    return encoder;
  }

  public void submit(Job job) {
    scheduler.submit(job);
  }
}
