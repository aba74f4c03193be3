package dev.tasklight.internal.api;

import dev.tasklight.Graph;
import dev.tasklight.Run;
import dev.tasklight.internal.model.Dot;
import dev.tasklight.internal.model.GateSpec;
import dev.tasklight.internal.model.GraphSpec;
import dev.tasklight.internal.run.GraphRun;
import dev.tasklight.internal.run.Runs;
import dev.tasklight.internal.schedule.Scheduler;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** The outermost scope, which can also be started. */
public final class GraphBuilder extends ScopeBuilder implements Graph {
  private final Runs runs;
  private volatile @Nullable GraphRun latestRun;

  public GraphBuilder(String name, Runs runs) {
    super(new GraphSpec(name), "");
    this.runs = runs;
  }

  @Override
  public String name() {
    return spec.name;
  }

  @Override
  public Run start() {
    GraphRun run = runs.prepare(spec);
    latestRun = run; // Before any body can run and release a gate.
    run.open();
    return new RunHandle(run);
  }

  @Override
  public String toDot() {
    return Dot.of(spec);
  }

  @Override
  GraphBuilder graph() {
    return this;
  }

  void release(GateSpec gate, long step) {
    GraphRun run = latestRun;
    if (run != null && (!run.isClosed() || Scheduler.WorkerThread.currentWorker() != null)) {
      run.release(gate, step);
    } else {
      gate.releasedEarly = OptionalLong.of(Math.max(step, gate.releasedEarly.orElse(step)));
    }
  }
}
