package dev.tasklight.analysis.internal.view;

import dev.tasklight.analysis.internal.window.Selection;
import dev.tasklight.trace.Trace;
import dev.tasklight.trace.TracedRank;
import dev.tasklight.trace.internal.merge.RunFiles;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.URISyntaxException;
import java.nio.charset.StandardCharsets;
import java.nio.file.FileSystemNotFoundException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.Stream;
import java.util.zip.CRC32C;
import java.util.zip.CheckedInputStream;

/** Identifies all that a summary depends on: the trace as it is now, and the code that reads it. */
final class SummaryId {
  /** Another build may number the nodes differently, store other fields or draw other findings. */
  private static final List<String> BUILD = List.of(codeOf(Viewer.class), codeOf(Trace.class));

  private SummaryId() {}

  static UUID of(Selection selection, Path trace) throws IOException {
    List<Object> facts = new ArrayList<>(BUILD);
    for (Path file : RunFiles.filesOf(trace)) {
      facts.add(stateOf(file));
    }
    // A running job writes to mapped files, whose sizes and times need not change.
    for (TracedRank rank : selection.ranks()) {
      facts.add(List.of(rank.state(), rank.events(), rank.endNs()));
    }
    return UUID.nameUUIDFromBytes(facts.toString().getBytes(StandardCharsets.UTF_8));
  }

  /**
   * A copy can keep a file's size and modification time, as when a good one replaces a damaged one.
   * It cannot keep the ctime, which also changes with the permissions.
   */
  private static String stateOf(Path file) throws IOException {
    try {
      return new TreeMap<>(Files.readAttributes(file, "unix:size,lastModifiedTime,ctime"))
          .toString();
    } catch (NoSuchFileException removedByItsRunningJob) {
      return "removed";
    }
  }

  /** Code that cannot be read, as in a nested jar, matches no earlier start's. */
  private static String codeOf(Class<?> type) {
    try {
      return checksumOf(Path.of(type.getProtectionDomain().getCodeSource().getLocation().toURI()));
    } catch (IOException
        | URISyntaxException
        | FileSystemNotFoundException
        | IllegalArgumentException e) {
      return UUID.randomUUID().toString();
    }
  }

  /**
   * The checksum of a jar or a directory of classes. Their times would not do, since container
   * images and reproducible packages give every build the same.
   */
  static String checksumOf(Path code) throws IOException {
    CRC32C checksum = new CRC32C();
    try (Stream<Path> files = Files.walk(code, FileVisitOption.FOLLOW_LINKS)) {
      for (Path file : files.filter(Files::isRegularFile).sorted().toList()) {
        try (InputStream in = new CheckedInputStream(Files.newInputStream(file), checksum)) {
          in.transferTo(OutputStream.nullOutputStream());
        }
      }
    }
    return Long.toHexString(checksum.getValue());
  }
}
