package dev.tasklight.comm.internal.transport;

import java.nio.ByteBuffer;

/**
 * Memory for one frame, which a codec can write or read where it lies. Its holders are counted, and
 * it is reused once the last has let go. Any thread may hold one.
 */
public interface Block {
  /** Holders share this buffer, so they must not move its position or limit. */
  ByteBuffer bytes();

  /** Adds a holder. Only a holder may. */
  void retain();

  void release();
}
