package dev.tasklight;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tasklight.testing.Command;
import dev.tasklight.testing.Mpirun;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Processes that flood each other, with a budget of a few messages. */
class FloodsIT {
  @ParameterizedTest
  @CsvSource({"mpi,on,3,1,8k", "mpi,off,2,2,100k", "tcp,on,2,2,1k", "tcp,off,3,1,100k"})
  void neverDeadlock(String transport, String shm, int ranks, int threads, String budget) {
    Command job =
        Mpirun.OPEN_MPI
            .ranks(ranks)
            .with(Command.javaLine(), "-XX:TieredStopAtLevel=1", Floods.class.getName())
            .with("--transport=" + transport, "--threads=" + threads, ranks + threads)
            .env("TASKLIGHT_SHM", shm)
            .env("TASKLIGHT_BACKLOG", budget);
    assertThat(job.run().outOrFail()).contains("all sums are right");
  }
}
