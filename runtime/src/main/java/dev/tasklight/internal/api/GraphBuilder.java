package dev.tasklight.internal.api;

import dev.tasklight.Graph;
import dev.tasklight.Run;
import dev.tasklight.internal.model.Dot;
import dev.tasklight.internal.model.GraphSpec;
import dev.tasklight.internal.run.GraphRun;
import dev.tasklight.internal.run.Runs;
import java.util.concurrent.atomic.AtomicReference;

/** The outermost scope, which can also be started. */
public final class GraphBuilder extends ScopeBuilder implements Graph {
  private final Runs runs;

  public GraphBuilder(String name, Runs runs, boolean sampled) {
    super(new GraphSpec(name), new AtomicReference<>(), "");
    this.runs = runs;
    spec.sampled = sampled;
  }

  @Override
  public String name() {
    return spec.name;
  }

  @Override
  public Run start() {
    GraphRun run = runs.prepare(spec);
    latestRun.set(run); // Before any body can run and release a gate.
    run.open();
    return new RunHandle(run);
  }

  @Override
  public String toDot() {
    return Dot.of(spec);
  }
}
