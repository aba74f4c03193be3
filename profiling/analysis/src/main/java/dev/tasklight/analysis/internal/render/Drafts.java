package dev.tasklight.analysis.internal.render;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Outputs that are written under other names, so that none replaces an older one until all are
 * whole. Closing deletes what was not published.
 */
public final class Drafts implements Closeable {
  private final Map<Path, Path> outputOfDraft = new HashMap<>();

  /** Where to write an output until it is published. */
  public Path of(Path output) throws IOException {
    Path parent = output.toAbsolutePath().getParent();
    if (parent == null || !Files.isDirectory(parent)) {
      throw new IOException(output + ": there is no directory " + parent);
    }
    Path draft = Path.of(output + "." + ProcessHandle.current().pid() + ".part");
    outputOfDraft.put(draft, output);
    return draft;
  }

  public void publish() throws IOException {
    for (Map.Entry<Path, Path> each : outputOfDraft.entrySet()) {
      Files.move(each.getKey(), each.getValue(), StandardCopyOption.ATOMIC_MOVE);
    }
  }

  @Override
  public void close() throws IOException {
    for (Path draft : outputOfDraft.keySet()) {
      deleteTree(draft);
    }
  }

  public static void deleteTree(Path path) throws IOException {
    if (Files.exists(path)) {
      try (Stream<Path> files = Files.walk(path)) {
        for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
          Files.delete(file);
        }
      }
    }
  }
}
