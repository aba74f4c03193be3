package dev.tasklight.trace.internal.format;

import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;

/**
 * The layout of a chunk, which is the same in a ring's slot and in a block's payload.
 *
 * <pre>
 *  0 length, header included (4)    4 events (4)      one word, published after each record
 *  8 sequence in its stream (8)
 * 16 time of the first record (8)  24 time of the last (8)
 * 32 ordinal of the last task before it (8)
 * 40 stream (4)                    44 flags (4)
 * 48 the spans open at its start, then the records
 * </pre>
 */
public final class Chunks {
  public static final int STATE = 0;
  public static final int EVENTS = 4;
  public static final int SEQUENCE = 8;
  public static final int FIRST_NS = 16;
  public static final int LAST_NS = 24;
  public static final int BASE_ORDINAL = 32;
  public static final int STREAM = 40;
  public static final int FLAGS = 44;
  public static final int HEADER_BYTES = 48;

  /** It holds a mark, or an edge of a phase or a fence. */
  public static final int HAS_LANDMARKS = 1;

  /** It holds spans of a lane that are not in time order. */
  public static final int HAS_LATE_SPANS = 2;

  /** Enough for the deepest list of open spans and the longest record. */
  public static final int MIN_BYTES = 1 << 14;

  /** The smallest slot of a ring file. A record that does not fit one gets a larger slot. */
  public static final int SMALLEST_SLOT_BYTES = 1 << 9;

  public static final int MAX_DEPTH = 128;

  /** Where the slots of a ring file start, after its file header and its one block. */
  public static final int RING_HEADER_BYTES = 128;

  private Chunks() {}

  /** As {@link #copy}, and seals the block. */
  public static int copyAsBlock(ByteBuffer slot, byte[] block, long run, int rank) {
    int size = copy(slot, block);
    if (size > 0) {
      Blocks.seal(block, BlockType.CHUNK, run, rank, size - Blocks.HEADER_BYTES);
    }
    return size;
  }

  /**
   * Copies the published part of a chunk that its writer may still be adding to, into a block that
   * has only its type.
   *
   * @return the size of the block, or 0 if the slot is empty
   */
  public static int copy(ByteBuffer slot, byte[] block) {
    long state = slot.getLong(STATE);
    // Pairs with the release fence in ChunkWriter.publish.
    VarHandle.acquireFence();
    int length = (int) state;
    if (length < HEADER_BYTES || length > slot.capacity()) {
      return 0;
    }
    slot.get(0, block, Blocks.HEADER_BYTES, length);
    Blocks.wrap(block).putLong(Blocks.HEADER_BYTES + STATE, state);
    Blocks.wrap(block).putInt(Blocks.TYPE, BlockType.CHUNK.code());
    return Blocks.HEADER_BYTES + length;
  }
}
