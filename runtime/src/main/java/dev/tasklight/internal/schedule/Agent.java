package dev.tasklight.internal.schedule;

import dev.tasklight.comm.internal.message.Caller;
import dev.tasklight.internal.codec.ValueEncoder;
import dev.tasklight.profile.internal.record.ThreadRecorder;
import org.jspecify.annotations.Nullable;

/** A thread that can make jobs ready: a worker, the progress thread, or one of the program's. */
public class Agent extends Caller {
  /** The slot in {@link Tally} that all threads but the workers share. */
  static final int OUTSIDE = -1;

  final Scheduler scheduler;
  final int index;

  // As with messages, a handler may need one while its thread is in the middle of using the other.
  // Each is made at its first use, since most of a program's threads need neither.
  private @Nullable ValueEncoder ownEncoder;
  private @Nullable ValueEncoder handlerEncoder;

  public Agent(Scheduler scheduler, ThreadRecorder recorder) {
    this(scheduler, recorder, OUTSIDE);
  }

  Agent(Scheduler scheduler, ThreadRecorder recorder, int index) {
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
    scheduler.queues.addFromOutside(job);
    scheduler.wakeOne();
  }
}
