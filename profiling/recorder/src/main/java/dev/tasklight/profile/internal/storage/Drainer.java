package dev.tasklight.profile.internal.storage;

import dev.tasklight.trace.ThreadRole;
import dev.tasklight.trace.internal.format.Blocks;
import dev.tasklight.trace.internal.format.Chunks;
import dev.tasklight.trace.internal.format.DefinitionWriter;
import dev.tasklight.trace.internal.format.EventWriter;
import dev.tasklight.trace.internal.format.SourceBits;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** Gives out a rank's streams, and moves their chunks from the rings to the block router. */
public final class Drainer {
  private static final long POLL_NS = 100_000_000;
  private static final long SAVE_NS = 1_000_000_000;

  /** A new stream: its number within the rank, and its writer. */
  public record Opened(int stream, EventWriter writer) {}

  /** To be passed on the way to this rank's locks, where many virtual threads may come at once. */
  public final Turnstile turnstile = new Turnstile(Duration.ofSeconds(2));

  private final BlockRouter router;
  private final DefinitionWriter definitions;
  private final Runnable eachPass;

  /** Inherits no thread-locals, or each rank would keep alive the one that its maker had before. */
  private final Thread thread = new Thread(null, this::run, "tasklight-drainer", 0, false);

  private final Set<StreamBuffer> buffers = new LinkedHashSet<>();
  private final ChunkMemory memory;
  private final byte[] block = new byte[Blocks.HEADER_BYTES + ChunkMemory.LARGE_SLOT_BYTES];

  private long savedNs;
  private int streams;
  private int openedSinceSweep;

  /** The time spent on opening streams, and on ending those of dead threads. */
  private long threadSetupNs;

  private volatile boolean closed;

  public Drainer(BlockRouter router, DefinitionWriter definitions, Runnable eachPass) {
    this.router = router;
    this.definitions = definitions;
    this.eachPass = eachPass;
    memory = new ChunkMemory(router, () -> LockSupport.unpark(thread));
  }

  public void start() {
    thread.setDaemon(true);
    thread.start();
  }

  /**
   * Opens a stream, which ends when its owner dies, if it has one.
   *
   * @return null once the rank has closed, or has used up its million streams
   */
  public synchronized @Nullable Opened open(
      ThreadRole role, String name, @Nullable Thread owner, long startNs) {
    if (closed || streams > SourceBits.MAX_ORIGIN) {
      return null;
    }
    // A sweep visits every stream, so the more there are, the rarer it must be.
    if (++openedSinceSweep >= buffers.size() / 8) {
      retireDeadThreads();
    }
    long beginNs = System.nanoTime();
    StreamBuffer buffer = new StreamBuffer(this, streams++, role, owner);
    buffer.ring = memory.firstRing(role);
    buffer.slot = buffer.ring == null ? memory.lendSlot(ChunkMemory.leastSlotBytes(role)) : null;
    buffers.add(buffer);
    definitions.thread(buffer.stream, role, name, startNs);
    Opened opened = new Opened(buffer.stream, new EventWriter(buffer, buffer.stream, startNs));
    threadSetupNs += System.nanoTime() - beginNs;
    return opened;
  }

  /** Passes on all that was recorded so far, the open chunks too. */
  public synchronized void flush() {
    boolean changed = false;
    for (StreamBuffer buffer : buffers) {
      drainSealed(buffer);
      int length = buffer.oldest().getInt(Chunks.STATE);
      long state = length == 0 ? 0 : buffer.chunks << 32 | length;
      changed |= state != buffer.savedState;
      buffer.savedState = state;
    }
    if (changed) {
      List<byte[]> open = new ArrayList<>();
      for (StreamBuffer buffer : buffers) {
        int size = Chunks.copy(buffer.oldest(), block);
        if (size > 0) {
          open.add(Arrays.copyOf(block, size));
        }
      }
      router.openChunks(open);
    }
  }

  /** Ends every stream and seals the block router. Whatever is written afterwards is discarded. */
  public synchronized void close() {
    if (!closed) {
      closed = true;
      buffers.forEach(StreamBuffer::abandon);
      buffers.forEach(this::end);
      buffers.clear();
      memory.clear();
      definitions.setup("thread_setup_ns", Long.toString(threadSetupNs));
      router.close();
      LockSupport.unpark(thread);
    }
  }

  /**
   * Called by the writer of a stream without a ring, when its next record does not fit its slot.
   * Saves the slot's chunk, and returns the room for the next: in a ring, if one is free.
   */
  synchronized ByteBuffer replaceSlot(StreamBuffer buffer, int leastBytes) {
    if (closed) {
      return Ring.DISCARDED;
    }
    ByteBuffer full = buffer.oldest();
    Ring ring = buffer.role == ThreadRole.SYSTEM ? null : memory.lendRing();
    // With twice the room, a long list of open spans cannot take up most of each chunk.
    int roomBytes = Math.max(2 * leastBytes, ChunkMemory.leastSlotBytes(buffer.role));
    ByteBuffer next =
        ring != null ? ring.next() : memory.lendSlot(Math.min(roomBytes, Chunks.MIN_BYTES));
    passOldest(buffer);
    buffer.ring = ring;
    buffer.slot = ring == null ? next : null;
    release(full);
    return next;
  }

  private void run() {
    savedNs = System.nanoTime();
    while (!closed) {
      LockSupport.parkNanos(POLL_NS);
      try {
        turnstile.run(this::pass);
      } catch (OutOfMemoryError programFilledTheHeap) {
        // Nothing was freed that was not saved, so the next pass can take over.
        Thread.onSpinWait();
      } catch (RuntimeException | Error bug) {
        abandonRings();
        throw bug;
      }
    }
  }

  private void pass() {
    eachPass.run();
    drain();
    if (System.nanoTime() - savedNs >= SAVE_NS - POLL_NS) {
      savedNs = System.nanoTime();
      flush();
      router.heartbeat();
    }
  }

  private synchronized void drain() {
    retireDeadThreads();
    buffers.forEach(this::drainSealed);
  }

  private synchronized void abandonRings() {
    closed = true;
    buffers.forEach(StreamBuffer::abandon);
  }

  private void drainSealed(StreamBuffer buffer) {
    Ring ring = buffer.ring;
    if (ring != null) {
      for (int left = ring.sealedChunks(); left > 0; left--) {
        passOldest(buffer);
        ring.freeOldest();
      }
    }
  }

  private void passOldest(StreamBuffer buffer) {
    int size = Chunks.copy(buffer.oldest(), block);
    if (size > 0) {
      router.append(block, size);
      buffer.chunks++;
    }
  }

  private void end(StreamBuffer buffer) {
    drainSealed(buffer);
    passOldest(buffer);
    definitions.threadEnd(buffer.stream, System.nanoTime(), buffer.chunks);
  }

  private void retireDeadThreads() {
    openedSinceSweep = 0;
    for (Iterator<StreamBuffer> all = buffers.iterator(); all.hasNext(); ) {
      StreamBuffer buffer = all.next();
      if (buffer.owner != null && !buffer.owner.isAlive()) {
        long beginNs = System.nanoTime();
        all.remove();
        end(buffer);
        if (buffer.ring == null) {
          release(buffer.oldest());
        } else if (buffer.role == ThreadRole.USER) {
          memory.giveBack(buffer.ring);
        } else {
          router.discard(buffer.ring);
        }
        threadSetupNs += System.nanoTime() - beginNs;
      }
    }
  }

  /** Empties a slot, once its chunk is safe in the block router, and frees it for any stream. */
  private void release(ByteBuffer slot) {
    VarHandle.releaseFence();
    slot.putLong(Chunks.STATE, 0);
    // A reader of the running job must see it empty before it sees another stream's header.
    VarHandle.releaseFence();
    memory.giveBack(slot);
  }
}
