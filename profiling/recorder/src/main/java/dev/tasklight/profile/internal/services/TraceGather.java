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
import java.util.ArrayList;
import java.util.List;

/** Brings the files of ranks that share no file system with rank 0 into its directory. */
record TraceGather(Path directory, Peers peers) {
  private static final int PIECE_BYTES = 1 << 20;

  /**
   * On rank 0, once all have closed their files. The originals are deleted only after a complete
   * merge.
   */
  void gatherAnd(Runnable merge) {
    List<Integer> fetched = new ArrayList<>();
    for (int rank = 1; rank < peers.ranks(); rank++) {
      try {
        if (!Files.exists(directory.resolve(FileNames.rankFile(rank)))) {
          fetch(rank);
          fetched.add(rank);
        }
      } catch (IOException | IllegalStateException | OutOfMemoryError e) {
        Log.warn(
            "the trace of rank "
                + rank
                + " stays in "
                + directory
                + " on its host: "
                + ProfileException.reason(e));
      }
    }
    merge.run();
    for (int rank : fetched) {
      if (Files.exists(directory.resolve(FileNames.MERGED)) && !Files.exists(copy(rank, 0))) {
        peers.ask(rank, Request.REMOVE_FILES, new FieldWriter());
      }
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
