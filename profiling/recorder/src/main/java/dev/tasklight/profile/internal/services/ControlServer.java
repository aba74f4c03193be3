package dev.tasklight.profile.internal.services;

import dev.tasklight.profile.internal.config.ProfileException;
import dev.tasklight.profile.internal.control.ControlClient;
import dev.tasklight.profile.internal.record.BackgroundTimer;
import dev.tasklight.profile.internal.services.peers.Peers;
import dev.tasklight.profile.internal.services.peers.Request;
import dev.tasklight.profile.internal.storage.Mailbox;
import dev.tasklight.trace.internal.format.FieldReader;
import dev.tasklight.trace.internal.format.FieldWriter;
import dev.tasklight.trace.internal.format.FileNames;
import dev.tasklight.trace.internal.support.UserText;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;

/** On rank 0, looks for the requests of {@link ControlClient}, and relays them to all ranks. */
final class ControlServer {
  private static final long POLL_NS = 100_000_000;
  private static final long PATIENCE_NS = 10_000_000_000L;
  private static final int MAX_VERB_BYTES = 64;

  private final Mailbox mailbox;
  private final Peers peers;
  private final Runnable reinit;
  private boolean finished;

  ControlServer(Path directory, Peers peers, Runnable reinit) {
    this.mailbox = Mailbox.of(directory);
    this.peers = peers;
    this.reinit = reinit;
  }

  void start(BackgroundTimer timer) {
    timer.every(POLL_NS, this::poll);
  }

  synchronized void finish() {
    finished = true;
  }

  private synchronized void poll() {
    if (finished || !Files.isDirectory(mailbox.path())) {
      return;
    }
    try {
      for (Path file : FileNames.list(mailbox.path())) {
        String name = file.getFileName().toString();
        if (name.endsWith(Mailbox.REQUEST) && Files.isRegularFile(file)) {
          String verb = take(file);
          mailbox.post(name.replace(Mailbox.REQUEST, Mailbox.REPLY), serve(verb));
        }
      }
    } catch (IOException clientLeftOrDiskIsFull) {
      // A client that is still there says that it got no answer.
      return;
    }
  }

  private static String take(Path request) throws IOException {
    try (InputStream in = Files.newInputStream(request)) {
      return new String(in.readNBytes(MAX_VERB_BYTES), StandardCharsets.UTF_8).strip();
    } finally {
      Files.deleteIfExists(request);
    }
  }

  private String serve(String verb) {
    try {
      return switch (verb) {
        case "on" -> relay(Request.ON);
        case "off" -> relay(Request.OFF);
        case "status" -> relay(Request.STATUS);
        case "reinit" -> {
          reinit.run();
          yield relay(Request.STATUS);
        }
        default -> "this job does not know the request '" + UserText.printable(verb) + "'\n";
      };
    } catch (IllegalStateException e) {
      return UserText.printable(ProfileException.reason(e)) + "\n";
    }
  }

  private String relay(Request request) {
    List<CompletableFuture<FieldReader>> answers =
        IntStream.range(0, peers.ranks())
            .mapToObj(rank -> peers.post(rank, request, new FieldWriter()))
            .toList();
    long deadlineNs = System.nanoTime() + PATIENCE_NS;
    StringBuilder lines = new StringBuilder();
    for (int rank = 0; rank < answers.size(); rank++) {
      try {
        FieldReader in = peers.await(rank, answers.get(rank), deadlineNs);
        lines.append(Mailbox.DONE).append(in.hasMore() ? in.text() : "");
      } catch (IllegalStateException e) {
        lines.append(UserText.printable(ProfileException.reason(e)));
      }
      lines.append('\n');
    }
    return lines.toString();
  }
}
