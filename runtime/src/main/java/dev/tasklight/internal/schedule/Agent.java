package dev.tasklight.internal.schedule;

import dev.tasklight.comm.internal.message.Caller;
import dev.tasklight.internal.codec.ValueEncoder;
import dev.tasklight.profile.internal.ThreadRecorder;

/** A thread that can make jobs ready: a worker, the progress thread, or one of the program's. */
public class Agent extends Caller {
  /** The slot in {@link Tally} that all threads but the workers share. */
  static final int OUTSIDE = -1;

  final Scheduler scheduler;
  final int index;

  // As with messages, a handler may need one while its thread is in the middle of using the other.
  private final ValueEncoder ownEncoder;
  private final ValueEncoder handlerEncoder;

  public Agent(Scheduler scheduler, ThreadRecorder recorder) {
    this(scheduler, recorder, OUTSIDE);
  }

  Agent(Scheduler scheduler, ThreadRecorder recorder, int index) {
    super(recorder);
    this.scheduler = scheduler;
    this.index = index;
    ownEncoder = new ValueEncoder(scheduler.messenger.pool());
    handlerEncoder = new ValueEncoder(scheduler.messenger.pool());
  }

  /** Returns this thread's encoder, emptied. */
  public final ValueEncoder encoder() {
    ValueEncoder encoder = isHandling() ? handlerEncoder : ownEncoder;
    encoder.reset();
    return encoder;
  }

  public void submit(Job job) {
    scheduler.queues.addFromOutside(job);
    scheduler.wakeOne();
  }
}
