package dev.tasklight.benchmarks.workloads;

import dev.tasklight.World;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/** A JMH benchmark of one workload on one worker. The JVM's options decide if it is traced. */
@State(Scope.Benchmark)
public class TaskCost {
  @Param("chain")
  public String job = "";

  private @Nullable World world;

  @Setup
  public void join() {
    world = World.init(new String[] {"--threads", "1"});
    Contestant.runOtherTemplates(world);
  }

  @Benchmark
  public Object tasks() {
    return Contestant.run(Objects.requireNonNull(world), job.split(" ", -1));
  }

  @TearDown
  public void leave() {
    Objects.requireNonNull(world).close();
  }
}
