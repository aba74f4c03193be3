package dev.tasklight.trace.internal.read;

import dev.tasklight.trace.Damage;
import dev.tasklight.trace.internal.format.Blocks;
import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;

/** Fetches chunks from any number of files, with only a few of them open at once. */
public final class ChunkLoader implements Closeable {
  private static final int MAX_OPEN_FILES = 32;

  private final Map<Path, RandomAccessFile> open = new LinkedHashMap<>(16, 0.75f, true);
  private final Set<Damage> damage;

  public ChunkLoader(Set<Damage> damage) {
    this.damage = damage;
  }

  /** Reads a chunk's block to the start of {@code into}. If it is unsound, states the damage. */
  public boolean load(ChunkRef chunk, byte[] into) throws IOException {
    if (chunk.copy != null) {
      System.arraycopy(chunk.copy, 0, into, 0, chunk.size);
      return true;
    }
    if (!open.containsKey(chunk.file) && !Files.exists(chunk.file)) {
      return damaged(chunk, "its file was removed while it was being read");
    }
    RandomAccessFile file = file(chunk.file);
    try {
      file.seek(chunk.offset);
      file.readFully(into, 0, chunk.size);
    } catch (EOFException e) {
      return damaged(chunk, "the file is cut off");
    }
    if (!Blocks.isSound(into, chunk.size)) {
      return damaged(chunk, "its checksum is wrong");
    }
    return chunk.describes(into) || damaged(chunk, "another block is in its place");
  }

  boolean damaged(ChunkRef chunk, String cause) {
    damage.add(chunk.damage(cause));
    return false;
  }

  @Override
  public void close() throws IOException {
    for (RandomAccessFile file : open.values()) {
      file.close();
    }
    open.clear();
  }

  /** Opens the first files now, so that they can be read even if their job removes them. */
  public void openEarly(RunData run) throws IOException {
    for (RankData rank : run.ranks.values()) {
      for (StreamData stream : rank.streams.values()) {
        for (ChunkRef chunk : stream.chunks.values()) {
          boolean wanted = chunk.copy == null && !open.containsKey(chunk.file);
          if (wanted && open.size() < MAX_OPEN_FILES && Files.exists(chunk.file)) {
            file(chunk.file);
          }
        }
      }
    }
  }

  private RandomAccessFile file(Path path) throws IOException {
    RandomAccessFile file = open.get(path);
    if (file == null) {
      if (open.size() == MAX_OPEN_FILES) {
        Iterator<RandomAccessFile> eldest = open.values().iterator();
        eldest.next().close();
        eldest.remove();
      }
      file = new RandomAccessFile(path.toFile(), "r");
      open.put(path, file);
    }
    return file;
  }
}
