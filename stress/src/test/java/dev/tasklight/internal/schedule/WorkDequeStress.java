package dev.tasklight.internal.schedule;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;
import static org.openjdk.jcstress.annotations.Expect.FORBIDDEN;

import org.jspecify.annotations.Nullable;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.III_Result;
import org.openjdk.jcstress.infra.results.II_Result;

/** Each job is taken exactly once. Jobs are numbered by their priority, and 0 stands for none. */
public final class WorkDequeStress {
  private static final int FIRST_CAPACITY = 256;

  private WorkDequeStress() {}

  /** The owner and a thief race for the last job. */
  @JCStressTest
  @Outcome(
      id = {"1, 0", "0, 1"},
      expect = ACCEPTABLE,
      desc = "One of them has it")
  @Outcome(expect = FORBIDDEN, desc = "Lost, or taken twice")
  @State
  public static class LastJob {
    private final WorkDeque deque = filled(1);

    @Actor
    public void owner(II_Result result) {
      result.r1 = numberOf(deque.pop());
    }

    @Actor
    public void thief(II_Result result) {
      result.r2 = numberOf(deque.steal());
    }
  }

  /** The owner pops without a compare-and-set while the thief works its way up to the same job. */
  @JCStressTest
  @Outcome(
      id = {"2, 1", "0, 3"},
      expect = ACCEPTABLE,
      desc = "Each is taken once")
  @Outcome(expect = FORBIDDEN, desc = "Lost, or taken twice")
  @State
  public static class TwoThefts {
    private final WorkDeque deque = filled(2);

    @Actor
    public void owner(II_Result result) {
      result.r1 = numberOf(deque.pop());
    }

    @Actor
    public void thief(II_Result result) {
      result.r2 = numberOf(deque.steal()) + numberOf(deque.steal());
    }
  }

  /** A thief that gets a job just pushed sees what the owner wrote into it. */
  @JCStressTest
  @Outcome(
      id = {"7, 0", "0, 7"},
      expect = ACCEPTABLE,
      desc = "Stolen whole, or still there")
  @Outcome(expect = FORBIDDEN, desc = "Lost, or seen before its fields")
  @State
  public static class Publication {
    private final WorkDeque deque = new WorkDeque();

    @Actor
    public void owner() {
      deque.push(job(7));
    }

    @Actor
    public void thief(II_Result result) {
      result.r1 = numberOf(deque.steal());
    }

    @Arbiter
    public void rest(II_Result result) {
      result.r2 = numberOf(deque.pop());
    }
  }

  /** A push into a full ring either grows it or reuses the slot that the thief is leaving. */
  @JCStressTest
  @Outcome(id = "1, 257, 2", expect = ACCEPTABLE, desc = "Both ends are intact")
  @Outcome(expect = FORBIDDEN, desc = "A job is lost or overwritten")
  @State
  public static class Growth {
    private final WorkDeque deque = filled(FIRST_CAPACITY);

    @Actor
    public void owner() {
      deque.push(job(FIRST_CAPACITY + 1));
    }

    @Actor
    public void thief(III_Result result) {
      result.r1 = numberOf(deque.steal());
    }

    @Arbiter
    public void ends(III_Result result) {
      result.r2 = numberOf(deque.pop());
      result.r3 = numberOf(deque.steal());
    }
  }

  private static WorkDeque filled(int jobs) {
    WorkDeque deque = new WorkDeque();
    for (int number = 1; number <= jobs; number++) {
      deque.push(job(number));
    }
    return deque;
  }

  private static Job job(int number) {
    Job job =
        new Job() {
          @Override
          protected @Nullable Job run(Worker worker) {
            return null;
          }
        };
    job.priority = number;
    return job;
  }

  private static int numberOf(@Nullable Job job) {
    return job == null ? 0 : (int) job.priority;
  }
}
