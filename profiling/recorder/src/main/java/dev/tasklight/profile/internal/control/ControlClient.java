package dev.tasklight.profile.internal.control;

import dev.tasklight.profile.internal.config.ProfileException;
import dev.tasklight.profile.internal.storage.Mailbox;
import dev.tasklight.profile.internal.storage.RunLock;
import dev.tasklight.trace.internal.format.FileNames;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.locks.LockSupport;

/**
 * Speaks to a running job through files in its directory, so that it works from a login node, and
 * for exactly those who may write there. A reply has a line for each rank.
 */
public final class ControlClient {

  private static final long POLL_NS = 20_000_000;

  /** One rank's reply: its answer if it is {@code done}, or else why not. */
  public record Reply(int rank, boolean done, String text) {}

  private ControlClient() {}

  /**
   * Sends {@code on}, {@code off}, {@code reinit} or {@code status}.
   *
   * @return nothing if no job is running there, or it ended first
   * @throws IOException if the directory cannot be used, or the job does not answer in time
   */
  public static Optional<List<Reply>> send(Path directory, String verb, Duration patience)
      throws IOException {
    try {
      return exchange(directory, verb, patience);
    } catch (FileSystemException e) {
      throw new IOException(ProfileException.reason(e), e);
    }
  }

  private static Optional<List<Reply>> exchange(Path directory, String verb, Duration patience)
      throws IOException {
    if (!RunLock.isLive(directory)) {
      return Optional.empty();
    }
    Mailbox mailbox = Mailbox.of(directory);
    Files.createDirectories(mailbox.path());
    String id = Long.toHexString(ThreadLocalRandom.current().nextLong());
    Path request = mailbox.path().resolve(id + Mailbox.REQUEST);
    Path reply = mailbox.path().resolve(id + Mailbox.REPLY);
    long deadlineNs = System.nanoTime() + patience.toNanos();
    try {
      mailbox.post(id + Mailbox.REQUEST, verb);
      // Listed rather than looked up: a network file system remembers that a name was absent.
      while (!FileNames.list(mailbox.path()).contains(reply)) {
        if (!RunLock.isLive(directory)) {
          return Optional.empty();
        }
        if (System.nanoTime() - deadlineNs > 0) {
          throw new IOException("rank 0 did not answer within " + patience.toSeconds() + " s");
        }
        LockSupport.parkNanos(POLL_NS);
      }
      List<Reply> replies = new ArrayList<>();
      for (String line : Files.readAllLines(reply)) {
        boolean done = line.startsWith(Mailbox.DONE);
        replies.add(
            new Reply(replies.size(), done, done ? line.substring(Mailbox.DONE.length()) : line));
      }
      return Optional.of(replies);
    } catch (NoSuchFileException theJobRemovedItsMailbox) {
      return Optional.empty();
    } finally {
      Files.deleteIfExists(request);
      Files.deleteIfExists(reply);
    }
  }
}
