package dev.tasklight.internal.schedule;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;
import static org.openjdk.jcstress.annotations.Expect.FORBIDDEN;

import dev.tasklight.comm.internal.launch.Transports;
import dev.tasklight.comm.internal.message.IdlePolicy;
import dev.tasklight.comm.internal.message.Messenger;
import dev.tasklight.profile.internal.record.Recorder;
import dev.tasklight.trace.ThreadRole;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.JJ_Result;
import org.openjdk.jcstress.infra.results.J_Result;

/** What a fence relies on when it reads the counts of work. */
public final class WorkCounterStress {
  private static final Scheduler SCHEDULER =
      new Scheduler(new Messenger(Transports.inProcess(1).get(0), IdlePolicy.of(1)), 2);
  private static final ThreadContext FIRST = context(0);
  private static final ThreadContext SECOND = context(1);
  private static final ThreadContext OUTSIDE = context(ThreadContext.OUTSIDE);

  private WorkCounterStress() {}

  /** A worker that has stolen a task submits another and ends, while a fence looks. */
  @JCStressTest
  @Outcome(
      id = {"1", "2"},
      expect = ACCEPTABLE,
      desc = "Some work is seen")
  @Outcome(expect = FORBIDDEN, desc = "The fence would end early")
  @State
  public static class HandOver {
    private final WorkCounter work = withOneUnit();

    @Actor
    public void worker() {
      work.open(SECOND);
      work.close(SECOND);
    }

    @Actor
    public void fence(J_Result result) {
      result.r1 = work.pending();
    }
  }

  /** A fence that sees no work also sees what the last body wrote. */
  @JCStressTest
  @Outcome(
      id = {"1, 0", "1, 7", "0, 7"},
      expect = ACCEPTABLE,
      desc = "Busy, or the write is seen")
  @Outcome(expect = FORBIDDEN, desc = "Quiet before the body's write")
  @State
  public static class Visibility {
    private final WorkCounter work = withOneUnit();
    private long written;

    @Actor
    public void worker() {
      written = 7;
      work.close(SECOND);
    }

    @Actor
    public void fence(JJ_Result result) {
      result.r1 = work.pending();
      result.r2 = written;
    }
  }

  /** Threads that are no workers share one count. */
  @JCStressTest
  @Outcome(id = "2", expect = ACCEPTABLE, desc = "Both are counted")
  @Outcome(expect = FORBIDDEN, desc = "One is lost")
  @State
  public static class TwoSeeders {
    private final WorkCounter work = new WorkCounter(2);

    @Actor
    public void one() {
      work.open(OUTSIDE);
    }

    @Actor
    public void other() {
      work.open(OUTSIDE);
    }

    @Arbiter
    public void fence(J_Result result) {
      result.r1 = work.pending();
    }
  }

  private static WorkCounter withOneUnit() {
    WorkCounter work = new WorkCounter(2);
    work.open(FIRST);
    return work;
  }

  private static ThreadContext context(int index) {
    return new ThreadContext(SCHEDULER, Recorder.off().attach(ThreadRole.USER, "stress"), index);
  }
}
