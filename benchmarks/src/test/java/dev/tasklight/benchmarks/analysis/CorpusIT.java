package dev.tasklight.benchmarks.analysis;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tasklight.benchmarks.analysis.corpus.Corpus;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The programs of the corpus whose cause shows even on a loaded machine, if not first. */
class CorpusIT {
  @TempDir Path directory;

  @ParameterizedTest
  @EnumSource(names = {"FOLD", "LATE_HALVES", "SHARED_CORE"})
  void theReportNamesTheCause(Corpus program) {
    Bench bench = new Bench(directory);
    assertThat(CorpusCheck.Outcome.of(bench.corpus(program, true, 0)).kinds())
        .contains(program.kind());
  }
}
