package dev.tasklight.testing;

import java.util.List;

/** Debian's two launchers, kept on loopback and allowed more ranks than cores. */
public enum Mpirun {
  OPEN_MPI(
      "mpirun.openmpi",
      "--allow-run-as-root --oversubscribe --bind-to none"
          + " --mca oob_tcp_if_include lo --mca btl_tcp_if_include lo"),
  MPICH("mpirun.mpich", "-hosts 127.0.0.1 -iface lo");

  private final String program;
  private final String options;

  Mpirun(String program, String options) {
    this.program = program;
    this.options = options;
  }

  /** Starts a command line; append the program that each rank runs. */
  public Command ranks(int ranks) {
    return Command.of(line(ranks));
  }

  /** The same words, to put inside another command. */
  public List<Object> line(int ranks) {
    return List.of(Requires.program(program), List.of(options.split(" ")), "-np", ranks);
  }
}
