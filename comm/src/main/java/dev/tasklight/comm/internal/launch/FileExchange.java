package dev.tasklight.comm.internal.launch;

import dev.tasklight.comm.internal.transport.Exchange;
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
 * which leaves the whole list for each rank. Only the owner can read the files.
 *
 * <p>A job that was killed leaves files behind. So a rank starts by deleting those that it is going
 * to read, and one whose word rank 0 has deleted that way leaves it again.
 */
final class FileExchange implements Exchange {
  private static final long SHORTEST_PAUSE_NS = 500_000;
  private static final long LONGEST_PAUSE_NS = 50_000_000;

  private final Path directory;
  private final int rank;
  private final int ranks;
  private final Duration patience;
  private boolean madeDirectory;
  private int round;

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
    round++;
    long deadlineNs = System.nanoTime() + patience.toNanos();
    List<String> words = rank == 0 ? answerAll(word, deadlineNs) : ask(word, deadlineNs);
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

  private List<String> answerAll(String word, long deadlineNs) throws IOException {
    for (int peer = 1; peer < ranks; peer++) {
      Files.deleteIfExists(wordOf(peer));
    }
    List<String> words = new ArrayList<>(List.of(word));
    for (int peer = 1; peer < ranks; peer++) {
      while (!Files.exists(wordOf(peer))) {
        pauseFor(peer, deadlineNs);
      }
      words.add(read(wordOf(peer)));
    }
    String all = String.join(" ", words);
    for (int peer = 1; peer < ranks; peer++) {
      leave(answerTo(peer), all);
    }
    return List.copyOf(words);
  }

  private List<String> ask(String word, long deadlineNs) throws IOException {
    Path own = wordOf(rank);
    Path answer = answerTo(rank);
    Files.deleteIfExists(answer);
    try {
      leave(own, word);
      while (!Files.exists(answer)) {
        if (!Files.exists(own)) {
          leave(own, word);
        }
        pauseFor(0, deadlineNs);
      }
      return List.of(read(answer).split(" ", -1));
    } finally {
      Files.deleteIfExists(own);
      Files.deleteIfExists(answer);
    }
  }

  /** Named by round too, since rank 0 may be in the next while this word is still there. */
  private Path wordOf(int peer) {
    return directory.resolve("from-" + peer + "." + round);
  }

  private Path answerTo(int peer) {
    return directory.resolve("for-" + peer + "." + round);
  }

  private void leave(Path file, String text) throws IOException {
    Path draft = Files.createTempFile(directory, "word", ".draft");
    Files.writeString(draft, text);
    Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
  }

  /** Pauses for an eighth of the time that the round has taken so far, within bounds. */
  private void pauseFor(int author, long deadlineNs) throws IOException {
    long leftNs = deadlineNs - System.nanoTime();
    if (leftNs < 0) {
      throw new IOException(
          ("rank " + author + " left no word in " + directory + " within " + patience.toSeconds())
              + " s; every rank must start, and must see that directory");
    }
    long waitedNs = patience.toNanos() - leftNs;
    LockSupport.parkNanos(Math.min(LONGEST_PAUSE_NS, SHORTEST_PAUSE_NS + waitedNs / 8));
  }

  private String read(Path file) throws IOException {
    if (!isOurs(file)) {
      throw new IOException(file + " belongs to another user");
    }
    return Files.readString(file);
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
