package dev.tasklight.internal.api;

import dev.tasklight.Gate;
import dev.tasklight.internal.model.GateSpec;
import dev.tasklight.internal.run.GraphRun;
import dev.tasklight.internal.schedule.Scheduler;
import java.util.OptionalLong;
import java.util.concurrent.atomic.AtomicReference;

record GateHandle(AtomicReference<GraphRun> latestRun, GateSpec gate) implements Gate {
  @Override
  public void release(long step) {
    GraphRun run = latestRun.get();
    if (run != null && (!run.isClosed() || Scheduler.WorkerThread.currentWorker() != null)) {
      run.release(gate, step);
    } else {
      gate.releasedEarly = OptionalLong.of(Math.max(step, gate.releasedEarly.orElse(step)));
    }
  }
}
