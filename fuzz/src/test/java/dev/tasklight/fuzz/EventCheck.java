package dev.tasklight.fuzz;

import dev.tasklight.trace.Trace;
import dev.tasklight.trace.TraceVisitor;
import dev.tasklight.trace.TracedTask;
import dev.tasklight.trace.TracedThread;
import dev.tasklight.trace.Window;
import java.io.IOException;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;

/** Holds every event to what {@link TraceVisitor} promises: in order, in range, and nested. */
final class EventCheck implements InvocationHandler {
  private final Map<Integer, Deque<String>> open = new HashMap<>();
  private final long toNs;
  private long lastNs;
  private long digest;

  private EventCheck(Trace trace, Window window) {
    lastNs = Math.max(0, window.fromNs());
    toNs = Math.min(trace.endNs(), window.toNs());
  }

  /** Returns a digest of the events, which ignores the order of those at one instant. */
  static long read(Trace trace, Window window) throws IOException {
    EventCheck check = new EventCheck(trace, window);
    trace.read(window, check.visitor());
    return check.finish();
  }

  static void readLandmarks(Trace trace) throws IOException {
    EventCheck check = new EventCheck(trace, Window.ALL);
    trace.readLandmarks(check.visitor());
    check.finish();
  }

  @Override
  public Object invoke(Object proxy, Method method, Object[] arguments) {
    String event = method.getName();
    TracedThread thread = (TracedThread) arguments[0];
    long timeNs = (Long) arguments[event.equals("detail") ? 2 : 1];
    FuzzTarget.check(timeNs >= lastNs, "events are in order, from the start on");
    FuzzTarget.check(timeNs <= toNs, "no event is after the end");
    lastNs = timeNs;
    digest += Objects.hash(event, thread.index(), timeNs);
    Deque<String> spans = open.computeIfAbsent(thread.index(), index -> new ArrayDeque<>());
    if (event.endsWith("Begin")) {
      spans.push(event.replace("Begin", "End"));
    } else if (event.endsWith("End")) {
      FuzzTarget.check(event.equals(spans.poll()), "spans nest");
    }
    if (arguments.length > 2 && arguments[2] instanceof TracedTask task) {
      byte[] key = new byte[TracedTask.MAX_KEY_BYTES];
      FuzzTarget.check(
          task.template().decodeKey(key, task.copyKey(key)).equals(task.key()),
          "a copied key is the same");
      for (int i = 0; i < task.sourceCount(); i++) {
        FuzzTarget.check(
            task.inputOf(i) < task.template().inputs().size(), "a source fed an input");
      }
    }
    return null;
  }

  private TraceVisitor visitor() {
    return (TraceVisitor)
        Proxy.newProxyInstance(
            getClass().getClassLoader(), new Class<?>[] {TraceVisitor.class}, this);
  }

  private long finish() {
    FuzzTarget.check(open.values().stream().allMatch(Deque::isEmpty), "every span ends");
    return digest;
  }
}
