package dev.tasklight.profile.internal.storage;

import dev.tasklight.trace.ThreadRole;
import dev.tasklight.trace.internal.format.Blocks;
import dev.tasklight.trace.internal.format.Chunks;
import dev.tasklight.trace.internal.format.DefinitionWriter;
import dev.tasklight.trace.internal.format.EventWriter;
import dev.tasklight.trace.internal.format.SourceBits;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** Gives out a rank's streams, and moves their chunks from the rings to the journal. */
public final class Drainer {
  private static final long POLL_NS = 100_000_000;
  private static final long SAVE_NS = 1_000_000_000;
  private static final int LARGE_SLOT_BYTES = 1 << 16;

  /** Later threads are probably many and quiet, so they get small rings. */
  private static final int LARGE_USER_RINGS = 8;

  private static final int MOST_SPARE_RINGS = 32;

  /** A new stream: its number within the rank, and its writer. */
  public record Opened(int stream, EventWriter writer) {}

  private static final class Feed {
    final int stream;
    final Ring ring;
    final @Nullable Thread owner;
    long chunks;
    long savedState;

    Feed(int stream, Ring ring, @Nullable Thread owner) {
      this.stream = stream;
      this.ring = ring;
      this.owner = owner;
    }
  }

  private final Journal journal;
  private final DefinitionWriter definitions;
  private final Runnable eachPass;

  /** Inherits no thread-locals, or each rank would keep alive the one that its maker had before. */
  private final Thread thread = new Thread(null, this::run, "tasklight-drainer", 0, false);

  private final List<Feed> feeds = new ArrayList<>();
  private final ArrayDeque<Ring> spare = new ArrayDeque<>();
  private final byte[] block = new byte[Blocks.HEADER_BYTES + LARGE_SLOT_BYTES];
  private int streams;
  private int userRings;
  private volatile boolean closed;

  public Drainer(Journal journal, DefinitionWriter definitions, Runnable eachPass) {
    this.journal = journal;
    this.definitions = definitions;
    this.eachPass = eachPass;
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
    Feed feed = new Feed(streams++, ringFor(role), owner);
    feeds.add(feed);
    definitions.thread(feed.stream, role, name, startNs);
    return new Opened(feed.stream, new EventWriter(feed.ring, feed.stream, startNs));
  }

  /** Passes on all that was recorded so far, the open chunks too. */
  public synchronized void flush() {
    List<byte[]> open = new ArrayList<>();
    boolean changed = false;
    for (Feed feed : feeds) {
      drainSealed(feed);
      int size = Chunks.copy(feed.ring.oldest(), block);
      long state = size == 0 ? 0 : feed.chunks << 32 | size;
      changed |= state != feed.savedState;
      feed.savedState = state;
      if (size > 0) {
        open.add(Arrays.copyOf(block, size));
      }
    }
    if (changed) {
      journal.openChunks(open);
    }
  }

  /** Ends every stream and seals the journal. Writers that go on write to nowhere. */
  public synchronized void close() {
    if (!closed) {
      closed = true;
      feeds.forEach(feed -> feed.ring.abandon());
      feeds.forEach(this::end);
      feeds.clear();
      spare.clear();
      journal.close();
      LockSupport.unpark(thread);
    }
  }

  private void run() {
    long savedNs = System.nanoTime();
    while (!closed) {
      LockSupport.parkNanos(POLL_NS);
      try {
        eachPass.run();
        drain();
        if (System.nanoTime() - savedNs >= SAVE_NS - POLL_NS) {
          savedNs = System.nanoTime();
          flush();
          journal.heartbeat();
        }
      } catch (OutOfMemoryError programFilledTheHeap) {
        // Nothing was freed that was not saved, so the next pass can take over.
        Thread.onSpinWait();
      } catch (RuntimeException | Error bug) {
        abandonRings();
        throw bug;
      }
    }
  }

  private synchronized void drain() {
    retireDeadThreads();
    feeds.forEach(this::drainSealed);
  }

  private synchronized void abandonRings() {
    closed = true;
    feeds.forEach(feed -> feed.ring.abandon());
  }

  private void drainSealed(Feed feed) {
    for (int left = feed.ring.sealedChunks(); left > 0; left--) {
      passOldest(feed);
      feed.ring.freeOldest();
    }
  }

  private void passOldest(Feed feed) {
    int size = Chunks.copy(feed.ring.oldest(), block);
    if (size > 0) {
      journal.append(block, size);
      feed.chunks++;
    }
  }

  private void end(Feed feed) {
    drainSealed(feed);
    passOldest(feed);
    definitions.threadEnd(feed.stream, System.nanoTime(), feed.chunks);
  }

  private void retireDeadThreads() {
    for (Iterator<Feed> all = feeds.iterator(); all.hasNext(); ) {
      Feed feed = all.next();
      if (feed.owner != null && !feed.owner.isAlive()) {
        all.remove();
        end(feed);
        feed.ring.recycle();
        if (spare.size() < MOST_SPARE_RINGS) {
          spare.push(feed.ring);
        } else {
          journal.discard(feed.ring);
        }
      }
    }
  }

  private Ring ringFor(ThreadRole role) {
    Runnable wake = () -> LockSupport.unpark(thread);
    if (role == ThreadRole.WORKER) {
      return journal.newRing(32, LARGE_SLOT_BYTES, wake);
    }
    if (role == ThreadRole.SYSTEM || role == ThreadRole.LANE) {
      return journal.newRing(8, Chunks.MIN_BYTES, wake);
    }
    retireDeadThreads();
    if (!spare.isEmpty()) {
      return spare.pop();
    }
    return userRings++ < LARGE_USER_RINGS
        ? journal.newRing(16, LARGE_SLOT_BYTES, wake)
        : journal.newRing(4, Chunks.MIN_BYTES, wake);
  }
}
