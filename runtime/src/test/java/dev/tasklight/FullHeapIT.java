package dev.tasklight;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tasklight.testing.Command;
import java.util.Collections;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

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
