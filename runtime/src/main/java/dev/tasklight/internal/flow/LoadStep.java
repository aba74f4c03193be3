package dev.tasklight.internal.flow;

import dev.tasklight.internal.schedule.Worker;
import dev.tasklight.profile.internal.record.ThreadRecorder;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Makes the first version of a datum, on its owner. */
final class LoadStep extends TaskStep {
  final Version loaded;
  private final DatumHandle<?> datum;
  private @Nullable Object value;

  LoadStep(FlowRun run, DatumHandle<?> datum) {
    super(run, datum.family.loads, datum.key);
    this.datum = datum;
    loaded = new Version(template);
  }

  @Override
  void perform(Worker worker) throws Exception {
    long id = runRecorded(worker);
    loaded.publish(Objects.requireNonNull(value), id, this, worker);
  }

  @Override
  void recordInputs(ThreadRecorder recorder) {}

  @Override
  void callProgram() {
    value = datum.family.load(key);
    run.loadedObjects.checkUnshared(value, datum);
  }
}
