package dev.tasklight.internal.flow;

import dev.tasklight.internal.schedule.Worker;
import dev.tasklight.profile.internal.record.Source;
import dev.tasklight.profile.internal.record.ThreadRecorder;

/** A step that runs the program's code, and so is a task in the trace. */
abstract class TaskStep extends Step {
  final FlowTemplate template;
  final Object key;
  final long bits;

  /** The trace's record of the submission, before which it could not have started. */
  long cause = Source.NONE;

  TaskStep(FlowRun run, FlowTemplate template, Object key) {
    super(run);
    this.template = template;
    this.key = key;
    bits = template.keyType.bits(key);
  }

  abstract void recordInputs(ThreadRecorder recorder);

  abstract void callProgram() throws Exception;

  /** Calls the program between the task's begin and its end, and returns the task's identity. */
  final long runRecorded(Worker worker) throws Exception {
    ThreadRecorder recorder = worker.recorder;
    long id = recorder.taskOpen(template.recorded, priority);
    boolean recorded = Source.isRecorded(id);
    if (recorded) {
      template.keyType.record(key, bits, recorder);
      recordInputs(recorder);
      recorder.taskBegin(cause);
    }
    boolean failed = true;
    try {
      callProgram();
      failed = false;
    } finally {
      Thread.interrupted(); // A flag that the body leaves set must not hit the next one.
      if (recorded) {
        recorder.taskEnd(failed);
      }
    }
    run.status.work.countRun(worker);
    return id;
  }

  @Override
  public final String toString() {
    return template.name + " " + template.keyType.print(key, bits);
  }
}
