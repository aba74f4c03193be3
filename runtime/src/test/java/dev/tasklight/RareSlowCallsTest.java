package dev.tasklight;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tasklight.trace.Measurement;
import dev.tasklight.trace.Step;
import dev.tasklight.trace.Trace;
import dev.tasklight.trace.TraceVisitor;
import dev.tasklight.trace.TracedThread;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Quick calls are only sampled, yet the few slow ones among them may have nearly all the cost. */
class RareSlowCallsTest implements TraceVisitor {
  private static final long CALLS = 400_000;

  @TempDir Path directory;
  private volatile Object kept = "";
  private long folds;
  private long slowFoldsNs;
  private long tracedFoldsNs;
  private long tracedBytes;

  @Test
  void theirAllocationIsCounted() throws IOException {
    trace(
        world -> {
          Graph g = world.graph("g");
          LongTemplate work = g.longTemplate("work");
          work.body((k, t) -> kept = k % 1000 == 999 ? new byte[200_000] : "");
          Jobs.seedAndFence(
              world, g, run -> LongStream.range(0, CALLS).forEach(k -> run.invoke(work, k)));
        });

    assertThat(tracedBytes).isBetween(60_000_000L, 100_000_000L);
  }

  @Test
  void theirTimeIsCounted() throws IOException {
    trace(
        world -> {
          Graph g = world.graph("g");
          LongTemplate sum = g.longTemplate("sum");
          var part = sum.reduces("part", Codecs.LONG, this::fold, k -> CALLS);
          sum.body((k, t) -> {});
          Jobs.seedAndFence(
              world, g, run -> LongStream.range(0, CALLS).forEach(k -> run.seed(part, 0, k)));
        });

    assertThat(tracedFoldsNs).isGreaterThan(slowFoldsNs / 2);
  }

  @Override
  public void measurement(TracedThread thread, long timeNs, Measurement measurement) {
    if (measurement instanceof Measurement.TaskTime time) {
      tracedBytes += time.allocatedBytes();
    } else if (measurement instanceof Measurement.Steps steps && steps.step() == Step.FOLD) {
      tracedFoldsNs += steps.totalNs();
    }
  }

  private Long fold(Long sum, Long part) {
    if (++folds % 4000 == 0) {
      long beginNs = System.nanoTime();
      LockSupport.parkNanos(5_000_000);
      slowFoldsNs += System.nanoTime() - beginNs;
    }
    return sum + part;
  }

  private void trace(World.Main main) throws IOException {
    World.inProcess(1, new String[] {"--threads=1", Traced.option(directory)}, main);
    try (Trace trace = Trace.open(directory)) {
      trace.read(this);
    }
  }
}
