package dev.tasklight.comm.internal.transport.shm;

import dev.tasklight.comm.internal.transport.Transport;
import java.nio.ByteBuffer;
import java.util.Optional;

/**
 * How the file through which one rank sends is divided. Each peer gets a small ring, and all share
 * the blocks, so that a host's total does not grow with the square of its ranks.
 *
 * <pre>
 * +---------------------------+-----------------------+------------------------+
 * | each block's holder count | a ring for each peer  | blocks of 128 KiB      |
 * | in a cache line of its own| see {@link Ring}      | for large frames       |
 * +---------------------------+-----------------------+------------------------+
 * </pre>
 */
record Layout(int rings, int ringBytes, int blocks) {
  static final long MOST_HOST_BYTES = 512 << 20;
  static final int BLOCK_BYTES = Transport.MAX_FRAME_BYTES;

  private static final int MOST_FILE_BYTES = 8 << 20;
  private static final int COUNTS_BYTES = 4096;
  private static final int LEAST_RING_BYTES = 4096;
  static final int MOST_RING_BYTES = 256 << 10;
  private static final int LEAST_BLOCKS = 4;

  /** Takes one rank's share of half the free space. Empty if that is too little. */
  static Optional<Layout> fitting(int localRanks, long freeBytes) {
    int rings = localRanks - 1;
    int share =
        (int) Math.min(MOST_FILE_BYTES, Math.min(MOST_HOST_BYTES, freeBytes / 2) / localRanks);
    int ringBytes =
        Math.max(
            LEAST_RING_BYTES, Math.min(MOST_RING_BYTES, Integer.highestOneBit(share / 4 / rings)));
    long blocks = (share - COUNTS_BYTES - (long) rings * Ring.footprint(ringBytes)) / BLOCK_BYTES;
    return blocks < LEAST_BLOCKS
        ? Optional.empty()
        : Optional.of(new Layout(rings, ringBytes, (int) blocks));
  }

  static Layout read(ByteBuffer in) {
    return new Layout(in.getInt(), in.getInt(), in.getInt());
  }

  void write(ByteBuffer out) {
    out.putInt(rings).putInt(ringBytes).putInt(blocks);
  }

  /**
   * The first so many blocks carry copies of frames, and come back as soon as the peer has polled.
   * Codecs cannot claim them, so frames keep moving however many values wait to be decoded.
   */
  int copyBlocks() {
    return Math.max(LEAST_BLOCKS, blocks / 8);
  }

  int countOffset(int block) {
    return block * Ring.LINE;
  }

  int ringOffset(int ring) {
    return COUNTS_BYTES + ring * Ring.footprint(ringBytes);
  }

  int blockOffset(int block) {
    return ringOffset(rings) + block * BLOCK_BYTES;
  }

  int fileBytes() {
    return blockOffset(blocks);
  }
}
