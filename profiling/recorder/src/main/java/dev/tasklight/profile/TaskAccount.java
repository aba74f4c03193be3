package dev.tasklight.profile;

import dev.tasklight.profile.internal.lifecycle.Sessions;
import dev.tasklight.profile.internal.record.HelperAccount;
import java.util.function.Supplier;

/**
 * Charges the work of other threads to the task that started it. A thread of a pool cannot know
 * whom it works for, so the body takes its account and hands it over with the work:
 *
 * <pre>{@code
 * TaskAccount account = TaskAccount.current();
 * IntStream.range(0, rows).parallel().forEach(row -> account.run(() -> smooth(row)));
 * }</pre>
 *
 * <p>What the work adds to a {@link Counter} before the body returns counts as the task's own. Its
 * regions belong to the task's rank, and appear inside a region named {@code TEMPLATE (helper)}.
 */
public final class TaskAccount {
  private final HelperAccount account;

  private TaskAccount(HelperAccount account) {
    this.account = account;
  }

  /** The account of the task that the calling thread runs or helps, or else just of its rank. */
  public static TaskAccount current() {
    return new TaskAccount(Sessions.currentThread().account());
  }

  /** Runs the work on the calling thread. Any number of threads may do so at once. */
  public void run(Runnable work) {
    account.charge(
        () -> {
          work.run();
          return work;
        });
  }

  /** As {@link #run}, for work that has a result. */
  public <T> T get(Supplier<T> work) {
    return account.charge(work);
  }
}
