package dev.tasklight.internal.task;

import dev.tasklight.Task;
import dev.tasklight.comm.internal.message.Message;
import dev.tasklight.internal.model.InputSpec;
import dev.tasklight.internal.schedule.Job;
import dev.tasklight.internal.schedule.Scheduler;
import dev.tasklight.internal.schedule.Worker;
import dev.tasklight.profile.internal.record.Source;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One send, which becomes the task itself if it is the first to reach its key. Using one object for
 * both means that a task with one input costs one allocation.
 *
 * <p>Only one thread uses it at a time: first the sender, then whoever holds the lock of its place
 * in the match table, and finally its worker. Millions may wait at once, so what only a running
 * task needs is kept by its worker instead.
 */
public final class Activation extends Job implements Task {
  /** Runs the tasks of one graph. It is all that a task knows of the packages above this one. */
  public interface Runner {
    /** Runs a ready task, and returns one that it made ready and that has not been submitted. */
    @Nullable Activation run(Activation task, Worker worker);

    /** Delivers what a running task has sent so far. */
    void flush(Activation task);
  }

  /** The fields that few tasks need, which are allocated only for those. */
  public static final class Extras {
    /** The inputs after the first two. */
    final @Nullable Object[] values;

    final long[] sources;

    /** What let the task start, besides its inputs. */
    public long cause = Source.NONE;

    /** When a limit began to hold the task, or 0 if none did or the job is not traced. */
    public long heldSinceNs;

    /** The {@link #cause} that it had then. */
    public long causeBeforeLimit;

    Extras(int inputs) {
      values = new Object[Math.max(0, inputs - 2)];
      sources = new long[values.length];
    }
  }

  public final TemplateState template;
  public final Object key;
  public final long bits;

  // The fields of a send. Its value and the value's source are in value0 and source0.
  public final Inlet inlet;
  public int slot;
  public int edge = Message.NO_EDGE;

  /** Whether it travels with the other sends of the same object. */
  public boolean grouped;

  /** Whether its keymap has already named this rank. */
  public boolean placed;

  /** Whether nothing else refers to its value or to a part of it, so that a fold may keep it. */
  public boolean owned;

  // The fields of a task.
  public @Nullable Object value0;
  public long source0;
  private @Nullable Object value1;
  private long source1;
  public @Nullable Extras extras;

  /** How many of its inputs are not yet complete. */
  public int missing;

  /** Whether its body has been called and has not yet returned. */
  public boolean running;

  /**
   * In a send, the next one of its list. In a running task, the newest send that it has staged,
   * which leads to the older ones. That list is not kept by the worker, because storing a new
   * object in a long-lived one takes the slow path of the garbage collector's write barrier.
   */
  public @Nullable Activation next;

  public Activation(Inlet inlet, Object key, long bits, int slot, @Nullable Object value) {
    this.template = inlet.template;
    this.inlet = inlet;
    this.key = key;
    this.bits = bits;
    this.slot = slot;
    this.value0 = value;
  }

  /** Returns the value of one of the running task's inputs. */
  public static @Nullable Object input(Task task, InputSpec input) {
    if (!(task instanceof Activation reader)) {
      return ((TaskProxy) task).input(input);
    }
    if (reader.template.spec != input.template || !reader.running) {
      throw reader.misused("read " + input);
    }
    return reader.value(input.index);
  }

  @Override
  public void flush() {
    template.runner.flush(this);
  }

  @Override
  protected @Nullable Job run(Worker worker) {
    return template.runner.run(this, worker);
  }

  /** The value of a send. */
  public Object carried() {
    return Objects.requireNonNull(value0);
  }

  public @Nullable Object value(int input) {
    if (input < 2) {
      return input == 0 ? value0 : value1;
    }
    Extras more = extras; // Not extras(), since a census asks while others may be setting inputs.
    return more == null ? null : more.values[input - 2];
  }

  public long source(int input) {
    if (input < 2) {
      return input == 0 ? source0 : source1;
    }
    return extras().sources[input - 2];
  }

  public void set(int input, @Nullable Object value, long source) {
    if (input == 0) {
      value0 = value;
      source0 = source;
    } else if (input == 1) {
      value1 = value;
      source1 = source;
    } else {
      extras().values[input - 2] = value;
      extras().sources[input - 2] = source;
    }
  }

  /** Takes on the bytes of a send that has reached this task. A fold keeps none of its values. */
  public void addBytesOf(Activation send) {
    if (send.bytes != 0 && send != this && !send.inlet.folds) {
      addBytes(send.bytes);
    }
  }

  public Extras extras() {
    if (extras == null) {
      extras = new Extras(template.inlets.length);
    }
    return extras;
  }

  /** Appends a send to those that this task has staged. */
  public void stage(Activation send) {
    if (next != null) { // Saves a write barrier for a task's only send.
      send.next = next;
    }
    next = send;
  }

  /** Removes the staged sends, and returns the oldest, which leads to the others in order. */
  public @Nullable Activation takeStaged() {
    Activation oldest = null;
    for (Activation send = next; send != null; ) {
      Activation older = send.next;
      send.next = oldest;
      oldest = send;
      send = older;
    }
    next = null;
    return oldest;
  }

  /** Lets go of all values, since a queue may hold on to a finished task. */
  public void retire() {
    value0 = null;
    value1 = null;
    extras = null;
  }

  /** Explains why a call with this task as its argument was refused. */
  public IllegalStateException misused(String action) {
    Worker caller = Scheduler.WorkerThread.currentWorker();
    String reason = "that belongs to another template";
    if (!running) {
      reason = "its body has returned";
    } else if (caller == null || caller.job() != this) {
      reason = "this is not the thread of its body";
    }
    return new IllegalStateException(this + " cannot " + action + ": " + reason);
  }

  @Override
  public String toString() {
    return template.spec.name + " " + template.keyType.print(key, bits);
  }
}
