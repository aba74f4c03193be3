package dev.tasklight.comm.internal.transport;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tasklight.testing.Command;
import dev.tasklight.testing.Jdk;
import dev.tasklight.testing.Mpirun;
import dev.tasklight.testing.PrivateNetwork;
import dev.tasklight.testing.Requires;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class UnderMpirunTest {
  private static final String CONTRACT = TransportContract.class.getName();
  private static final String NO_LIBRARY = "-Dtasklight.mpi.library=/nowhere/libmpi.so";

  @ParameterizedTest
  @CsvSource({
    "OPEN_MPI,mpi,JDK_17,on",
    "OPEN_MPI,mpi,JDK_17,off",
    "OPEN_MPI,mpi,JDK_25,off",
    "OPEN_MPI,tcp,JDK_25,on",
    "MPICH,mpi,JDK_17,off",
    "MPICH,mpi,JDK_25,on",
    "MPICH,mpi,JDK_25,off",
    "MPICH,tcp,JDK_17,off"
  })
  void keepsTheContractAndPrintsNoWarning(Mpirun mpirun, String name, Jdk jdk, String shm) {
    Command.Result job =
        mpirun.ranks(3).with(quick(jdk), "-Dtasklight.shm=" + shm, CONTRACT, name).run();
    assertThat(job.outOrFail().lines())
        .containsExactlyInAnyOrderElementsOf(TransportContract.verdicts(3, name));
    assertThat(job.err()).isEmpty();
  }

  @ParameterizedTest
  @EnumSource
  void allRanksAgreeOnTcpIfOneHasNoLibraryAndSaySoOnce(Mpirun mpirun) {
    Command.Result job = secondRankWith(mpirun, NO_LIBRARY, "default");
    assertThat(job.outOrFail().lines())
        .containsExactlyInAnyOrderElementsOf(TransportContract.verdicts(2, "tcp"));
    assertThat(job.err().lines())
        .singleElement()
        .asString()
        .contains("using tcp", "rank 1", "/nowhere/libmpi.so");
  }

  @ParameterizedTest
  @CsvSource({"OPEN_MPI,JDK_25", "MPICH,JDK_17"})
  void mpjExpressKeepsTheContractWithoutItsDaemons(Mpirun mpirun, Jdk jdk) {
    Requires.that(Files.exists(Path.of("/usr/share/mpj")), "libmpj-java is not installed");
    Command.Result job =
        PrivateNetwork.enter().with(mpirun.line(3), quick(jdk), CONTRACT, "mpj").run();
    assertThat(job.outOrFail().lines())
        .containsExactlyInAnyOrderElementsOf(TransportContract.verdicts(3, "mpj"));
    assertThat(job.err()).isEmpty();
  }

  @Test
  void aRequestForMpiFailsRatherThanFallBack() {
    Command.Result job =
        Mpirun.OPEN_MPI.ranks(2).with(quick(Jdk.JDK_17), NO_LIBRARY, CONTRACT, "mpi").run();
    assertThat(job.exitCode()).isNotZero();
    assertThat(job.err()).contains("/nowhere/libmpi.so");
  }

  @Test
  void theOtherFamilysLibraryNeverRunsAsSeparateJobs() {
    Command.Result job =
        Mpirun.MPICH
            .ranks(2)
            .with(quick(Jdk.JDK_17), "-Dtasklight.mpi.library=libmpi.so.40", CONTRACT, "default")
            .run();
    assertThat(job.outOrFail().lines())
        .containsExactlyInAnyOrderElementsOf(TransportContract.verdicts(2, "tcp"));
    assertThat(job.err()).contains("libmpi.so.40 is not MPICH's");
  }

  @ParameterizedTest
  @EnumSource
  void aLibraryThatLacksAFunctionIsNamedWithIt(Jdk jdk, @TempDir Path directory)
      throws IOException {
    Path source =
        Files.writeString(
            directory.resolve("stub.c"),
            """
            #include <string.h>
            int MPI_Get_library_version(char *text, int *n) { strcpy(text, "MPICH"); return 0; }
            int MPI_Finalized(int *flag) { *flag = 0; return 0; }
            int MPI_Initialized(int *flag) { *flag = 1; return 0; }
            int MPI_Query_thread(int *level) { *level = 3; return 0; }
            """);
    Path stub = directory.resolve("libstub.so");
    Command.of(Requires.program("gcc"), "-shared", "-fPIC", "-o", stub, source).run().outOrFail();
    Command.Result job =
        Mpirun.MPICH
            .ranks(2)
            .with(quick(jdk), "-Dtasklight.mpi.library=" + stub, CONTRACT, "mpi")
            .run();
    assertThat(job.exitCode()).isNotZero();
    assertThat(job.err()).contains("cannot call " + stub, "looking up function 'MPI_");
  }

  private static Command.Result secondRankWith(Mpirun mpirun, String option, String name) {
    List<Object> java = quick(Jdk.JDK_17);
    return mpirun
        .ranks(1)
        .with(java, CONTRACT, name, ":", "-np", 1, java, option, CONTRACT, name)
        .run();
  }

  static List<Object> quick(Jdk jdk) {
    return List.of(jdk.javaLine(), "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC");
  }
}
