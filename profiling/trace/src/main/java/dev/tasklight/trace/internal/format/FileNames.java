package dev.tasklight.trace.internal.format;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The names of the files in a run's directory. */
public final class FileNames {
  public static final String MERGED = "trace.tlt";
  public static final String SUMMARY_SUFFIX = ".summary";
  private static final String RANK_PREFIX = "rank-";
  private static final String PART_SUFFIX = ".tlr";
  private static final String COPY = "copy";
  private static final String RING_SUFFIX = ".ring";

  private static final Pattern OF_A_RANK = Pattern.compile(RANK_PREFIX + "([0-9]{1,7})[.]");

  private FileNames() {}

  public static String rankFile(int rank) {
    return RANK_PREFIX + rank + PART_SUFFIX;
  }

  /** A further file of blocks: a segment, the rank's state, or a copy of its open chunks. */
  public static String part(int rank, String part) {
    return RANK_PREFIX + rank + "." + part + PART_SUFFIX;
  }

  /** One of a rank's files, as rank 0 fetched it from another host. */
  public static String copy(int rank, int number) {
    return part(rank, COPY + number);
  }

  public static String ring(int rank, int number) {
    return RANK_PREFIX + rank + "." + number + RING_SUFFIX;
  }

  public static boolean isPart(Path file) {
    return rankOf(file) >= 0 && file.toString().endsWith(PART_SUFFIX);
  }

  public static boolean isRing(Path file) {
    return rankOf(file) >= 0 && file.toString().endsWith(RING_SUFFIX);
  }

  /** The rank that a file is named after, or -1. */
  public static int rankOf(Path file) {
    Matcher name = OF_A_RANK.matcher(String.valueOf(file.getFileName()));
    return name.lookingAt() ? Integer.parseInt(name.group(1)) : -1;
  }

  /** Whether a file starts as ours do, or was cut off before it could. */
  public static boolean isOursOrEmpty(Path file) throws IOException {
    if (!Files.isRegularFile(file)) {
      return false;
    }
    ByteBuffer start = firstBytes(file, Long.BYTES);
    return start.limit() == 0 || (start.limit() == Long.BYTES && start.getLong(0) == Blocks.MAGIC);
  }

  /** Whether the first block of a file is one of this run's. */
  public static boolean isOfRun(Path file, long run) throws IOException {
    if (!Files.isRegularFile(file)) {
      return false;
    }
    int at = Blocks.FILE_HEADER_BYTES + Blocks.RUN;
    ByteBuffer start = firstBytes(file, at + Long.BYTES);
    return start.limit() == at + Long.BYTES
        && start.getLong(0) == Blocks.MAGIC
        && start.getLong(at) == run;
  }

  private static ByteBuffer firstBytes(Path file, int most) throws IOException {
    try (InputStream in = Files.newInputStream(file)) {
      return Blocks.wrap(in.readNBytes(most));
    }
  }

  /**
   * The parts of a directory that are to be read. A rank's own files are preferred to rank 0's
   * copies of them, which are empty or cut short if the job was killed while rank 0 fetched them.
   */
  public static List<Path> partsToRead(Path directory) throws IOException {
    return list(directory).stream().filter(file -> isPart(file) && !isSpareCopy(file)).toList();
  }

  private static boolean isSpareCopy(Path part) {
    int rank = rankOf(part);
    return String.valueOf(part.getFileName()).startsWith(RANK_PREFIX + rank + "." + COPY)
        && Files.exists(part.resolveSibling(rankFile(rank)));
  }

  /** The files of a directory, by rank and then by name. */
  public static List<Path> list(Path directory) throws IOException {
    List<Path> files = new ArrayList<>();
    try (DirectoryStream<Path> entries = Files.newDirectoryStream(directory)) {
      entries.forEach(files::add);
    }
    files.sort(Comparator.comparingInt(FileNames::rankOf).thenComparing(Comparator.naturalOrder()));
    return files;
  }
}
