package dev.tasklight.workloads.internal.harness;

import dev.tasklight.Codecs;
import dev.tasklight.Run;
import dev.tasklight.World;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** What a program prints, and what its check found wrong. Every rank holds the same. */
public final class Results {
  private final Map<String, String> values = new LinkedHashMap<>();
  private final List<String> faults = new ArrayList<>();
  private final long tasks;

  public Results(long tasks, long elapsedNs) {
    this.tasks = tasks;
    put("tasks", tasks);
    put("seconds", "%.6f", elapsedNs / 1e9);
  }

  /** Collective: starts from the tasks that all ranks have run. */
  public static Results of(World world, Run run, long elapsedNs) {
    return new Results(world.allReduce(run.tasksRun(), Codecs.LONG, Long::sum), elapsedNs);
  }

  public Results put(String name, Object value) {
    values.put(name, value.toString());
    return this;
  }

  public Results put(String name, String format, double value) {
    return put(name, String.format(Locale.ROOT, format, value));
  }

  public Results require(boolean holds, String faultIfNot) {
    if (!holds) {
      faults.add(faultIfNot);
    }
    return this;
  }

  public Results requireEqual(String what, Object actual, Object expected) {
    return require(actual.equals(expected), what + " is " + actual + ", not " + expected);
  }

  public Results requireTasks(long expected) {
    return requireEqual("the number of tasks", tasks, expected);
  }

  public Map<String, String> values() {
    return Collections.unmodifiableMap(values);
  }

  public List<String> faults() {
    return List.copyOf(faults);
  }
}
