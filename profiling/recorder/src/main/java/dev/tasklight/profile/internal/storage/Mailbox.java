package dev.tasklight.profile.internal.storage;

import dev.tasklight.trace.internal.format.FileNames;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;

/** The subdirectory of a run where {@code ctl} and {@code top} leave requests and find replies. */
public record Mailbox(Path path) {
  public static final String REQUEST = ".request";
  public static final String REPLY = ".reply";

  /** Starts the line of a rank that did as it was asked. Any other line says why it did not. */
  public static final String DONE = "ok ";

  public static Mailbox of(Path runDirectory) {
    return new Mailbox(runDirectory.resolve("tasklight.ctl"));
  }

  /** Writes a file so that the other side sees all of it or nothing. */
  public void post(String name, String text) throws IOException {
    Path draft = Files.writeString(path.resolve(name + ".tmp"), text);
    Files.move(draft, path.resolve(name), StandardCopyOption.ATOMIC_MOVE);
  }

  /** Throws away what was meant for an earlier run. Done before a new one can be addressed. */
  void clear() throws IOException {
    if (Files.isDirectory(path)) {
      for (Path file : FileNames.list(path)) {
        if (file.getFileName().toString().matches("[0-9a-f]+\\.(request|reply)(\\.tmp)?")) {
          Files.deleteIfExists(file);
        }
      }
      if (FileNames.list(path).isEmpty()) {
        Files.delete(path);
      }
    }
  }
}
