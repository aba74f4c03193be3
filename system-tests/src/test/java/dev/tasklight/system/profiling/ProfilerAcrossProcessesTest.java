package dev.tasklight.system.profiling;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tasklight.World;
import dev.tasklight.profile.Region;
import dev.tasklight.system.support.InProcess;
import dev.tasklight.system.support.Launching;
import dev.tasklight.system.support.ProfiledJobs;
import dev.tasklight.testing.Command;
import dev.tasklight.testing.Mpirun;
import dev.tasklight.testing.Requires;
import dev.tasklight.trace.Trace;
import dev.tasklight.trace.TraceVisitor;
import dev.tasklight.trace.TracedRegion;
import dev.tasklight.trace.TracedThread;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.LongAdder;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Ranks in processes of their own, some with a clock or a disk of their own as well. */
class ProfilerAcrossProcessesTest {
  @TempDir Path dir;

  private static void requireNamespaces() {
    Requires.root();
    Requires.program("unshare");
    Requires.that(
        Command.of("unshare", "--mount", "--time", "--fork", "true").run().exitCode() == 0,
        "this test needs mount and time namespaces");
  }

  private Command.Result run(Command command, String profile) {
    return command
        .with(Command.javaLine(), Launching.QUICK_JVM, Program.class.getName(), "--threads", 1)
        .in(dir)
        .env("TASKLIGHT_PROFILE", profile)
        .run();
  }

  /** Rank 3 reaches rank 0 only through rank 2, with its clock probes and with its files. */
  @Test
  void ranksWithTheirOwnClocksAndDisksAreGatheredAndAlignedWithWhatTheyDidBeforeTheyJoined()
      throws IOException {
    requireNamespaces();
    Path out = Files.createDirectory(dir.resolve("out"));
    String elsewhere =
        "[ $OMPI_COMM_WORLD_RANK = 0 ] && exec \"$@\"; exec unshare --mount --time --fork"
            + " --monotonic ${OMPI_COMM_WORLD_RANK}000"
            + " sh -c 'mount -t tmpfs none out && \"$@\" && echo left: $(ls out).' sh \"$@\"";
    Command.Result result =
        run(Mpirun.OPEN_MPI.ranks(4).with("sh", "-c", elsewhere, "sh"), "trace(dir=out),report");

    assertThat(result.outOrFail().lines()).filteredOn("left: ."::equals).hasSize(3);
    assertThat(result.err()).containsPattern("\nreading .* 4\n");
    assertThat(out.toFile().list()).containsExactly("trace.tlt");
    JsonNode check = ProfiledJobs.json("check", out);
    assertThat(check.get("receives_before_send").asLong()).isZero();
    for (int rank = 1; rank < 4; rank++) {
      JsonNode clock = check.get("clocks").get(rank);
      long uncertaintyNs = clock.get("uncertainty_ns").asLong();
      assertThat(uncertaintyNs).as("known better than by the wall clock").isLessThan(1_000_000_000);
      assertThat(clock.get("offset_ns").asLong())
          .isCloseTo(rank * 1_000_000_000_000L, within(uncertaintyNs));
    }
    System.out.println(check.get("clocks"));
    assertThat(ProfiledJobs.json("report", out).at("/tasks/count").asLong())
        .isEqualTo(2 * Program.HOPS);
    assertThat(ranksWithRegion(out)).containsExactlyInAnyOrder(0, 1, 2, 3);
  }

  @Test
  void aLoneRankContinuesTheTraceThatAnAnnotationStarted() throws IOException {
    run(Command.of(), "trace(dir=out)").outOrFail();
    assertThat(dir.resolve("out").toFile().list()).containsExactly("trace.tlt");
    assertThat(ProfiledJobs.json("report", dir.resolve("out")).get("workers").asInt()).isEqualTo(1);
    assertThat(ranksWithRegion(dir.resolve("out"))).containsExactly(0);
  }

  @Test
  void aFullDiskCostsTheProgramNothingAndTheTraceSaysWhatItLacks() throws IOException {
    requireNamespaces();
    Files.createDirectory(dir.resolve("out"));
    String small = "mount -t tmpfs -o size=3400k none out && \"$@\" && cp -r out saved";
    Command.Result result =
        run(
            Command.of("unshare", "--mount", "sh", "-c", small, "sh"),
            "trace(dir=out,max-size=1GB)");

    assertThat(result.outOrFail()).contains("leaves: " + Program.HOPS);
    assertThat(result.err()).containsOnlyOnce("cannot write its trace");
    Command.Result check = InProcess.tasklight("check", dir.resolve("saved"), "--json");
    assertThat(check.exitCode()).isEqualTo(1);
    assertThat(ProfiledJobs.json(check.out()).get("dropped_events").asLong()).isPositive();
  }

  @Test
  void byDefaultATraceLeavesASmallDiskToTheProgramAndSaysWhatItLacks() throws IOException {
    requireNamespaces();
    Files.createDirectory(dir.resolve("out"));
    String small = "mount -t tmpfs -o size=3400k none out && \"$@\" && cp -r out saved";
    Command.Result result =
        run(Command.of("unshare", "--mount", "sh", "-c", small, "sh"), "trace(dir=out)");

    assertThat(result.outOrFail()).contains("leaves: " + Program.HOPS);
    assertThat(result.err()).containsOnlyOnce("a tenth of the free space");
    assertThat(Files.size(dir.resolve("saved/trace.tlt"))).isLessThan(3400 * 1024 / 20);
    assertThat(InProcess.tasklight("check", dir.resolve("saved")).outOrFail())
        .contains("its size limit left events out");
    assertThat(InProcess.tasklight("report", dir.resolve("saved")).outOrFail())
        .contains("The size limit dropped");
  }

  @Test
  void aSpoolThatOneRankCannotUseLeavesAnEarlierTraceInPlace() throws IOException {
    Path earlier = Files.createFile(Files.createDirectory(dir.resolve("out")).resolve("trace.tlt"));
    Files.createFile(Files.createDirectory(dir.resolve("elsewhere")).resolve("spool"));
    String elsewhere = "[ $PMI_RANK = 0 ] || cd elsewhere; exec \"$@\"";
    Command.Result result =
        run(Mpirun.MPICH.ranks(2).with("sh", "-c", elsewhere, "sh"), "trace(dir=out,spool=spool)");

    assertThat(result.exitCode()).isNotZero();
    assertThat(result.err()).contains("on rank 1", "cannot write to the spool directory");
    assertThat(earlier).exists();
    assertThat(dir.resolve("out").toFile().list()).containsExactly("trace.tlt");
  }

  @Test
  void aDirectoryThatOneRankCannotWriteIsRefusedBeforeAnyTaskRuns() throws IOException {
    requireNamespaces();
    Files.createDirectory(dir.resolve("out"));
    String readOnlyThere =
        "[ $PMI_RANK = 0 ] && exec \"$@\";"
            + " exec unshare --mount sh -c 'mount -t tmpfs -r none out && exec \"$@\"' sh \"$@\"";
    Command.Result result =
        run(Mpirun.MPICH.ranks(2).with("sh", "-c", readOnlyThere, "sh"), "trace(dir=out)");
    assertThat(result.exitCode()).isNotZero();
    assertThat(result.out()).doesNotContain("leaves");
    assertThat(result.err()).contains("rank 1: cannot write a trace to", "Read-only file system");
  }

  @Test
  void aFilterFileThatOneRankLacksIsRefusedWithThatRanksName() throws IOException {
    Files.writeString(dir.resolve("filter"), "SCOREP_REGION_NAMES_BEGIN SCOREP_REGION_NAMES_END");
    Files.createDirectory(dir.resolve("elsewhere"));
    String elsewhere = "[ $PMI_RANK = 0 ] || cd elsewhere; exec \"$@\"";
    Command.Result result =
        run(Mpirun.MPICH.ranks(2).with("sh", "-c", elsewhere, "sh"), "report,filter=filter");
    assertThat(result.exitCode()).isNotZero();
    assertThat(result.err()).containsPattern("UsageException: on rank 1: .*filter");
  }

  private static List<Integer> ranksWithRegion(Path path) throws IOException {
    List<Integer> ranks = new ArrayList<>();
    try (Trace trace = Trace.open(path)) {
      trace.read(
          new TraceVisitor() {
            @Override
            public void regionBegin(
                TracedThread thread, long timeNs, TracedRegion region, long iteration) {
              ranks.add(thread.rank());
            }
          });
    }
    return ranks;
  }

  static final class Program {
    static final int HOPS = 30_000;

    public static void main(String[] args) {
      Region.phase("reading").enter().close();
      try (World world = World.init(args)) {
        LongAdder leaves = new LongAdder();
        ProfiledJobs.chains(world, k -> k + ProfiledJobs.CHAINS < HOPS, k -> leaves.increment());
        System.out.println("leaves: " + leaves);
      }
    }
  }
}
