package dev.tasklight.comm.internal.transport;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tasklight.comm.internal.launch.Launch;
import dev.tasklight.comm.internal.launch.Transports;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class InOneJvmTest {
  @TempDir Path rendezvous;

  @ParameterizedTest
  @CsvSource({"local,2,on", "local,5,on", "tcp,2,on", "tcp,5,on", "tcp,5,off"})
  void keepsTheContract(String name, int ranks, String shm) throws Exception {
    List<Transport> job = Jobs.connect(name, ranks, rendezvous, shm);
    List<String> names =
        Jobs.together(
            ranks,
            rank -> {
              TransportContract.play(job.get(rank));
              return job.get(rank).name();
            });
    assertThat(names).containsOnly(name);
    assertThat(rendezvous).isEmptyDirectory();
  }

  @ParameterizedTest
  @CsvSource({"local,on", "tcp,on", "tcp,off"})
  void anAbortIsReportedOnceAfterTheLastFrame(String name, String shm) throws Exception {
    List<Transport> job = Jobs.connect(name, 3, rendezvous, shm);
    Jobs.together(
        3,
        rank -> {
          Endpoint self = new Endpoint(job.get(rank));
          self.barrier();
          if (rank == 2) {
            self.send(0, 7, new byte[100]);
            self.send(1, 7, new byte[100]);
            self.flush();
            self.transport.abort();
            return null;
          }
          self.pollUntil(() -> self.lost.containsKey(2));
          assertThat(self.receive(2).tag()).isEqualTo(7);
          for (int dropped = 0; dropped < 100; dropped++) {
            assertThat(self.transport.trySend(2, 0, new byte[100_000], 0, 100_000)).isTrue();
          }
          self.send(1 - rank, 8, new byte[1]);
          assertThat(self.receive(1 - rank).tag()).isEqualTo(8);
          assertThat(self.lost).containsOnlyKeys(2).doesNotContainValue("reported twice");
          self.transport.close();
          return null;
        });
  }

  @Test
  void oneRankNeedsNoLauncherWhateverItAsksFor() {
    Launch alone = Launch.detect(Map.of(), new String[0]);
    assertThat(Transports.open(alone, null).name()).isEqualTo("local");
    assertThat(Transports.open(alone, "mpi").name()).isEqualTo("local");
    assertThatThrownBy(() -> Transports.open(alone, "udp"))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining("'udp'");
  }

  @Test
  void aRankThatNeverStartsIsNamed() {
    Launch first = Jobs.launch(0, 2, rendezvous, Map.of("TASKLIGHT_START_TIMEOUT", "1"));
    assertThatThrownBy(() -> Transports.open(first, null))
        .isInstanceOf(TransportException.class)
        .hasMessageContaining("rank 1 left no word in " + rendezvous);
  }
}
