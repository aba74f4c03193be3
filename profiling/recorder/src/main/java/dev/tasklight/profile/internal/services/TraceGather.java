package dev.tasklight.profile.internal.services;

import dev.tasklight.profile.internal.config.ProfileException;
import dev.tasklight.profile.internal.services.peers.Peers;
import dev.tasklight.profile.internal.services.peers.Request;
import dev.tasklight.trace.internal.format.FieldReader;
import dev.tasklight.trace.internal.format.FieldWriter;
import dev.tasklight.trace.internal.format.FileNames;
import dev.tasklight.trace.internal.support.Log;
import java.io.IOException;
import java.io.OutputStream;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;

/** Brings the files of ranks that share no file system with rank 0 into its directory. */
record TraceGather(Path directory, Peers peers) {
  private static final int PIECE_BYTES = 256 << 10;

  /** So many ranks are asked at once, so that the round trips and the reads of files overlap. */
  private static final int RANKS_AT_ONCE = 8;

  /**
   * On rank 0, once all have closed their files. The originals are deleted only after a complete
   * merge.
   */
  void gatherAnd(Runnable merge) {
    List<Integer> unseen =
        IntStream.range(1, peers.ranks())
            .filter(rank -> !Files.exists(directory.resolve(FileNames.rankFile(rank))))
            .boxed()
            .toList();
    Set<Integer> fetched = ConcurrentHashMap.newKeySet();
    forEach(unseen, rank -> fetchOrWarn(rank, fetched));
    merge.run();
    forEach(
        fetched,
        rank -> {
          if (Files.exists(directory.resolve(FileNames.MERGED)) && !Files.exists(copy(rank, 0))) {
            peers.ask(rank, Request.REMOVE_FILES, new FieldWriter());
          }
        });
  }

  /** Acts for a few ranks at a time, and returns when all are done, even after an interrupt. */
  private static void forEach(Collection<Integer> ranks, IntConsumer action) {
    ExecutorService threads =
        Executors.newFixedThreadPool(RANKS_AT_ONCE, work -> new Thread(work, "tasklight-gather"));
    try {
      CompletableFuture.allOf(
              ranks.stream()
                  .map(rank -> CompletableFuture.runAsync(() -> action.accept(rank), threads))
                  .toArray(CompletableFuture<?>[]::new))
          .join();
    } catch (CompletionException e) {
      Throwable cause = Objects.requireNonNull(e.getCause());
      throw new IllegalStateException(cause.getMessage(), cause);
    } finally {
      threads.shutdown();
    }
  }

  private void fetchOrWarn(int rank, Set<Integer> fetched) {
    try {
      fetch(rank);
      fetched.add(rank);
    } catch (IOException | IllegalStateException | OutOfMemoryError e) {
      Log.warn(
          ("the trace of rank " + rank + " stays in " + directory)
              + (" on its host: " + ProfileException.reason(e)));
    }
  }

  /** On the other ranks. Files are asked for by number, so that no other file can be named. */
  void answer(Request request, FieldReader in, FieldWriter out) throws IOException {
    List<Path> files =
        FileNames.list(directory).stream()
            .filter(file -> FileNames.isPart(file) && FileNames.rankOf(file) == peers.rank())
            .toList();
    if (request == Request.LIST_FILES) {
      files.forEach(file -> out.unsigned(file.toFile().length()));
    } else if (request == Request.READ_FILE) {
      try (RandomAccessFile file = new RandomAccessFile(files.get(in.id()).toFile(), "r")) {
        file.seek(in.unsigned());
        byte[] piece = new byte[in.below(PIECE_BYTES + 1)];
        file.readFully(piece);
        out.append(piece);
      }
    } else {
      for (Path file : files) {
        Files.deleteIfExists(file);
      }
    }
  }

  /**
   * A copy does not take the original's name, since the file system may be shared after all, and
   * only slow to show the original.
   */
  private Path copy(int rank, int number) {
    return directory.resolve(FileNames.copy(rank, number));
  }

  private void fetch(int rank) throws IOException {
    FieldReader sizes = peers.ask(rank, Request.LIST_FILES, new FieldWriter());
    for (int number = 0; sizes.hasMore(); number++) {
      long size = sizes.unsigned();

      try (OutputStream out =
          Files.newOutputStream(copy(rank, number), StandardOpenOption.CREATE_NEW)) {
        for (long offset = 0; offset < size; offset += PIECE_BYTES) {
          byte[] piece = new byte[(int) Math.min(PIECE_BYTES, size - offset)];
          FieldReader in =
              peers.ask(
                  rank,
                  Request.READ_FILE,
                  new FieldWriter().unsigned(number).unsigned(offset).unsigned(piece.length));
          in.copy(in.skip(piece.length), piece, 0, piece.length);
          out.write(piece);
        }
      }
    }
  }
}
