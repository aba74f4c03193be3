package dev.tasklight.cli.internal.command;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** What this process's standard output leads to. */
public final class StandardOutput {
  private static final Path PATH = Path.of("/dev/stdout");
  private static final int TYPE_BITS = 0xF000;
  private static final int PIPE = 0x1000;
  private static final int SOCKET = 0xC000;

  private StandardOutput() {}

  public static boolean is(Path file) {
    try {
      return Files.isSameFile(file, PATH);
    } catch (IOException e) {
      return false;
    }
  }

  /** Whether another program reads it, which may have seen enough, as {@code head} soon has. */
  public static boolean isPipe() {
    try {
      int type = (int) Files.getAttribute(PATH, "unix:mode") & TYPE_BITS;
      return type == PIPE || type == SOCKET;
    } catch (IOException | UnsupportedOperationException e) {
      return false;
    }
  }
}
