package dev.tasklight.internal.flow;

import dev.tasklight.Flow;
import dev.tasklight.Task;
import dev.tasklight.internal.codec.LocalCodec;
import dev.tasklight.internal.codec.Mutability;
import dev.tasklight.internal.key.KeyType;
import dev.tasklight.internal.schedule.Worker;
import dev.tasklight.profile.internal.record.ThreadRecorder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A task of the program's loop. Every rank describes it, and all but one then drop it. */
final class BodyStep extends TaskStep implements Task {
  /** Up to so many data are found by a scan. */
  private static final int FEW = 8;

  /** One for each datum, in the order of their first mention. */
  final List<Access> accesses = new ArrayList<>(3);

  Flow.@Nullable Body body;
  private @Nullable Map<DatumHandle<?>, Access> index;
  private @Nullable DatumHandle<?> firstUpdated;
  private boolean running;

  BodyStep(FlowRun run, FlowTemplate template, Object key) {
    super(run, template, key);
  }

  /** Adds a datum. One that is both read and updated counts as updated. */
  void declare(DatumHandle<?> datum, boolean updates) {
    Access access = find(datum);
    if (access == null) {
      access = new Access(datum);
      accesses.add(access);
      if (index != null) {
        index.put(datum, access);
      } else if (accesses.size() > FEW) {
        index = accesses.stream().collect(Collectors.toMap(each -> each.datum, each -> each));
      }
    }
    access.updates |= updates;
    if (updates && firstUpdated == null) {
      firstUpdated = datum;
    }
  }

  /** The rank that runs it. */
  int rank() {
    if (firstUpdated != null) {
      return firstUpdated.owner;
    }
    return accesses.isEmpty()
        ? Math.floorMod(KeyType.mix(bits), run.ranks)
        : accesses.get(0).datum.owner;
  }

  Object get(DatumHandle<?> datum) {
    Access access = declared(datum, "read");
    return access.replacement != null ? access.replacement : access.before.value();
  }

  void set(DatumHandle<?> datum, Object value) {
    Access access = declared(datum, "set");
    if (!access.updates) {
      throw new IllegalStateException(
          this + " cannot set " + datum + ", which it only reads; declare it with updates");
    }
    access.replacement = value;
  }

  /** A flow's task has no sends to deliver. As in a graph, this throws once the run has failed. */
  @Override
  public void flush() {
    run.status.checkRunning();
  }

  @Override
  void await(int events) {
    super.await(events);
    if (template.pending != null) {
      template.pending.submitted.increment();
    }
  }

  @Override
  boolean countDown(int events) {
    boolean ready = super.countDown(events);
    if (ready && template.pending != null) {
      template.pending.readied.increment();
    }
    return ready;
  }

  @Override
  void perform(Worker worker) throws Exception {
    if (template.pending != null) {
      template.pending.started.increment();
    }
    ReadCheck check = ReadCheck.beginIfChosen(this);
    long id = runRecorded(worker);
    if (check != null) {
      check.end();
    }
    // All copies are made first, since a replacement may be a value that the next task changes.
    for (int i = 0; i < accesses.size(); i++) {
      detachReplacement(accesses.get(i));
    }
    for (int i = 0; i < accesses.size(); i++) {
      Access access = accesses.get(i);
      access.before.discharge(run.backlog);
      if (access.after == null) {
        access.before.endRead(id, this, worker);
      } else {
        Object value = access.replacement != null ? access.replacement : access.before.value();
        access.after.publish(value, id, this, worker);
      }
    }
    // A queue may hold on to a finished step.
    accesses.clear();
    index = null;
    body = null;
  }

  @Override
  void callProgram() throws Exception {
    running = true;
    try {
      template.call(Objects.requireNonNull(body), this);
    } finally {
      running = false;
    }
  }

  @Override
  void recordInputs(ThreadRecorder recorder) {
    recorder.gatheredInputs(sources(false));
    recorder.gatheredInputs(sources(true));
    recorder.gatheredInputs(earlierReaders());
  }

  private long[] earlierReaders() {
    int count = 0;
    for (Access access : accesses) {
      count += access.updates ? access.before.readerSources().length : 0;
    }
    long[] all = new long[count];
    for (Access access : accesses) {
      if (access.updates) {
        long[] some = access.before.readerSources();
        count -= some.length;
        System.arraycopy(some, 0, all, count, some.length);
      }
    }
    return all;
  }

  private long[] sources(boolean updated) {
    long[] sources = new long[accesses.size()];
    int count = 0;
    for (Access access : accesses) {
      if (access.updates == updated) {
        sources[count++] = access.before.source;
      }
    }
    return Arrays.copyOf(sources, count);
  }

  /** Copies what the body has set, which may be or share parts with anything else. */
  private static void detachReplacement(Access access) {
    DataHandle<?, ?> family = access.datum.family;
    Object value = access.replacement;
    if (value != null
        && value != access.before.value()
        && family.mutability != Mutability.IMMUTABLE) {
      Object copy =
          family.mutability == Mutability.LOCAL
              ? LocalCodec.copyAround(() -> family.codec.copy(value))
              : family.codec.copy(value);
      access.replacement = Objects.requireNonNull(copy, "copy returned null");
    }
  }

  private Access declared(DatumHandle<?> datum, String action) {
    Access access = running ? find(datum) : null;
    if (access == null) {
      String reason = running ? "declare it with reads or updates" : "its body has returned";
      throw new IllegalStateException(this + " cannot " + action + " " + datum + ": " + reason);
    }
    return access;
  }

  private @Nullable Access find(DatumHandle<?> datum) {
    if (index != null) {
      return index.get(datum);
    }
    for (int i = 0; i < accesses.size(); i++) {
      if (accesses.get(i).datum.equals(datum)) {
        return accesses.get(i);
      }
    }
    return null;
  }
}
