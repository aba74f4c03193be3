package dev.tasklight.profile.internal.storage;

import dev.tasklight.trace.ThreadRole;
import dev.tasklight.trace.internal.format.ChunkSink;
import dev.tasklight.trace.internal.format.Chunks;
import java.nio.ByteBuffer;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Where one stream's chunks go: a ring, which the drainer empties, or a single slot, which the
 * writer empties itself. A stream may move from a slot to a ring, but never back.
 *
 * <p>The fields change under the drainer's lock. While a stream lives, only its writer changes
 * {@link #ring} and {@link #slot}, so it can read them without that lock.
 */
final class StreamBuffer implements ChunkSink {
  final int stream;
  final ThreadRole role;
  final @Nullable Thread owner;
  @Nullable Ring ring;
  @Nullable ByteBuffer slot;

  /** How many chunks the block router has been given. */
  long chunks;

  /** Identifies the open chunk as it was when it was last saved. */
  long savedState;

  private final Drainer drainer;
  private long waitedNs;

  StreamBuffer(Drainer drainer, int stream, ThreadRole role, @Nullable Thread owner) {
    this.drainer = drainer;
    this.stream = stream;
    this.role = role;
    this.owner = owner;
  }

  @Override
  public ByteBuffer next(int leastBytes) {
    if (ring != null) {
      ByteBuffer chunk = ring.next();
      waitedNs = ring.waitedNs();
      return chunk;
    }
    if (slot != null && slot.getLong(Chunks.STATE) == 0 && leastBytes <= slot.capacity()) {
      return slot; // The stream's first chunk.
    }
    long beginNs = System.nanoTime();
    ByteBuffer chunk = drainer.turnstile.pass(() -> drainer.replaceSlot(this, leastBytes));
    waitedNs = System.nanoTime() - beginNs;
    return chunk;
  }

  @Override
  public boolean isNearlyFull() {
    return ring != null && ring.isNearlyFull();
  }

  @Override
  public void awaitRoom() {
    if (ring != null) {
      ring.awaitRoom();
    }
  }

  @Override
  public long waitedNs() {
    return waitedNs;
  }

  /** The oldest chunk that the block router lacks. It may be empty. */
  ByteBuffer oldest() {
    return ring != null ? ring.oldest() : Objects.requireNonNull(slot);
  }

  void abandon() {
    if (ring != null) {
      ring.abandon();
    }
  }
}
