package dev.tasklight.system.workloads;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tasklight.testing.Command;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The launcher returns only once every rank has ended, so a job that hangs fails these tests. */
class BadInputIT {
  private static final String DIAGONAL =
      "%%MatrixMarket matrix coordinate real symmetric\n4 4 4\n1 1 1\n2 2 1\n3 3 1\n4 4 ";

  @TempDir Path directory;

  @ParameterizedTest
  @EnumSource(names = {"OPEN_MPI", "MPICH", "WITHOUT_MPI"})
  void aMatrixThatIsNotPositiveDefiniteFailsATaskOnOneRankAndEndsAll(Launched launched)
      throws IOException {
    Files.writeString(directory.resolve("a.mtx"), DIAGONAL + "-1");

    assertEnds(
        launched.example(2, "cholesky --tile 1 --matrix a.mtx"),
        1,
        "not positive definite: pivot 4 of 4");
  }

  @Test
  void aMalformedMatrixIsNamedWithItsLine() throws IOException {
    Files.writeString(directory.resolve("a.mtx"), DIAGONAL + "one");

    assertEnds(
        Launched.MPICH.example(2, "cholesky --matrix a.mtx"), 2, "a.mtx: line 6: 'one' is not");
  }

  @Test
  void aWrongOptionIsNamed() {
    assertEnds(Launched.OPEN_MPI.example(2, "cholesky --tiles 4"), 2, "unknown option '--tiles'");
  }

  @Test
  void aWrongProfileStringIsNamed() {
    assertEnds(Launched.MPICH.example(3, "chain --profile=tarce"), 2, "unknown item 'tarce'");
  }

  @Test
  void aFileThatOneRankLacksEndsTheOtherToo() throws IOException {
    Files.writeString(directory.resolve("a.mtx"), DIAGONAL + "1");
    Command job =
        Launched.OPEN_MPI
            .example(1, "cholesky --matrix a.mtx")
            .with(":", "-np", 1, Launched.TASKLIGHT, "example", "cholesky", "--matrix", "b.mtx");

    assertEnds(job, 2, "cannot read b.mtx (No such file or directory) (on rank 1)");
  }

  private void assertEnds(Command job, int exitCode, String cause) {
    Command.Result result = job.in(directory).env("LC_ALL", "C").run();

    assertThat(result.err()).containsOnlyOnce(cause).doesNotContain("\tat ");
    assertThat(result.out()).doesNotContain("logdet");
    assertThat(result.exitCode()).as(result.err()).isEqualTo(exitCode);
  }
}
