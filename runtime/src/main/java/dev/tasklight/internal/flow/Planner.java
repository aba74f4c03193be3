package dev.tasklight.internal.flow;

import dev.tasklight.comm.internal.message.Message;
import dev.tasklight.internal.codec.Seal;
import dev.tasklight.internal.flow.DataHandle.Cell;
import dev.tasklight.internal.schedule.ThreadContext;
import java.util.BitSet;

/**
 * Works out what each task of the loop means for this rank. Only the loop's thread calls it.
 *
 * <p>A datum's current version is always with its owner or on the way there. The owner sends it to
 * each rank that needs it, which keeps it until the next update. A rank that updates a datum of
 * another's sends the new version back. Both ends of each transfer see the task that causes it, so
 * nobody has to ask for anything, and a third rank has only to forget its copy.
 */
final class Planner {
  private final FlowRun run;
  private final Transfers transfers;
  private final Lockstep lockstep;
  private final boolean profiled;

  Planner(FlowRun run, Transfers transfers, Lockstep lockstep) {
    this.run = run;
    this.transfers = transfers;
    this.lockstep = lockstep;
    profiled = run.services.recorder().isEnabled();
  }

  void plan(BodyStep task, ThreadContext context) {
    lockstep.note(task);
    int rank = task.rank();
    if (rank == run.rank) {
      planHere(task, context);
      return;
    }
    for (int i = 0; i < task.accesses.size(); i++) {
      Access access = task.accesses.get(i);
      if (access.datum.owner == run.rank) {
        lend(task, access, rank, context);
      } else if (access.updates) {
        access.datum.family.cells.remove(access.datum);
      }
    }
  }

  void dropCopies(DatumHandle<?> datum) {
    lockstep.note(datum, false);
    if (datum.owner != run.rank) {
      datum.family.cells.remove(datum);
      return;
    }
    Cell cell = datum.family.cells.get(datum);
    if (cell != null) {
      cell.forgetCopies();
    }
  }

  private void planHere(BodyStep task, ThreadContext context) {
    // One more than its data, so that it cannot start before this method has finished with it.
    task.await(task.accesses.size() + 1);
    int met = 1;
    for (int i = 0; i < task.accesses.size(); i++) {
      Access access = task.accesses.get(i);
      DatumHandle<?> datum = access.datum;
      Cell cell = cellOf(datum, task, context);
      Version before = cell.version;
      access.before = before;
      edge(before, task, access);
      met += (access.updates ? before.addUpdater(task) : before.addReader(task)) ? 1 : 0;
      if (access.updates) {
        cell.version = new Version(task.template);
        cell.forgetCopies();
        access.after = cell.version;
        if (datum.owner != run.rank) {
          transfers.send(
              datum, cell.version, datum.owner, Message.NO_EDGE, lockstep.hash(), context);
        }
      }
    }
    admit(task, context);
    if (task.countDown(met)) {
      run.status.work.submit(task, context);
    }
  }

  /** Provides one of this rank's data to a task of another rank. */
  private void lend(BodyStep task, Access access, int rank, ThreadContext context) {
    Cell cell = cellOf(access.datum, task, context);
    BitSet copies = cell.copies != null ? cell.copies : new BitSet();
    if (!copies.get(rank)) {
      int edge = edge(cell.version, task, access);
      transfers.send(access.datum, cell.version, rank, edge, lockstep.hash(), context);
    } else if (cell.shown != null) {
      checkCopyIsCurrent(access.datum, cell.shown, rank);
      cell.shown = null;
    }
    if (access.updates) {
      cell.shown = null;
      cell.version = new Version(task.template);
      transfers.expect(access.datum, cell.version, rank, lockstep.hash(), context);
      copies.clear();
    }
    copies.set(rank);
    cell.copies = copies;
  }

  private static void checkCopyIsCurrent(DatumHandle<?> datum, Seal shown, int rank) {
    if (shown.isBroken()) {
      throw new IllegalStateException(
          (datum + " was changed through owned(), so the copy on rank " + rank + " is out of date")
              + "; change it in a task, or call dropCopies on every rank");
    }
  }

  /** Finds a datum's cell. If there is none, its version is loaded or expected from the owner. */
  private Cell cellOf(DatumHandle<?> datum, BodyStep task, ThreadContext context) {
    Cell cell = datum.family.cells.get(datum);
    if (cell != null) {
      return cell;
    }
    if (datum.owner == run.rank) {
      LoadStep load = new LoadStep(run, datum);
      load.priority = task.priority;
      cell = new Cell(load.loaded);
      admit(load, context);
      run.status.work.submit(load, context);
    } else {
      cell = new Cell(new Version(null));
      transfers.expect(datum, cell.version, datum.owner, lockstep.hash(), context);
    }
    datum.family.cells.put(datum, cell);
    return cell;
  }

  private void admit(TaskStep task, ThreadContext context) {
    lockstep.countOwnTask();
    task.cause = context.recorder.seed(task.template.recorded.id(), -1);
  }

  /** Defines in the trace that the version's maker feeds this task, and returns that edge. */
  private int edge(Version version, BodyStep task, Access access) {
    if (!profiled || version.maker == null) {
      return Message.NO_EDGE;
    }
    int input = access.updates ? FlowTemplate.UPDATES : FlowTemplate.READS;
    return run.recorded.edge(version.maker.recorded.id(), task.template.recorded.id(), input);
  }
}
