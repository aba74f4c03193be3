package dev.tasklight.profile.internal.control;

import dev.tasklight.profile.CounterValue.Kind;
import dev.tasklight.profile.internal.config.Glob;
import java.util.List;
import java.util.stream.Stream;

/** The built-in counters. A {@code *} stands for the name of a template or of a user's counter. */
public enum CounterType {
  TASKS(
      "/tasks/count/*", Kind.COUNT, "", "worker-thread", "tasks of one template that have started"),
  EXECUTED("/tasks/executed", Kind.COUNT, "", "worker-thread", "tasks that have started"),
  READY("/tasks/ready", Kind.RAW, "", "", "tasks that are ready or running"),
  WAITING("/tasks/waiting", Kind.RAW, "", "", "tasks that lack an input or stand at a gate"),
  STOLEN(
      "/threads/count/stolen", Kind.COUNT, "", "worker-thread", "tasks taken from another worker"),
  IDLE_RATE(
      "/threads/idle-rate", Kind.AVERAGE, "%", "worker-thread", "share of time without a task"),
  IDLE_TIME("/threads/time/idle", Kind.COUNT, "ns", "worker-thread", "time without a task"),
  CUMULATIVE(
      "/threads/count/cumulative", Kind.COUNT, "", "worker-thread", "tasks that have started"),
  OVERALL_TIME("/threads/time/overall", Kind.COUNT, "ns", "worker-thread", "busy and idle time"),
  BUSY_TIME(
      "/threads/time/cumulative",
      Kind.COUNT,
      "ns",
      "worker-thread",
      "time in tasks and between them"),
  AVERAGE_TIME(
      "/threads/time/average", Kind.AVERAGE, "ns", "worker-thread", "that time for each task"),
  MESSAGES_SENT("/messages/count/sent", Kind.COUNT, "", "peer", "work messages sent"),
  MESSAGES_RECEIVED("/messages/count/received", Kind.COUNT, "", "peer", "work messages received"),
  BYTES_SENT("/data/count/sent", Kind.COUNT, "bytes", "peer", "size of the work messages sent"),
  BYTES_RECEIVED(
      "/data/count/received", Kind.COUNT, "bytes", "peer", "size of the work messages received"),
  BYTES_QUEUED("/data/queued", Kind.RAW, "bytes", "peer", "what waits for the transport"),
  UPTIME("/runtime/uptime", Kind.ELAPSED, "ns", "", "time since the rank started"),
  HEAP("/runtime/memory/heap", Kind.RAW, "bytes", "", "Java heap in use"),
  RESIDENT("/runtime/memory/resident", Kind.RAW, "bytes", "", "resident memory of the process"),
  GC_COUNT("/runtime/gc/count", Kind.COUNT, "", "", "pauses of the garbage collector"),
  GC_TIME("/runtime/gc/time", Kind.COUNT, "ms", "", "time in those pauses"),
  CPU_TIME("/runtime/cpu/time", Kind.COUNT, "ns", "", "CPU time of the process"),
  USER("/user/*", Kind.COUNT, "", "", "what the program added to a Counter");

  public final String path;
  public final Kind kind;
  public final String unit;

  /** The instances that it has besides the total, or empty. */
  public final String instances;

  public final String description;

  CounterType(String path, Kind kind, String unit, String instances, String description) {
    this.path = path;
    this.kind = kind;
    this.unit = unit;
    this.instances = instances;
    this.description = description;
  }

  /** The types that a counter name, or a pattern with or without an instance, refers to. */
  public static List<CounterType> matching(String pattern) {
    String type = pattern.replaceAll("\\{[^}]*}", "");
    Glob glob = new Glob(type);
    return Stream.of(values())
        .filter(
            t -> glob.matches(t.path) || t.path.startsWith(type) || new Glob(t.path).matches(type))
        .toList();
  }
}
