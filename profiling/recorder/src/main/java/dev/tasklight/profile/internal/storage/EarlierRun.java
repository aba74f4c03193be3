package dev.tasklight.profile.internal.storage;

import dev.tasklight.profile.internal.config.ProfileException;
import dev.tasklight.trace.internal.format.FileNames;
import dev.tasklight.trace.internal.support.Log;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/** What an earlier run left in a directory. It is moved to a subdirectory, never overwritten. */
final class EarlierRun {
  private static final Set<String> PAGES = Set.of("trace.html", "trace-window.html");
  private static final String PAGE_MARK = "<meta name=\"generator\" content=\"Tasklight\">";
  private static final int PAGE_HEAD_BYTES = 256;

  private EarlierRun() {}

  /**
   * Its files, among those chosen.
   *
   * @throws ProfileException if a file of the user's has one of our names
   */
  static List<Path> files(Path directory, Predicate<Path> chosen) throws IOException {
    List<Path> earlier = new ArrayList<>();
    for (Path file : FileNames.list(directory)) {
      if (chosen.test(file) && isOfARun(file)) {
        earlier.add(file);
      }
    }
    return earlier;
  }

  /** The first of {@code earlier}, {@code earlier-2} and so on that is free. */
  static String unusedSubdirectory(Path directory) {
    String name = "earlier";
    for (int n = 2; Files.exists(directory.resolve(name), LinkOption.NOFOLLOW_LINKS); n++) {
      name = "earlier-" + n;
    }
    return name;
  }

  /** Several ranks may do this at once, and with some of the same files. */
  static void moveAside(List<Path> files, Path aside) throws IOException {
    if (aside.toFile().mkdir()) {
      Log.info("moved the run that was in " + aside.getParent() + " to " + aside);
    }
    for (Path file : files) {
      try {
        Files.move(file, aside.resolve(file.getFileName()));
      } catch (IOException e) {
        if (Files.exists(file, LinkOption.NOFOLLOW_LINKS)) {
          throw e;
        }
      }
    }
  }

  private static boolean isOfARun(Path file) throws IOException {
    try {
      if (!hasOurName(file)) {
        return isPage(file) || file.endsWith(FileNames.MERGED + FileNames.SUMMARY_SUFFIX);
      }
      if (!FileNames.isOursOrEmpty(file) && Files.exists(file, LinkOption.NOFOLLOW_LINKS)) {
        throw new ProfileException(
            file + " is in the way, and is not a trace; choose another dir=");
      }
      return true;
    } catch (NoSuchFileException anotherRankMovedIt) {
      return false;
    }
  }

  /** What {@code tasklight view DIR} wrote would otherwise seem to show the new run. */
  private static boolean isPage(Path file) throws IOException {
    if (!PAGES.contains(file.getFileName().toString())
        || !Files.isRegularFile(file, LinkOption.NOFOLLOW_LINKS)
        || !Files.isReadable(file)) {
      return false;
    }
    try (InputStream in = Files.newInputStream(file)) {
      return new String(in.readNBytes(PAGE_HEAD_BYTES), StandardCharsets.UTF_8).contains(PAGE_MARK);
    }
  }

  private static boolean hasOurName(Path file) {
    Path finalName = file.resolveSibling(file.getFileName().toString().replace(".tmp", ""));
    return FileNames.isPart(finalName)
        || FileNames.isRing(finalName)
        || file.endsWith(FileNames.MERGED);
  }
}
