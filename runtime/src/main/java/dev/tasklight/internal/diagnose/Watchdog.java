package dev.tasklight.internal.diagnose;

import dev.tasklight.comm.internal.collective.Collectives;
import dev.tasklight.comm.internal.collective.StragglerProbe;
import dev.tasklight.comm.internal.failure.Failure;
import dev.tasklight.comm.internal.failure.Failures;
import dev.tasklight.comm.internal.message.Caller;
import dev.tasklight.internal.route.OpenTask;
import dev.tasklight.internal.schedule.Job;
import dev.tasklight.internal.schedule.Scheduler;
import dev.tasklight.profile.internal.record.Recorder;
import dev.tasklight.trace.NoteKind;
import dev.tasklight.trace.internal.support.Log;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.function.Function;

/** Names a task that runs for too long, and a rank that is too late, each with its stack. */
public final class Watchdog {
  /** How long is too long, and whether it also fails the job. */
  public record Setting(Duration timeout, boolean abort) {}

  /** A job that a worker has been seen to run, and since when. */
  private record Observation(Job job, long sinceNs, boolean reported) {}

  private final Setting setting;
  private final int rank;
  private final Scheduler scheduler;
  private final Failures failures;
  private final Recorder recorder;
  private final BooleanSupplier leaving;
  private final Map<Thread, Observation> observations = new HashMap<>();
  private Function<Duration, List<OpenTask>> overdueTasks = timeout -> List.of();
  private long stagesSeenNs = System.nanoTime();

  public Watchdog(
      Setting setting,
      int rank,
      Scheduler scheduler,
      Failures failures,
      Recorder recorder,
      BooleanSupplier leaving) {
    this.setting = setting;
    this.rank = rank;
    this.scheduler = scheduler;
    this.failures = failures;
    this.recorder = recorder;
    this.leaving = leaving;
  }

  /** Also reports the ranks that others have waited for too long in a fence or a collective. */
  public void watch(Collectives collectives) {
    collectives.stragglers().watch(setting.timeout(), this::alarm);
  }

  /** Also reports the asynchronous tasks that the function finds to be open for too long. */
  public void watchStages(Function<Duration, List<OpenTask>> overdueTasks) {
    this.overdueTasks = overdueTasks;
  }

  /** Looks at each worker once. */
  public void poll(Caller caller) {
    long nowNs = System.nanoTime();
    // A rank may have very many open tasks, so they are searched only now and then.
    if (nowNs - stagesSeenNs > setting.timeout().toNanos() / 4) {
      stagesSeenNs = nowNs;
      reportStages(caller, overdueTasks.apply(setting.timeout()));
    }
    for (Scheduler.WorkerThread thread : scheduler.threads()) {
      Job job = thread.job();
      Observation last = observations.get(thread);
      if (job == null) {
        observations.remove(thread);
      } else if (last == null || last.job() != job) {
        observations.put(thread, new Observation(job, nowNs, false));
      } else if (!last.reported() && nowNs - last.sinceNs() > setting.timeout().toNanos()) {
        observations.put(thread, new Observation(job, last.sinceNs(), true));
        String overdue = " has run for over " + setting.timeout().toMillis() + " ms; it is";
        alarm(caller, job + " on rank " + rank + overdue + StragglerProbe.stackOf(thread));
      }
    }
  }

  private void reportStages(Caller caller, List<OpenTask> overdue) {
    if (!overdue.isEmpty()) {
      alarm(
          caller,
          (overdue.get(0) + " on rank " + rank + " has waited for over ")
              + (setting.timeout().toMillis() + " ms for its stage to complete")
              + (overdue.size() > 1 ? ", and so have " + (overdue.size() - 1) + " more" : ""));
    }
  }

  private void alarm(Caller caller, String text) {
    recorder.note(NoteKind.WATCHDOG, text);
    Log.warnFrom("watchdog", text);
    String message = "the watchdog ended the job: " + text;
    if (setting.abort() && leaving.getAsBoolean()) {
      failures.raiseLoss(caller, message, null); // Nothing less ends the wait in close.
    } else if (setting.abort()) {
      failures.raise(caller, Failure.JOB, message, null);
    }
  }
}
