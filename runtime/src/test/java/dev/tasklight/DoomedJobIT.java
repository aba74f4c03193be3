package dev.tasklight;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tasklight.testing.Command;
import dev.tasklight.testing.Mpirun;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Real jobs that would run for ever, but for one failure on rank 1. */
class DoomedJobIT {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "OPEN_MPI | mpi | task   | doom 1 failed on rank 1: java.io.IOException: planted",
        "MPICH    | mpi | task   | doom 1 failed on rank 1: java.io.IOException: planted",
        "OPEN_MPI | mpi | main   | java.lang.ArithmeticException: planted",
        "MPICH    | tcp | main   | java.lang.ArithmeticException: planted",
        "MPICH    | mpi | heap   | on rank 1: java.lang.OutOfMemoryError",
        "OPEN_MPI | tcp | table  | on rank 1: java.lang.OutOfMemoryError",
        "MPICH    | mpi | exit   | rank 1 exited without closing its World",
        "MPICH    | tcp | return | exited without closing its World",
        "OPEN_MPI | tcp | kill   | rank 1",
        "OPEN_MPI | mpi | asleep | doom 1 failed on rank 1: java.io.IOException: planted",
      })
  void aFailureEndsEveryRankWithItsCause(
      Mpirun mpirun, String transport, String doom, String cause) {
    Command.Result job =
        mpirun
            .ranks(3)
            .with(
                Command.javaLine(),
                "-Xmx64m",
                "-XX:TieredStopAtLevel=1",
                Doomed.class.getName(),
                doom)
            .with("--transport", transport, "--threads", 2)
            .run();

    assertThat(job.exitCode()).isNotZero();
    assertThat(job.err() + job.out()).contains(cause);
    List<Long> pids =
        Pattern.compile("pid (\\d+)")
            .matcher(job.out())
            .results()
            .map(m -> Long.valueOf(m.group(1)))
            .toList();
    assertThat(pids).hasSize(3);
    pids.forEach(
        pid ->
            ProcessHandle.of(pid)
                .ifPresent(rank -> rank.onExit().orTimeout(20, TimeUnit.SECONDS).join()));
  }

  static final class Doomed {
    private static final List<long[]> HOARD = new ArrayList<>();

    public static void main(String[] args) throws InterruptedException {
      if (args[0].equals("return")) {
        System.out.println("pid " + ProcessHandle.current().pid());
        World.init(args).barrier();
        return;
      }
      try (World world = World.init(args)) {
        String how = world.args()[0];
        System.out.println("pid " + ProcessHandle.current().pid());
        Graph g = world.graph("doomed");
        var doom = g.longTemplate("doom").keymap(k -> (int) k);
        var join = g.longTemplate("join").keymap(k -> 1);
        var go = doom.awaits("go");
        var again = doom.edgeTo(go);
        var half = doom.edgeTo(join.awaits("left"));
        join.awaits("right");
        join.body((k, t) -> {});
        doom.body(
            (k, t) -> {
              if (k == 1) {
                strike(how, t, half);
              }
              Thread.sleep(10);
              again.signal(t, k);
            });
        try (Run run = g.start()) {
          world.barrier();
          run.signal(go, world.rank());
          if (world.rank() == 1 && how.equals("main")) {
            throw new ArithmeticException("planted");
          }
          Thread.sleep(how.equals("asleep") && world.rank() > 0 ? Long.MAX_VALUE : 0);
          run.fence();
        }
      }
    }

    private static void strike(String how, Task t, LongEdge<Void> half) throws IOException {
      switch (how) {
        case "task", "asleep" -> throw new IOException("planted");
        case "exit" -> System.exit(0);
        case "kill" -> Command.of("sh", "-c", "kill -9 " + ProcessHandle.current().pid()).run();
        case "heap" -> Stream.generate(() -> new long[100]).forEach(HOARD::add);
        case "table" ->
            LongStream.iterate(0, key -> key + 1)
                .forEach(
                    key -> {
                      half.signal(t, key);
                      t.flush();
                    });
        default -> {}
      }
    }
  }
}
