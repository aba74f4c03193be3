package dev.tasklight.comm.internal.launch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tasklight.comm.internal.transport.Exchange;
import dev.tasklight.comm.internal.transport.Jobs;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FileExchangeTest {
  private static final Duration PATIENCE = Duration.ofSeconds(30);

  @TempDir Path directory;

  @Test
  void aRankThatGivesUpLeavesNothingBehind() {
    Exchange alone = new FileExchange(directory, 1, 2, Duration.ofMillis(20));
    assertThatThrownBy(() -> alone.allGather("one")).hasMessageContaining("rank 0 left no word");
    assertThat(directory).isEmptyDirectory();
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1})
  void theWordOfAKilledJobIsIgnoredWhicheverRankComesFirst(int first) throws Exception {
    Files.writeString(fileOfRankOnesWord(), "stale");
    FutureTask<List<String>> early = startAndLetWait(first);
    assertThat(exchange(1 - first).allGather("word" + (1 - first)))
        .containsExactly("word0", "word1")
        .isEqualTo(early.get());
    assertThat(directory).isEmptyDirectory();
  }

  @Test
  void roundsDoNotMix() throws Exception {
    Jobs.together(
        3,
        rank -> {
          Exchange exchange = new FileExchange(directory, rank, 3, PATIENCE);
          for (int round = 0; round < 20; round++) {
            assertThat(exchange.allGather(round + ":" + rank))
                .containsExactly(round + ":0", round + ":1", round + ":2");
          }
          return null;
        });
    assertThat(directory).isEmptyDirectory();
  }

  /** Watches a whole job to learn the name. */
  private Path fileOfRankOnesWord() throws Exception {
    FutureTask<List<String>> one = startAndLetWait(1);
    try (Stream<Path> files = Files.list(directory)) {
      Path word = files.findFirst().orElseThrow();
      assertThat(exchange(0).allGather("word0")).isEqualTo(one.get());
      return word;
    }
  }

  private FutureTask<List<String>> startAndLetWait(int rank) throws InterruptedException {
    FutureTask<List<String>> words =
        new FutureTask<>(() -> exchange(rank).allGather("word" + rank));
    Thread thread = new Thread(words);
    thread.start();
    while (thread.isAlive() && thread.getState() != Thread.State.TIMED_WAITING) {
      Thread.sleep(1);
    }
    return words;
  }

  private Exchange exchange(int rank) {
    return new FileExchange(directory, rank, 2, PATIENCE);
  }
}
