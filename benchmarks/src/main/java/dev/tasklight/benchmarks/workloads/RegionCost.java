package dev.tasklight.benchmarks.workloads;

import dev.tasklight.World;
import dev.tasklight.profile.Region;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/** JMH benchmarks of an empty region and of its floors. The JVM's options decide if it records. */
public class RegionCost {
  private static final Region REGION = Region.named("empty");

  /** The rank that the regions belong to. */
  @State(Scope.Benchmark)
  public static class Job {
    private @Nullable World world;

    @Setup
    public void join() {
      world = World.init(new String[] {"--threads", "1"});
    }

    @TearDown
    public void leave() {
      Objects.requireNonNull(world).close();
    }
  }

  @Benchmark
  public void region(Job job) {
    REGION.enter().close();
  }

  @Benchmark
  public long twoClockReads() {
    long beginNs = System.nanoTime();
    return System.nanoTime() - beginNs;
  }

  @Benchmark
  public void emptyLoop() {}
}
