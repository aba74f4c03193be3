package dev.tasklight.profile.internal.services;

import dev.tasklight.profile.internal.control.ControlClient;
import dev.tasklight.profile.internal.services.peers.Peers;
import dev.tasklight.profile.internal.services.peers.Request;

import dev.tasklight.profile.internal.config.Output;
import dev.tasklight.profile.internal.config.ProfileException;
import dev.tasklight.profile.internal.record.BackgroundTimer;
import dev.tasklight.trace.internal.format.FieldReader;
import dev.tasklight.trace.internal.format.FieldWriter;
import dev.tasklight.trace.internal.format.FileNames;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;

/** On rank 0, looks for the requests of {@link ControlClient}, and relays them to all ranks. */
public final class ControlServer {
  private static final long POLL_NS = 100_000_000;
  private static final long PATIENCE_NS = 10_000_000_000L;
  private static final int MAX_VERB_BYTES = 64;

  private final Path mailbox;
  private final Peers peers;
  private final Runnable reinit;
  private boolean finished;

  public ControlServer(Path directory, Peers peers, Runnable reinit) {
    this.mailbox = directory.resolve(ControlClient.MAILBOX);
    this.peers = peers;
    this.reinit = reinit;
  }

  /** Throws away what was meant for an earlier run. Done before this one can be addressed. */
  public static void clear(Path directory) throws IOException {
    Path mailbox = directory.resolve(ControlClient.MAILBOX);
    if (Files.isDirectory(mailbox)) {
      for (Path file : FileNames.list(mailbox)) {
        if (file.getFileName().toString().matches("[0-9a-f]+\\.(request|reply)(\\.tmp)?")) {
          Files.deleteIfExists(file);
        }
      }
      if (FileNames.list(mailbox).isEmpty()) {
        Files.delete(mailbox);
      }
    }
  }

  public void start(BackgroundTimer schedule) {
    schedule.every(POLL_NS, this::poll);
  }

  public synchronized void finish() {
    finished = true;
  }

  private synchronized void poll() {
    if (finished || !Files.isDirectory(mailbox)) {
      return;
    }
    try {
      for (Path file : FileNames.list(mailbox)) {
        String name = file.getFileName().toString();
        if (name.endsWith(ControlClient.REQUEST) && Files.isRegularFile(file)) {
          String verb = take(file);
          ControlClient.writeWhole(
              mailbox.resolve(name.replace(ControlClient.REQUEST, ControlClient.REPLY)),
              serve(verb));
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
        default -> "this job does not know the request '" + Output.printable(verb) + "'\n";
      };
    } catch (IllegalStateException e) {
      return Output.printable(ProfileException.reason(e)) + "\n";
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
        lines.append(ControlClient.DONE).append(in.hasMore() ? in.text() : "");
      } catch (IllegalStateException e) {
        lines.append(Output.printable(ProfileException.reason(e)));
      }
      lines.append('\n');
    }
    return lines.toString();
  }
}
