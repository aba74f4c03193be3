package dev.tasklight.internal.task;

import dev.tasklight.Task;
import dev.tasklight.comm.internal.message.Message;
import dev.tasklight.internal.model.InputSpec;
import dev.tasklight.internal.schedule.Job;
import dev.tasklight.internal.schedule.Worker;
import dev.tasklight.profile.internal.record.Source;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A send, and then perhaps the task that it was the first to reach. Being one object, a task with
 * one input costs one allocation; and being young, it spares the collector's write barrier.
 *
 * <p>One thread has it at a time: the sender, the holder of its stripe's lock, then its worker.
 */
public final class Instance extends Job implements Task {
  /** What few tasks need. */
  static final class Rest {
    /** The inputs after the first two. */
    final @Nullable Object[] values;

    final long[] sources;

    /** What let the task start, besides its inputs. */
    long cause = Source.NONE;

    @Nullable Finishes finishes;
    @Nullable Audit audit;

    /** Whether a flush has given objects of the body's to readers, who may still hold them. */
    boolean lent;

    Rest(int inputs) {
      values = new Object[Math.max(0, inputs - 2)];
      sources = new long[values.length];
    }
  }

  final Node node;
  final Object key;
  final long bits;

  // As a send. Its value and source are in the fields of input 0.
  final Inlet inlet;
  int slot;
  int edge = Message.NO_EDGE;

  /** Whether it travels with the other sends of the same object. */
  boolean grouped;

  /** Whether its keymap has already named this rank. */
  boolean placed;

  /** Whether nothing else refers to its value or to a part of it, so that a fold may keep it. */
  boolean owned;

  // As a task.
  @Nullable Object value0;
  long source0;
  private @Nullable Object value1;
  private long source1;
  @Nullable Rest rest;
  int missing;
  @Nullable Worker worker;

  /** Whether some staged send needs more than to be taken to its rank. */
  boolean needsSorting;

  /** The next in a list of sends. A running task heads the list of its own. */
  @Nullable Instance next;

  @Nullable Instance lastStaged;

  Instance(Inlet inlet, Object key, long bits, int slot, @Nullable Object value) {
    this.node = inlet.node;
    this.inlet = inlet;
    this.key = key;
    this.bits = bits;
    this.slot = slot;
    this.value0 = value;
  }

  /** Returns the value of one of the running task's inputs, or null for a fold of nothing. */
  public static @Nullable Object input(Task task, InputSpec input) {
    Instance running = (Instance) task;
    if (running.node.spec != input.template || running.worker == null) {
      throw running.misused("read " + input);
    }
    Object value = running.value(input.index);
    return value == Folding.EMPTY ? null : value;
  }

  @Override
  public void flush() {
    TaskRunner.flush(this, ownWorker("flush"));
  }

  @Override
  protected @Nullable Job run(Worker on) {
    return TaskRunner.run(this, on);
  }

  Object carried() {
    return Objects.requireNonNull(value0);
  }

  @Nullable Object value(int input) {
    if (input < 2) {
      return input == 0 ? value0 : value1;
    }
    return rest().values[input - 2];
  }

  long source(int input) {
    if (input < 2) {
      return input == 0 ? source0 : source1;
    }
    return rest().sources[input - 2];
  }

  void set(int input, @Nullable Object value, long source) {
    if (input == 0) {
      value0 = value;
      source0 = source;
    } else if (input == 1) {
      value1 = value;
      source1 = source;
    } else {
      rest().values[input - 2] = value;
      rest().sources[input - 2] = source;
    }
  }

  Rest rest() {
    if (rest == null) {
      rest = new Rest(node.inlets.length);
    }
    return rest;
  }

  void stage(Instance send) {
    (lastStaged == null ? this : lastStaged).next = send;
    lastStaged = send;
  }

  @Nullable Instance takeStaged() {
    Instance first = next;
    next = null;
    lastStaged = null;
    needsSorting = false;
    return first;
  }

  /** Lets go of all values, since a queue may hold on to a finished task. */
  void retire() {
    worker = null;
    value0 = null;
    value1 = null;
    rest = null;
  }

  /** Returns the worker that runs this task, which must be the calling thread. */
  Worker ownWorker(String action) {
    Worker running = worker;
    if (running == null || !running.isCurrentThread()) {
      throw misused(action);
    }
    return running;
  }

  IllegalStateException misused(String action) {
    Worker running = worker;
    String reason = "that belongs to another template";
    if (running == null) {
      reason = "its body has returned";
    } else if (!running.isCurrentThread()) {
      reason = "this is not the thread of its body";
    }
    return new IllegalStateException(this + " cannot " + action + ": " + reason);
  }

  @Override
  public String toString() {
    return node.spec.name + " " + node.keyType.print(key, bits);
  }
}
