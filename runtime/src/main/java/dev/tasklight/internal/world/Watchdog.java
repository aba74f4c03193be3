package dev.tasklight.internal.world;

import dev.tasklight.comm.internal.failure.Failure;
import dev.tasklight.comm.internal.collective.StragglerProbe;
import dev.tasklight.comm.internal.message.Caller;
import dev.tasklight.internal.schedule.Job;
import dev.tasklight.internal.schedule.Scheduler;
import dev.tasklight.internal.task.Services;
import dev.tasklight.trace.NoteKind;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Names a task that runs for too long, and a rank that is too late, each with its stack. */
public final class Watchdog {
  /** How long is too long, and whether it also fails the job. */
  public record Setting(Duration timeout, boolean abort) {
    private static final Pattern FORM =
        Pattern.compile("([0-9]{1,6})\\s*(ms|s|min|m|h)(\\s*,\\s*abort)?");

    static Optional<Setting> parse(Options.Given given) {
      if (given.value().equals("off")) {
        return Optional.empty();
      }
      Matcher form = FORM.matcher(given.value());
      if (!form.matches() || Long.parseLong(form.group(1)) == 0) {
        throw given.refuse("a time such as 500ms, 30s, 5min or 1h, perhaps followed by ',abort'");
      }
      long unitMs =
          Map.of("s", 1_000L, "m", 60_000L, "min", 60_000L, "h", 3_600_000L)
              .getOrDefault(form.group(2), 1L);
      Duration timeout = Duration.ofMillis(Long.parseLong(form.group(1)) * unitMs);
      return Optional.of(new Setting(timeout, form.group(3) != null));
    }
  }

  /** A job that a worker has been seen to run, and since when. */
  private record Sighting(Job job, long sinceNs, boolean reported) {}

  private final Setting setting;
  private final Services services;
  private final BooleanSupplier leaving;
  private final Map<Thread, Sighting> sightings = new HashMap<>();

  Watchdog(Setting setting, Services services, BooleanSupplier leaving) {
    this.leaving = leaving;
    this.setting = setting;
    this.services = services;
  }

  void watchCollectives() {
    services.collectives().stragglers().watch(setting.timeout(), this::alarm);
  }

  /** Looks at each worker once. */
  void patrol(Caller caller) {
    long nowNs = System.nanoTime();
    for (Scheduler.WorkerThread thread : services.scheduler().threads()) {
      Job job = thread.job();
      Sighting last = sightings.get(thread);
      if (job == null) {
        sightings.remove(thread);
      } else if (last == null || last.job() != job) {
        sightings.put(thread, new Sighting(job, nowNs, false));
      } else if (!last.reported() && nowNs - last.sinceNs() > setting.timeout().toNanos()) {
        sightings.put(thread, new Sighting(job, last.sinceNs(), true));
        String overdue = " has run for over " + setting.timeout().toMillis() + " ms; it is";
        alarm(caller, job + " on rank " + services.rank() + overdue + StragglerProbe.stackOf(thread));
      }
    }
  }

  private void alarm(Caller caller, String text) {
    services.recorder().note(NoteKind.WATCHDOG, text);
    System.err.println("tasklight watchdog: " + text);
    String message = "the watchdog ended the job: " + text;
    if (setting.abort() && leaving.getAsBoolean()) {
      services.failures().raiseLoss(caller, message, null); // Nothing less ends the wait in close.
    } else if (setting.abort()) {
      services.failures().raise(caller, Failure.JOB, message, null);
    }
  }
}
