package dev.tasklight.trace.internal.read;

import dev.tasklight.trace.internal.format.BlockType;
import java.io.IOException;

/** Takes what {@link FileScanner} finds, in the order of the file. */
public interface BlockListener {
  /** A chunk, of which only the head may have been read. */
  default void add(ChunkRef chunk) throws IOException {}

  /** Any other sound block. */
  default void accept(BlockType type, byte[] block) throws IOException {}
}
