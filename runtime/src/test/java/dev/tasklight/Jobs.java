package dev.tasklight;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.assertj.core.api.Assertions.fail;

import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/** Shorthand for tests that run several ranks in this JVM. */
final class Jobs {
  record Ij(int i, int j) {}

  private Jobs() {}

  static void run(int ranks, int threads, World.Main main) {
    World.inProcess(ranks, new String[] {"--threads", Integer.toString(threads)}, main);
  }

  /** Runs a job in which every rank must throw, and returns what each threw. */
  static List<Throwable> thrownOnEveryRank(int ranks, World.Main main) {
    Throwable[] thrown = new Throwable[ranks];
    run(ranks, 1, world -> thrown[world.rank()] = catchThrowable(() -> main.run(world)));
    assertThat(thrown).doesNotContainNull();
    return List.of(thrown);
  }

  /** Starts the graph, lets rank 0 seed it, and fences. */
  static void seedAndFence(World world, Graph graph, Consumer<Run> seeds) {
    try (Run run = graph.start()) {
      if (world.rank() == 0) {
        seeds.accept(run);
      }
      run.fence();
    }
  }

  /** Runs a graph whose work all comes from one task on rank 0. */
  static void fromOneTask(World world, Graph graph, LongTemplate source) {
    source.keymap(k -> 0);
    seedAndFence(world, graph, run -> run.invoke(source, 0));
  }

  static long sum(World world, long value) {
    return world.allReduce(value, Codecs.LONG, Long::sum);
  }

  static void await(CountDownLatch latch) {
    try {
      assertThat(latch.await(60, TimeUnit.SECONDS)).as("the latch opened").isTrue();
    } catch (InterruptedException e) {
      fail("interrupted", e);
    }
  }

  static void withProperty(String name, String value, Runnable test) {
    System.setProperty(name, value);
    try {
      test.run();
    } finally {
      System.clearProperty(name);
    }
  }
}
