package dev.tasklight.comm.internal.launch;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;

/**
 * Exchanges words through a directory that all ranks see. Each rank leaves its word for rank 0,
 * which leaves the whole list for each rank. Only the owner can read the files, and whoever reads
 * one deletes it.
 */
final class FileExchange implements Exchange {
  private static final long LONGEST_PAUSE_NS = 50_000_000;

  private final Path directory;
  private final int rank;
  private final int ranks;
  private final Duration patience;
  private boolean madeDirectory;

  FileExchange(Path directory, int rank, int ranks, Duration patience) {
    this.directory = directory;
    this.rank = rank;
    this.ranks = ranks;
    this.patience = patience;
  }

  @Override
  public List<String> allGather(String word) throws IOException {
    madeDirectory |= !Files.exists(directory);
    Files.createDirectories(
        directory,
        PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
    Files.deleteIfExists(directory.resolve("for-" + rank));
    leave("from-" + rank, word);
    long deadlineNs = System.nanoTime() + patience.toNanos();
    if (rank == 0) {
      answerAll(deadlineNs);
    }
    List<String> words = List.of(take("for-" + rank, 0, deadlineNs).split(" ", -1));
    if (words.size() != ranks || !words.get(rank).equals(word)) {
      throw new IOException(directory + " holds another job's files; give each job its own");
    }
    return words;
  }

  @Override
  public void finish() {
    if (madeDirectory) {
      // Fails, as it should, if anything else is in it.
      directory.toFile().delete();
    }
  }

  private void answerAll(long deadlineNs) throws IOException {
    List<String> words = new ArrayList<>();
    for (int peer = 0; peer < ranks; peer++) {
      words.add(take("from-" + peer, peer, deadlineNs));
    }
    String all = String.join(" ", words);
    for (int peer = 0; peer < ranks; peer++) {
      leave("for-" + peer, all);
    }
  }

  private void leave(String name, String text) throws IOException {
    Path draft = Files.createTempFile(directory, name, ".draft");
    Files.writeString(draft, text);
    Files.move(draft, directory.resolve(name), StandardCopyOption.ATOMIC_MOVE);
  }

  private String take(String name, int author, long deadlineNs) throws IOException {
    Path file = directory.resolve(name);
    for (long pauseNs = 500_000; !Files.exists(file); pauseNs += pauseNs / 8) {
      if (System.nanoTime() - deadlineNs > 0) {
        throw new IOException(
            "rank "
                + author
                + " left no word in "
                + directory
                + " within "
                + patience.toSeconds()
                + " s; every rank must start, and must see that directory");
      }
      pauseNs = Math.min(pauseNs, LONGEST_PAUSE_NS);
      LockSupport.parkNanos(pauseNs);
    }
    if (!isOurs(file)) {
      throw new IOException(file + " belongs to another user");
    }
    String text = Files.readString(file);
    Files.delete(file);
    return text;
  }

  /** Compares with a file of our own, since a network file system may map user ids. */
  private boolean isOurs(Path file) throws IOException {
    Path ours = Files.createTempFile(directory, "owner", ".draft");
    try {
      return Files.getOwner(file).equals(Files.getOwner(ours));
    } finally {
      Files.delete(ours);
    }
  }
}
