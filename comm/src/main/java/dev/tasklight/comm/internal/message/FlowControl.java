package dev.tasklight.comm.internal.message;

import dev.tasklight.comm.internal.wire.WireReader;
import dev.tasklight.trace.MessageKind;
import java.util.BitSet;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.function.LongSupplier;

/**
 * Slows a rank that seeds to the speed of its destination's workers, by credits. A sender may have
 * one window of seeds unacknowledged at each peer, and the peer acknowledges them only while its
 * backlog of tasks is short.
 */
final class FlowControl implements Handler {
  /** What a seed costs its receiver beyond its bytes: the task that it becomes. */
  private static final int TASK_BYTES = 96;

  private static final long BACKLOG_BYTES = 16 << 20;
  private static final long LEAST_BACKLOG_TASKS = 16;

  private final Messenger messenger;
  private final long windowBytes;
  private final AtomicLongArray unacknowledged;
  private volatile LongSupplier readyTasks = () -> 0;

  // The receiving side belongs to the holder of the progress lock.
  private final long[] owed;
  private final BitSet due = new BitSet();
  private long backlogLimit;

  FlowControl(Messenger messenger, int ranks) {
    this.messenger = messenger;
    windowBytes = Math.max(256 << 10, Math.min(4 << 20, (32 << 20) / ranks));
    unacknowledged = new AtomicLongArray(ranks);
    owed = new long[ranks];
  }

  void watchBacklog(LongSupplier tasks) {
    readyTasks = tasks;
  }

  boolean allows(int peer) {
    return unacknowledged.get(peer) < windowBytes;
  }

  void spend(int peer, long bytes) {
    unacknowledged.addAndGet(peer, bytes + TASK_BYTES);
  }

  void arrived(int peer, long bytes) {
    owed[peer] += bytes + TASK_BYTES;
    if (owed[peer] >= windowBytes / 4) {
      due.set(peer);
      backlogLimit = Math.max(LEAST_BACKLOG_TASKS, BACKLOG_BYTES / (bytes + TASK_BYTES));
    }
  }

  /** Acknowledges what is due, unless tasks or parked messages have piled up. */
  void repay(Caller caller, long parkedBytes) {
    if (due.isEmpty() || parkedBytes > windowBytes || readyTasks.getAsLong() > backlogLimit) {
      return;
    }
    for (int peer = due.nextSetBit(0); peer >= 0; peer = due.nextSetBit(peer + 1)) {
      Message credit = caller.control(MessageKind.CREDIT);
      credit.head().writeVarint(owed[peer]);
      messenger.sendMsg(caller, peer, credit);
      owed[peer] = 0;
    }
    due.clear();
  }

  @Override
  public void onMessage(Caller caller, MessageKind kind, int peer, long source, WireReader in) {
    unacknowledged.addAndGet(peer, -in.readVarint());
  }
}
