package dev.tasklight.profile.internal.record;

import dev.tasklight.trace.TracedRegion;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Collects what other threads do for one task, until the task ends. Thread-safe. */
public final class HelperAccount {
  private final ThreadRecorder owner;

  /** Null if no recorded task was running. */
  private final @Nullable RegionName region;

  private final CounterDeltas deltas = new CounterDeltas();

  HelperAccount(ThreadRecorder owner, @Nullable String template) {
    this.owner = owner;
    region =
        template == null
            ? null
            : RegionName.of(template + " (helper)", TracedRegion.Kind.REGION, 0);
  }

  /** Does the work on the calling thread, and charges it to the task. */
  public <T> T charge(Supplier<T> work) {
    return ThreadBinding.boundTo(owner.recorder, thread -> chargeOn(thread, work));
  }

  synchronized void add(CounterName counter, long amount) {
    deltas.add(counter, amount);
  }

  synchronized void settleInto(CounterDeltas ofTask) {
    deltas.moveTo(ofTask);
  }

  private <T> T chargeOn(ThreadRecorder thread, Supplier<T> work) {
    HelperAccount outer = thread.helped;
    // A parallel stream does a part of its work on the task's own thread.
    if (region == null || equals(outer) || (outer == null && thread.equals(owner))) {
      return work.get();
    }
    thread.helped = this;
    thread.enter(region, 0);
    try {
      return work.get();
    } finally {
      thread.exit(region);
      thread.helped = outer;
    }
  }
}
