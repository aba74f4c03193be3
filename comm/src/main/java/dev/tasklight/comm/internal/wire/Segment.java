package dev.tasklight.comm.internal.wire;

import dev.tasklight.comm.internal.transport.Block;

/**
 * The first bytes of a block, which nobody changes while it has a holder, so that peers and threads
 * can share them. Whoever makes a segment holds its block.
 */
public record Segment(Block block, int length) {
  public Segment(byte[] bytes, int length) {
    this(new HeapBlock(bytes, null), length);
  }

  /** Whether it is an array, and not memory of the transport's. */
  public boolean isOnHeap() {
    return block instanceof HeapBlock;
  }

  /** The array of a segment that is on the heap. */
  public byte[] bytes() {
    return block.bytes().array();
  }

  void retain() {
    block.retain();
  }

  public void release() {
    block.release();
  }
}
