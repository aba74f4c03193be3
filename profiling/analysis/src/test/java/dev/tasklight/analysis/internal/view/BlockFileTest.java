package dev.tasklight.analysis.internal.view;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BlockFileTest {
  private static final byte[] HEADING = {'a'};
  private static final byte[] FIRST = {1, 2, 3};
  private static final byte[] LAST = {4, 5};

  @TempDir Path directory;

  private Path write(String name, byte[] heading) throws IOException {
    Path path = directory.resolve(name);
    try (BlockFile file = BlockFile.temporary(heading);
        FileChannel copy =
            FileChannel.open(path, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE)) {
      file.append(FIRST);
      file.appendLast(LAST);
      file.copyTo(copy);
    }
    return path;
  }

  private static boolean isReadWithoutComplaint(Path path) {
    try (BlockFile file = BlockFile.open(path, HEADING)) {
      file.read(HEADING.length);
      file.readLast();
      return true;
    } catch (IOException | BlockFile.DamagedException e) {
      return false;
    }
  }

  @Test
  void everyChangedByteAndEveryCutIsNoticed() throws IOException {
    Path path = write("summary", HEADING);
    byte[] good = Files.readAllBytes(path);
    try (BlockFile file = BlockFile.open(path, HEADING)) {
      assertThat(file.read(HEADING.length)).isEqualTo(FIRST);
      assertThat(file.readLast()).isEqualTo(LAST);
    }
    try (FileChannel file = FileChannel.open(path, StandardOpenOption.WRITE)) {
      for (int at = 0; at < good.length; at++) {
        // The last change is by 256, which restores the byte.
        for (int change = 1; change <= 256; change++) {
          file.write(ByteBuffer.wrap(new byte[] {(byte) (good[at] + change)}), at);
          assertThat(isReadWithoutComplaint(path))
              .as("byte %d plus %d", at, change)
              .isEqualTo(change == 256);
        }
      }
    }
    for (int length = 0; length < good.length; length++) {
      Files.write(path, Arrays.copyOf(good, length));
      assertThat(isReadWithoutComplaint(path)).as("cut to %d", length).isFalse();
    }
  }

  @Test
  void anotherSummaryCopiedOverAnOpenOneIsNotRead() throws IOException {
    Path path = write("summary", HEADING);
    try (BlockFile file = BlockFile.open(path, HEADING)) {
      Files.write(path, Files.readAllBytes(write("other", new byte[] {'b'})));
      assertThatThrownBy(() -> file.read(HEADING.length))
          .isInstanceOf(BlockFile.DamagedException.class);
    }
  }
}
