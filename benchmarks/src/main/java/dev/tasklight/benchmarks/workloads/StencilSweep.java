package dev.tasklight.benchmarks.workloads;

import dev.tasklight.World;
import dev.tasklight.workloads.internal.harness.Program;
import dev.tasklight.workloads.internal.harness.Results;
import java.util.Objects;
import picocli.CommandLine.Option;

/** Runs taskbench's stencil of width 2 at each size in {@code --sizes ITER:STEPS,...}. */
final class StencilSweep implements Program {
  @Option(names = "--sizes", paramLabel = "ITER:STEPS,...")
  private String sizes = "";

  @Override
  public Results run(World world) {
    Results sweep = new Results(0, 0);
    for (String size : sizes.split(",", -1)) {
      String[] parts = size.split(":", -1);
      String job = "taskbench --width 2 --kernel compute_bound --repeat 2 --iter " + parts[0];
      Results results = Contestant.run(world, (job + " --steps " + parts[1]).split(" ", -1));
      String nsPerTask = Objects.requireNonNull(results.values().get("ns_per_task"));
      sweep.put("ns_per_step_" + parts[0], 2 * Double.parseDouble(nsPerTask));
    }
    return sweep;
  }
}
