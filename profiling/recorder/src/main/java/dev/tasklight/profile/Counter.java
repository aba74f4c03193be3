package dev.tasklight.profile;

import dev.tasklight.profile.internal.lifecycle.Sessions;
import dev.tasklight.profile.internal.record.CounterName;

/**
 * A name for an amount of work, such as {@code flops}. The trace holds what each task added, and a
 * rank's total is the performance counter {@code /user/NAME}. Any thread may add to it.
 *
 * <pre>{@code
 * static final Counter FLOPS = Counter.named("flops", "flop");
 *
 * FLOPS.add(2L * n * n * n);
 * }</pre>
 */
public final class Counter {
  private final CounterName name;

  private Counter(CounterName name) {
    this.name = name;
  }

  public static Counter named(String name, String unit) {
    return new Counter(CounterName.of(name, unit));
  }

  public void add(long amount) {
    Sessions.currentThread().add(name, amount);
  }
}
