package dev.tasklight.analysis.internal.view;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SummaryIdTest {
  @TempDir Path directory;

  private String checksumOfJar(String contents, long timeMs) throws IOException {
    Path jar = Files.writeString(directory.resolve("code.jar"), contents);
    Files.setLastModifiedTime(jar, FileTime.fromMillis(timeMs));
    return SummaryId.checksumOf(jar);
  }

  @Test
  void aBuildIsKnownByItsContentsAndNotByItsTime() throws IOException {
    assertThat(checksumOfJar("one", 0))
        .isEqualTo(checksumOfJar("one", 5_000))
        .isNotEqualTo(checksumOfJar("two", 0));
  }
}
