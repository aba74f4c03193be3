package dev.tasklight.internal.flow;

import dev.tasklight.Datum;
import dev.tasklight.Flow;
import java.util.Objects;

/** Collects what the program says of a task, and submits it. */
final class Submission implements Flow.TaskBuilder {
  private final FlowHandle flow;
  private final BodyStep task;
  private boolean submitted;

  Submission(FlowHandle flow, FlowTemplate template, Object key) {
    this.flow = flow;
    task = new BodyStep(flow.run, template, template.keyType.snapshot(key));
  }

  @Override
  public Flow.TaskBuilder reads(Datum<?>... data) {
    return declare(data, false);
  }

  @Override
  public Flow.TaskBuilder updates(Datum<?>... data) {
    return declare(data, true);
  }

  @Override
  public Flow.TaskBuilder priority(long priority) {
    checkOpen();
    task.priority = priority;
    return this;
  }

  @Override
  public void run(Flow.Body body) {
    checkOpen();
    task.body = Objects.requireNonNull(body, "the body is null");
    submitted = true;
    flow.submit(task);
  }

  private Flow.TaskBuilder declare(Datum<?>[] data, boolean updates) {
    checkOpen();
    for (Datum<?> datum : data) {
      if (!(datum instanceof DatumHandle<?> ours) || ours.family.flow != flow) {
        throw new IllegalArgumentException(
            task + " cannot use " + datum + ", which is no datum of " + flow.run);
      }
      task.declare(ours, updates);
    }
    return this;
  }

  private void checkOpen() {
    if (submitted) {
      throw new IllegalStateException(task + " has been submitted; call task again for another");
    }
  }
}
