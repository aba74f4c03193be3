package dev.tasklight;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tasklight.testing.Command;
import dev.tasklight.trace.Measurement;
import dev.tasklight.trace.Trace;
import dev.tasklight.trace.TraceVisitor;
import dev.tasklight.trace.TracedThread;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.LongSummaryStatistics;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A program outlives graphs that fill its heap. */
class FullHeapIT {
  private static final int GRAPHS = 4;

  @ParameterizedTest
  @CsvSource({"init,ready", "inProcess,ready", "inProcess,waiting"})
  void eachFenceThrowsAndTheNextGraphStarts(String world, String tasks) {
    Command job = Command.java("-Xmx48m", "-XX:+UseG1GC", Filler.class.getName(), world, tasks);
    assertThat(job.run().outOrFail().lines())
        .containsExactlyElementsOf(Collections.nCopies(GRAPHS, "OutOfMemoryError task " + tasks));
  }

  /** The heap runs out in a task, in the runtime's copy of a seed, or in the program's own code. */
  @ParameterizedTest
  @ValueSource(strings = {"task", "seed", "program"})
  void theBacklogIsNamedAndTracedWhereverTheHeapRunsOut(String where, @TempDir Path directory)
      throws IOException {
    String profile = Traced.option(directory);
    Command.Result job =
        Command.java("-Xmx64m", "-XX:+UseG1GC", Joiner.class.getName(), where, profile).run();
    assertThat(job.err())
        .contains("OutOfMemoryError", "mostly in 'left'")
        .containsPattern("the largest backlog was of join: 0 ready and \\d{3} waiting")
        .doesNotContain("in thread \"tasklight");
    LongSummaryStatistics heldBytes = new LongSummaryStatistics();
    try (Trace trace = Trace.open(directory.resolve("trace.tlt"))) {
      trace.read(
          new TraceVisitor() {
            @Override
            public void measurement(TracedThread thread, long timeNs, Measurement measurement) {
              if (measurement instanceof Measurement.Backlog backlog) {
                heldBytes.accept(backlog.bytes());
              }
            }
          });
    }
    assertThat(heldBytes.getMax()).isGreaterThan(40_000_000);
  }

  @Test
  void theBacklogIsNamedThoughItsValuesHaveManyParts() {
    Command.Result job = Command.java("-Xmx64m", "-XX:+UseG1GC", Rows.class.getName()).run();

    assertThat(job.err()).contains("the largest backlog was of use", "mostly in 'rows'");
  }

  /** Gives tasks without end a list of 30 small arrays, and never their second input. */
  static final class Rows {
    public static void main(String[] args) {
      try (World world = World.init(new String[] {"--threads=1"})) {
        Graph g = world.graph("rows");
        var source = g.longTemplate("source");
        var use = g.longTemplate("use");
        var edge = source.edgeTo(use.reads("rows", Codecs.list(Codecs.BYTES)));
        use.awaits("go");
        use.body((k, t) -> {});
        source.body(
            (k, t) -> {
              for (long key = 0; ; key++) {
                edge.send(t, key, List.of(new byte[30][100]));
                t.flush();
              }
            });
        Jobs.fromOneTask(world, g, source);
      }
    }
  }

  /** Gives 2,000 tasks the first of their two inputs, which is 100 kB. */
  static final class Joiner {
    static volatile byte[] scratch = new byte[100_000];

    public static void main(String[] args) {
      try (World world = World.init(args)) {
        Graph g = world.graph("joiner");
        var make = g.longTemplate("make");
        var join = g.longTemplate("join");
        var left = join.reads("left", Codecs.BYTES);
        join.awaits("right");
        var edge = make.edgeTo(left);
        make.body((k, t) -> edge.send(t, k, new byte[100_000]));
        join.body((k, t) -> {});
        byte[] block = new byte[100_000];
        try (Run run = g.start()) {
          for (long key = 0; key < 2000; key++) {
            if (args[0].equals("task")) {
              run.invoke(make, key);
            } else {
              run.seed(left, key, block);
            }
            if (args[0].equals("program")) {
              scratch = new byte[400_000];
            }
          }
          run.fence();
        }
      }
    }
  }

  /** A generator, on the only worker, makes tasks without end. */
  static final class Filler {
    public static void main(String[] args) {
      String[] options = {"--threads=1"};
      boolean waiting = args[1].equals("waiting");
      if (args[0].equals("inProcess")) {
        World.inProcess(1, options, world -> fillRepeatedly(world, waiting));
        return;
      }
      try (World world = World.init(options)) {
        fillRepeatedly(world, waiting);
      }
    }

    private static void fillRepeatedly(World world, boolean waiting) {
      for (int i = 0; i < GRAPHS; i++) {
        Graph g = world.graph("filler");
        var source = g.longTemplate("source");
        var task = g.longTemplate("task");
        var edge = source.edgeTo(task.reads("first", Codecs.LONG));
        if (waiting) {
          task.awaits("second");
        }
        task.body((k, t) -> {});
        source.body(
            (k, t) -> {
              for (long key = 0; ; key++) {
                edge.send(t, key, key);
                if (key % 100 == 0) {
                  t.flush();
                }
              }
            });
        try {
          Jobs.fromOneTask(world, g, source);
        } catch (TaskFailedException e) {
          String backlog =
              e.getMessage()
                  .replaceFirst(".*backlog was of (\\w+): \\d{5,} ready and 0 .*", "$1 ready")
                  .replaceFirst(".*backlog was of (\\w+): 0 ready and \\d{5,} .*", "$1 waiting");
          System.out.println(e.getCause().getClass().getSimpleName() + " " + backlog);
        }
      }
    }
  }
}
