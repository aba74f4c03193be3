package dev.tasklight.cli.internal.run;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tasklight.testing.Command;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HeapTest {
  private static final long GIB = 1L << 30;

  @TempDir Path root;

  private void write(String file, Object text) throws IOException {
    Files.createDirectories(root.resolve(file).getParent());
    Files.writeString(root.resolve(file), text + "\n");
  }

  @ParameterizedTest
  @CsvSource({
    "0::, '', memory.max, max",
    "4:memory:, memory, memory.limit_in_bytes, 9223372036854771712"
  })
  void aLimitOnAParentGroupCounts(String line, String mount, String file, String none)
      throws IOException {
    write("proc/meminfo", "MemTotal:       25165824 kB");
    write("proc/self/cgroup", line + "/slurm/job_7/step_0/task_1");
    String job = "sys/fs/cgroup/" + mount + "/slurm/job_7/";
    write(job + "step_0/task_1/" + file, none);
    assertThat(Memory.read(root)).isEqualTo(new Memory(24 * GIB, 24 * GIB));
    write(job + file, 2 * GIB);
    assertThat(Memory.read(root)).isEqualTo(new Memory(24 * GIB, 2 * GIB));
  }

  @Test
  void onlyAHeapThatWouldRejectOurArchiveGoesWithoutIt() {
    Memory large = new Memory(64 * GIB, 64 * GIB);
    String reset = "-XX:SharedArchiveFile=";
    assertThat(Heap.options(large, 1, List.of())).contains(reset);
    assertThat(Heap.options(large, 2, List.of())).doesNotContain(reset);
    assertThat(Heap.options(large, 1, List.of("-Xmx8192m"))).doesNotContain(reset);
    assertThat(Heap.options(large, 2, List.of("-Xmx40G"))).contains(reset);
  }

  @Test
  void suchAHeapStillSharesTheJdksClasses() {
    Command.Result java =
        Command.of(Job.java(), "-XX:SharedArchiveFile=" + root.resolve("ours.jsa"))
            .with(Heap.options(new Memory(GIB, GIB), 1, List.of("-Xmx40g")), "-Xmx40g", "--version")
            .run();
    assertThat(java.outOrFail()).contains("sharing");
  }
}
