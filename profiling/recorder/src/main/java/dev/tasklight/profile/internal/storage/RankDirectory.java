package dev.tasklight.profile.internal.storage;

import dev.tasklight.trace.internal.format.FileNames;
import java.io.IOException;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/**
 * Where one rank's files are. Not thread-safe.
 *
 * <p>A rank records from its start, but its program may yet refuse its arguments. So if the run's
 * directory holds an earlier run, the new files wait in a subdirectory until the rank claims it.
 * They are then renamed, which open and mapped files do not notice.
 *
 * <p>Ranks claim without a message, since an annotation can come at any time. Each moves aside only
 * files whose names no other rank of this job will write, so none can move another's new file.
 */
final class RankDirectory {
  private final RunId run;
  private final RankInfo rank;
  private final Path home;
  private final boolean isNew;
  private Path current;

  RankDirectory(RunId run, RankInfo rank) throws IOException {
    this.run = run;
    this.rank = rank;
    home = Path.of(run.directory());
    isNew = run.isNewDirectory() || !Files.exists(home);
    Files.createDirectories(home);
    // A host that does not share rank 0's directory has a copy, with leftovers of its own.
    List<Path> leftovers = EarlierRun.files(home, this::isOwn);
    if (run.displacesEarlierRun()) {
      current = Files.createDirectories(home.resolve("pending-" + Long.toHexString(run.id())));
    } else {
      if (!leftovers.isEmpty()) {
        EarlierRun.moveAside(leftovers, home.resolve(EarlierRun.unusedSubdirectory(home)));
      }
      current = home;
    }
  }

  Path path() {
    return current;
  }

  Path resolve(String name) {
    return current.resolve(name);
  }

  /** Moves the earlier run aside, and this rank's files into its place. */
  void claim() throws IOException {
    if (current.equals(home)) {
      return;
    }
    Path aside = home.resolve(run.aside());
    if (Files.exists(aside.resolve(FileNames.rankFile(rank.rank())))) {
      // Rank 0 chose the name without seeing this host's copy of the directory.
      aside = home.resolve(EarlierRun.unusedSubdirectory(home));
    }
    EarlierRun.moveAside(EarlierRun.files(home, file -> isOwn(file) || isOfNoRank(file)), aside);
    for (Path file : ownFiles()) {
      Files.move(file, home.resolve(file.getFileName()));
    }
    Path pending = current;
    current = home;
    removeIfEmpty(pending);
  }

  /** Removes this rank's files. The last rank to do so removes what directories the run made. */
  void discard() throws IOException {
    for (Path file : ownFiles()) {
      Files.deleteIfExists(file);
    }
    if (!current.equals(home)) {
      removeIfEmpty(current);
    }
    if (isNew) {
      removeIfEmpty(home);
    }
  }

  private List<Path> ownFiles() throws IOException {
    return EarlierRun.files(current, this::isOwn);
  }

  private boolean isOwn(Path file) {
    return FileNames.rankOf(file) == rank.rank();
  }

  /** The merged trace, its pages, and the files of an earlier job's further ranks. */
  private boolean isOfNoRank(Path file) {
    int named = FileNames.rankOf(file);
    return named < 0 || named >= rank.ranks();
  }

  private static void removeIfEmpty(Path directory) throws IOException {
    try {
      Files.deleteIfExists(directory);
    } catch (DirectoryNotEmptyException anotherRankIsStillThere) {
      return;
    }
  }
}
