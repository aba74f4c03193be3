package dev.tasklight.internal.flow;

import dev.tasklight.Codecs;
import dev.tasklight.comm.internal.collective.Call;
import dev.tasklight.comm.internal.collective.Format;
import dev.tasklight.internal.codec.ValueEncoder;
import dev.tasklight.internal.key.KeyType;
import dev.tasklight.internal.schedule.ThreadContext;
import dev.tasklight.trace.Activity;

/**
 * Keeps the loop from running far ahead, and checks that it is the same on every rank.
 *
 * <p>After each stretch of tasks the ranks compare a hash of their loops so far. Then each waits
 * until at most a stretch of its own tasks is left. The order matters: once the hashes agree, every
 * version that a task waits for is sure to be sent, so the wait ends. Only the loop's thread calls
 * this.
 */
final class Lockstep {
  private static final int TASKS_PER_RANK = 4096;

  /** Where one rank's loop stands, or where two ranks' loops stand if they differ. */
  private record Position(int rank, long tasks, long hash, String difference) {
    Position compare(Position other) {
      if (!difference.isEmpty() || !other.difference.isEmpty()) {
        return difference.isEmpty() ? other : this;
      } else if (hash == other.hash && tasks == other.tasks) {
        return this;
      }
      String found =
          tasks == other.tasks
              ? "the first " + tasks + " tasks of rank " + rank + " are not those of rank "
              : "rank "
                  + rank
                  + " has submitted "
                  + tasks
                  + " tasks, against "
                  + other.tasks
                  + " on rank ";
      return new Position(rank, tasks, hash, found + other.rank);
    }
  }

  private static final Format<Position> FORMAT =
      ValueEncoder.formatOf(Codecs.record(Position.class));

  private final FlowRun run;
  private final int stretch;
  private int leftInStretch;
  private long tasks;
  private long ownTasks;
  private long hash;

  Lockstep(FlowRun run) {
    this.run = run;
    // More ranks share the tasks, but one rank may get them all and must have room for them.
    stretch = TASKS_PER_RANK * Math.max(4, Math.min(run.ranks, 16));
    leftInStretch = stretch;
  }

  /** A hash of the loop up to and including the latest task. */
  long hash() {
    return hash;
  }

  void note(BodyStep task) {
    tasks++;
    absorb(task.template.name.hashCode());
    absorb(task.template.keyType.digest(task.key, task.bits));
    for (int i = 0; i < task.accesses.size(); i++) {
      note(task.accesses.get(i).datum, task.accesses.get(i).updates);
    }
    absorb(task.rank());
  }

  void note(DatumHandle<?> datum, boolean updates) {
    absorb((long) datum.family.name.hashCode() << 32 | (long) datum.owner << 1 | (updates ? 1 : 0));
    absorb(datum.family.keyType.digest(datum.key, datum.bits));
  }

  void countOwnTask() {
    ownTasks++;
  }

  void afterTask(ThreadContext context) {
    if (--leftInStretch > 0) {
      return;
    }
    context.recorder.begin(Activity.FLOW_WAIT);
    run.backlog.waitingUnits.incrementAndGet();
    try {
      compareLoops(context);
      run.services
          .messenger()
          .pollPatiently(
              context, () -> run.status.hasEnded() || ownTasks - run.status.work.ran() <= stretch);
    } finally {
      run.backlog.waitingUnits.decrementAndGet();
      context.recorder.end(Activity.FLOW_WAIT);
    }
    run.status.checkRunning();
  }

  void beforeFence(ThreadContext context) {
    absorb(-1); // A rank that is at the end of a stretch instead must not agree with this one.
    run.backlog.waitingUnits.incrementAndGet();
    try {
      compareLoops(context);
    } finally {
      run.backlog.waitingUnits.decrementAndGet();
    }
  }

  private void compareLoops(ThreadContext context) {
    leftInStretch = stretch;
    if (run.ranks == 1) {
      return;
    }
    Call call = Call.onRun(run.status.channel.id(), "a fence or a submission of " + run);
    Position own = new Position(run.rank, tasks, hash, "");
    Position all =
        run.services.collectives().allReduce(context, call, own, FORMAT, Position::compare);
    if (!all.difference.isEmpty()) {
      run.failForDifferentLoops(context, all.difference);
      run.status.checkRunning();
    }
  }

  private void absorb(long value) {
    hash = KeyType.mix(hash + 1) + value;
  }
}
