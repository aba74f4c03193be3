package dev.tasklight.internal.schedule;

import dev.tasklight.comm.internal.message.Caller;
import dev.tasklight.internal.codec.SpareArray;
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

  /** Made at its first use, since most of a program's threads never need it. */
  private @Nullable ValueEncoder encoder;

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
    if (encoder == null) {
      encoder = new ValueEncoder(scheduler.messenger.pool());
    }
    encoder.reset();
    return encoder;
  }

  /** Null unless this is a worker, since only those have idle time in which to refill it. */
  public @Nullable SpareArray spareArray() {
    return null;
  }

  public void submit(Job job) {
    scheduler.submit(job);
  }

  /** Queues the handling of a message, which goes before all tasks. */
  public void submitDelivery(Job job) {
    scheduler.queues.addDelivery(job);
    wakeWorker();
  }

  /** Makes sure that some worker will look for the job that this thread has just queued. */
  void wakeWorker() {
    scheduler.wakeOne();
  }
}
