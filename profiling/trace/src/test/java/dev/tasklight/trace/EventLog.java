package dev.tasklight.trace;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Writes down each event as a line, and checks the order and the nesting that a reader promises.
 */
final class EventLog implements TraceVisitor {
  final List<String> lines = new ArrayList<>();
  private final Map<Integer, Deque<String>> open = new HashMap<>();
  private long lastNs = Long.MIN_VALUE;

  static List<String> of(Trace trace, Window window) throws IOException {
    EventLog log = new EventLog();
    trace.read(window, log);
    assertThat(log.open.values()).allMatch(Deque::isEmpty);
    return log.lines;
  }

  static List<String> of(Path path) throws IOException {
    try (Trace trace = Trace.open(path)) {
      return of(trace, Window.ALL);
    }
  }

  @Override
  public void taskBegin(TracedThread thread, long timeNs, TracedTask task) {
    begin(thread, timeNs, task.template().name() + task.key());
  }

  @Override
  public void taskEnd(TracedThread thread, long timeNs, TracedTask task, Ending ending) {
    end(thread, timeNs, task.template().name() + task.key(), ending);
  }

  @Override
  public void activityBegin(TracedThread thread, long timeNs, Activity activity) {
    begin(thread, timeNs, activity.name());
  }

  @Override
  public void activityEnd(TracedThread thread, long timeNs, Activity activity, Ending ending) {
    end(thread, timeNs, activity.name(), ending);
  }

  @Override
  public void regionBegin(TracedThread thread, long timeNs, TracedRegion region, long iteration) {
    begin(thread, timeNs, region.name());
  }

  @Override
  public void regionEnd(
      TracedThread thread, long timeNs, TracedRegion region, long iteration, Ending ending) {
    end(thread, timeNs, region.name(), ending);
  }

  @Override
  public void mark(TracedThread thread, long timeNs, String name) {
    add(thread, timeNs, "mark " + name);
  }

  @Override
  public void messageSent(
      TracedThread thread,
      long timeNs,
      MessageKind kind,
      int peer,
      long sequence,
      long bytes,
      TracedEdge edge,
      long cause) {
    add(thread, timeNs, "send " + thread.rank() + ">" + peer + "#" + sequence);
  }

  @Override
  public void messageReceived(
      TracedThread thread,
      long timeNs,
      MessageKind kind,
      int peer,
      long sequence,
      long bytes,
      boolean sendRecorded) {
    add(thread, timeNs, "receive " + peer + ">" + thread.rank() + "#" + sequence);
  }

  private void begin(TracedThread thread, long timeNs, String what) {
    open.computeIfAbsent(thread.index(), index -> new ArrayDeque<>()).push(what);
    add(thread, timeNs, "+" + what);
  }

  private void end(TracedThread thread, long timeNs, String what, Ending ending) {
    if (!what.equals(open.get(thread.index()).pop())) {
      throw new AssertionError(what + " ends out of turn");
    }
    add(thread, timeNs, "-" + what + (ending == Ending.NORMAL ? "" : " " + ending));
  }

  private void add(TracedThread thread, long timeNs, String what) {
    if (timeNs < lastNs) {
      throw new AssertionError(what + " at " + timeNs + " comes after " + lastNs);
    }
    lastNs = timeNs;
    lines.add(timeNs + " r" + thread.rank() + " " + what);
  }
}
