package dev.tasklight.internal.flow;

import dev.tasklight.internal.schedule.Job;
import dev.tasklight.internal.schedule.ThreadContext;
import dev.tasklight.internal.schedule.Worker;
import java.util.concurrent.atomic.AtomicIntegerFieldUpdater;
import org.jspecify.annotations.Nullable;

/** A job of a flow: it runs a body, or loads, sends or decodes a version. */
abstract class Step extends Job {
  private static final AtomicIntegerFieldUpdater<Step> MISSING =
      AtomicIntegerFieldUpdater.newUpdater(Step.class, "missing");

  final FlowRun run;

  /** How many more things must happen before it can run. */
  @SuppressWarnings("UnusedVariable") // MISSING reads it.
  private volatile int missing;

  /** The best step that this one has made ready, which its worker runs next. */
  private @Nullable Step successor;

  Step(FlowRun run) {
    this.run = run;
  }

  /** Does the work, on a worker. An exception fails the flow in this step's name. */
  abstract void perform(Worker worker) throws Exception;

  /** Sets how many things it waits for, before any other thread can see this step. */
  void await(int events) {
    MISSING.lazySet(this, events);
  }

  /** Notes that so many of them have happened, and returns whether those were the last. */
  boolean countDown(int events) {
    return MISSING.addAndGet(this, -events) == 0;
  }

  /** Tells a step that this one has done something that it was waiting for. */
  final void release(Step waiter, ThreadContext context) {
    if (!waiter.countDown(1)) {
      return;
    }
    Step other = waiter;
    boolean onWorker = context instanceof Worker worker && worker.job() == this;
    if (onWorker && (successor == null || waiter.priority > successor.priority)) {
      other = successor;
      successor = waiter;
    }
    if (other != null) {
      run.status.work.submit(other, context);
    }
  }

  /** The successor inherits this step's unit of work. */
  @Override
  protected final @Nullable Job run(Worker worker) {
    run.status.awaitRelease();
    worker.enter(run.status.work);
    if (run.status.hasEnded()) {
      worker.leave();
    } else {
      try {
        perform(worker);
      } catch (Throwable e) {
        run.status.fail(worker, this, e);
      }
    }
    Step next = successor;
    successor = null;
    if (next == null) {
      run.status.work.close(worker);
    }
    return next;
  }
}
