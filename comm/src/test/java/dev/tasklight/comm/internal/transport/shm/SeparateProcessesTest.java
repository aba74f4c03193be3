package dev.tasklight.comm.internal.transport.shm;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tasklight.comm.internal.launch.Launch;
import dev.tasklight.comm.internal.launch.Transports;
import dev.tasklight.comm.internal.transport.Endpoint;
import dev.tasklight.testing.Command;
import dev.tasklight.testing.Mpirun;
import dev.tasklight.testing.Requires;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Two processes over tcp, of which rank 1 starts under some wrapper. */
class SeparateProcessesTest {
  @TempDir Path rendezvous;

  /**
   * Trades frames and says which way they go. With an argument, rank 1 then dies without a word.
   */
  public static void main(String[] args) {
    ShmTransport transport =
        (ShmTransport) Transports.open(Launch.detect(System.getenv(), args), "tcp");
    Endpoint self = new Endpoint(transport);
    for (int round = 0; round < 8; round++) {
      self.barrier();
    }
    System.out.println(transport.sendsThroughMemoryTo(1 - transport.rank()) ? "memory" : "network");
    if (args.length > 0 && transport.rank() == 1) {
      Runtime.getRuntime().halt(0);
    } else if (args.length > 0) {
      self.pollUntil(() -> self.lost.containsKey(1));
      System.out.println("lost rank 1");
    }
    transport.close();
  }

  @Test
  void aPeerThatDiesIsNamed() {
    List<Command.Result> job = run(List.of(), List.of(), "die");
    assertThat(job.get(0).outOrFail().lines()).containsExactly("memory", "lost rank 1");
    assertThat(job.get(0).err()).isEmpty();
  }

  @Test
  void ranksInSeparateContainersFallBack() {
    List<Command.Result> job = run(inContainer("64m"), inContainer("64m"));
    assertThat(job).extracting(rank -> rank.outOrFail().strip()).containsOnly("network");
  }

  /** Both ranks have the right to open any file, and still must not map the other's. */
  @Test
  void ranksOfDifferentUsersFallBack() {
    Requires.root();
    String asNobody =
        (Requires.program("setpriv") + " --reuid=65534 --regid=65534 --clear-groups")
            + " --inh-caps=+dac_override --ambient-caps=+dac_override";
    String script = "[ $PMI_RANK = 0 ] && exec \"$@\"; exec " + asNobody + " \"$@\"";
    Command job =
        Mpirun.MPICH
            .ranks(2)
            .with("sh", "-c", script, "sh", Command.javaLine())
            .with("-XX:TieredStopAtLevel=1", "-XX:-UsePerfData", getClass().getName());
    assertThat(job.run().outOrFail().lines()).containsExactly("network", "network");
  }

  @Test
  void aSmallDevShmFallsBackAndIsNamed() {
    List<Command.Result> job = run(withDevShm("256k"), List.of());
    assertThat(job)
        .extracting(rank -> rank.outOrFail().strip())
        .containsExactly("network", "memory");
    assertThat(job.get(0).err()).contains("without shared memory", "/dev/shm has 256 KiB free");
  }

  @Test
  void aDevShmThatFillsUpFallsBackAndIsNamed() {
    // A limit on file sizes fails the write just as another program's filling the space would.
    List<Command.Result> job =
        run(List.of(Requires.program("prlimit"), "--fsize=1000000"), List.of());
    assertThat(job.get(0).outOrFail().strip()).isEqualTo("network");
    assertThat(job.get(0).err()).contains("without shared memory");
  }

  private static List<Object> inContainer(String shmSize) {
    return List.of(
        withDevShm(shmSize),
        Requires.program("unshare"),
        "--pid",
        "--fork",
        "--kill-child",
        "--mount-proc");
  }

  private static List<Object> withDevShm(String size) {
    Requires.root();
    return List.of(
        Requires.program("unshare"),
        "--mount",
        "sh",
        "-c",
        "mount -t tmpfs -o size=" + size + " tmpfs /dev/shm && exec \"$@\"",
        "sh");
  }

  private List<Command.Result> run(List<Object> first, List<Object> second, String... args) {
    try (Command.Running zero = rank(0, first, args).start();
        Command.Running one = rank(1, second, args).start()) {
      return List.of(zero.await(), one.await());
    }
  }

  private Command rank(int rank, List<Object> wrapper, String... args) {
    return Command.of(
            wrapper,
            Command.javaLine(),
            "-XX:TieredStopAtLevel=1",
            "-XX:-UsePerfData",
            getClass().getName(),
            List.of(args))
        .env("TASKLIGHT_RANK", "" + rank)
        .env("TASKLIGHT_RANKS", "2")
        .env("TASKLIGHT_RENDEZVOUS", rendezvous.toString());
  }
}
