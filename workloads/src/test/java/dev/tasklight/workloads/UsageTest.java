package dev.tasklight.workloads;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tasklight.testing.Command;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class UsageTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          nonesuch                      | no such example; choose from cholesky, workflow,
          chain --size 3                | unknown option '--size'; the arguments are [--n 100000]
          chain 3                       | unexpected argument '3'
          chain --n                     | --n needs a value
          chain --n --repeat 2          | --n needs a value
          chain --matrix=a.mtx          | unknown option '--matrix'
          chain -np 2                   | unexpected argument '-np'
          workflow --fast a.json        | unknown option '--fast'; the arguments are FILE.json [--scale 0.001]
          workflow @a.json              | cannot read @a.json
          cholesky --matrix=            | --matrix needs a value, as in --matrix FILE.mtx
          chain --n=2.5                 | --n must be a whole number from 1 to 2147483647, not '2.5'
          wavefront --n -1              | --n must be a whole number from 1 to 1000000, not '-1'
          jacobi --tolerance 0,1        | --tolerance must be a number from 1e-13 to 1, not '0,1'
          taskbench --type ring         | --type must be one of trivial, no_comm,
          workflow                      | the argument FILE.json is missing
          workflow /no/such.json        | cannot read /no/such.json
          cholesky --matrix /           | cannot read /
          cholesky --matrix a.mtx --n 4 | either --matrix or --n
          cholesky --n 1000000          | raise -Xmx or use more ranks
          """)
  void aWrongArgumentIsNamedOnceAndEndsEveryRankWithCode2(String command, String message) {
    assertThat(Job.run(3, command).error(2)).contains(message).doesNotContain("on rank 0");
  }

  @ParameterizedTest
  @CsvSource({
    "chain --bad --profile=trace(dir=out), 2",
    "cholesky --threads 1 --matrix typo.mtx, 2",
    "workflow --profile -- --help, 0"
  })
  void aProgramThatDoesNotStartLeavesAnEarlierTraceAlone(
      String command, int exitCode, @TempDir Path dir) throws IOException {
    Path earlier = Files.createFile(Files.createDirectory(dir.resolve("out")).resolve("trace.tlt"));
    Command.Result result =
        Command.quickJava(Workloads.class.getName(), List.of(command.split(" ")))
            .in(dir)
            .env("TASKLIGHT_PROFILE", "trace(dir=out)")
            .run();

    assertThat(result.exitCode()).isEqualTo(exitCode);
    assertThat(result.out() + result.err()).hasLineCount(1);
    try (Stream<Path> files = Files.walk(dir)) {
      assertThat(files).containsExactly(dir, dir.resolve("out"), earlier);
    }
  }

  @Test
  void everyProgramListsItsArguments() {
    for (String name : Workloads.names()) {
      assertThat(Job.run(2, name + " --help").values().get("usage"))
          .startsWith("tasklight example " + name + " ")
          .contains("[--");
    }
  }

  @Test
  void numbersIgnoreTheLocale() {
    Locale before = Locale.getDefault();
    Locale.setDefault(Locale.GERMANY);
    try {
      assertThat(Job.run(1, "cholesky --n 1e1").values().get("logdet")).matches("-\\d+\\.\\d+");
    } finally {
      Locale.setDefault(before);
    }
  }
}
