package dev.tasklight.system.workloads;

import dev.tasklight.testing.Command;
import dev.tasklight.testing.Mpirun;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** The ways to start the ranks of a bundled program through the real {@code tasklight} script. */
enum Launched {
  OPEN_MPI("mpi"),
  MPICH("mpi"),
  OPEN_MPI_OVER_TCP("tcp"),
  MPICH_OVER_TCP("tcp"),
  WITHOUT_MPI("tcp");

  static final Path TASKLIGHT = Command.checkout().resolve("tasklight").toAbsolutePath();

  /** These jobs are too short to repay the optimising compiler. */
  private static final String QUICK_START = "-XX:TieredStopAtLevel=1";

  final String transport;

  Launched(String transport) {
    this.transport = transport;
  }

  /** The program's name and arguments are split at spaces. */
  Command example(int ranks, String program) {
    return launch(ranks, program).env("TASKLIGHT_JAVA_OPTS", QUICK_START);
  }

  private Command launch(int ranks, String program) {
    List<String> words = List.of(program.split(" "));
    if (this == WITHOUT_MPI) {
      return Command.of(TASKLIGHT, "run", "-np", ranks, "--launcher", "local", "--example", words);
    }
    Mpirun mpirun = name().startsWith("MPICH") ? Mpirun.MPICH : Mpirun.OPEN_MPI;
    Command command = mpirun.ranks(ranks).with(TASKLIGHT, "example", words);
    return transport.equals("tcp") ? command.with("--transport", "tcp") : command;
  }

  /** The {@code name: value} lines of a job that must succeed. A name printed twice throws. */
  static Map<String, String> values(Command job) {
    return job.run()
        .outOrFail()
        .lines()
        .map(line -> line.split(": ", 2))
        .collect(Collectors.toMap(pair -> pair[0], pair -> pair[1]));
  }
}
