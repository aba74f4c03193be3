package dev.tasklight.comm.internal.transport;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

class AffinityTest {
  @Test
  void aThreadThatHasMovedMayStillUseAllItsCores() throws IOException {
    Libc.process();
    List<String> before = allowedCores();
    Affinity.moveUnlessCrowded(1);
    assertThat(allowedCores()).isNotEmpty().isEqualTo(before);
  }

  @Test
  void theHostsRunnableThreadsIncludeThisOne() {
    assertThat(Affinity.runnableThreads()).isBetween(1, 1_000_000);
  }

  private static List<String> allowedCores() throws IOException {
    return Files.readAllLines(Path.of("/proc/thread-self/status")).stream()
        .filter(line -> line.startsWith("Cpus_allowed"))
        .toList();
  }
}
