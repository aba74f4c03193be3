package dev.tasklight.analysis.internal.metrics;

import dev.tasklight.analysis.internal.model.ContendedLock;
import dev.tasklight.analysis.internal.model.HotMethod;
import dev.tasklight.trace.Ending;
import dev.tasklight.trace.Measurement;
import dev.tasklight.trace.Measurement.Frame;
import dev.tasklight.trace.ThreadRole;
import dev.tasklight.trace.Trace;
import dev.tasklight.trace.TraceVisitor;
import dev.tasklight.trace.TracedTask;
import dev.tasklight.trace.TracedTemplate;
import dev.tasklight.trace.TracedThread;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Ties each stack sample to the task that its thread was running, and counts like stacks. */
public final class StackTally implements TraceVisitor {
  private static final List<String> RUNTIME =
      List.of(
          "dev.tasklight.internal.",
          "dev.tasklight.comm.",
          "dev.tasklight.profile.",
          "dev.tasklight.trace.");
  private static final List<String> JDK = List.of("java.", "javax.", "jdk.", "sun.", "com.sun.");

  private record Stream(int rank, int number) {}

  private record LockSite(String lock, Frame frame) {}

  private final Map<Stream, TracedThread> threads = new HashMap<>();

  /** By the index of a thread. */
  private final @Nullable TracedTemplate[] running;

  // The stacks have their outermost call first.
  private final Map<TracedTemplate, Map<List<Frame>, Long>> inTasks = new LinkedHashMap<>();
  private final Map<String, Map<List<Frame>, Long>> outsideTasks = new LinkedHashMap<>();
  private final Map<TracedTemplate, Map<LockSite, LongSummaryStatistics>> waits = new HashMap<>();
  private final boolean sampled;

  public StackTally(Trace trace) {
    sampled = trace.measured().contains(Measurement.Kind.STACKS);
    running = new TracedTemplate[trace.threads().size()];
    if (sampled) {
      trace.threads().forEach(each -> threads.put(new Stream(each.rank(), each.stream()), each));
    }
  }

  /** If not, this need not be given any events. */
  public boolean isSampled() {
    return sampled;
  }

  @Override
  public void taskBegin(TracedThread thread, long timeNs, TracedTask task) {
    running[thread.index()] = task.template();
  }

  @Override
  public void taskEnd(TracedThread thread, long timeNs, TracedTask task, Ending ending) {
    running[thread.index()] = null;
  }

  @Override
  public void measurement(TracedThread thread, long timeNs, Measurement measurement) {
    if (measurement instanceof Measurement.StackSample sample && !sample.frames().isEmpty()) {
      TracedThread of = threads.get(new Stream(thread.rank(), sample.stream()));
      if (of != null) {
        add(of, sample);
      }
    }
  }

  /** The samples of running tasks, by template and by stack. A stack starts at the task's body. */
  public Map<TracedTemplate, Map<List<Frame>, Long>> inTasks() {
    return inTasks;
  }

  /** The other samples of running threads, under {@code [runtime]} or {@code [THREAD]}. */
  public Map<String, Map<List<Frame>, Long>> outsideTasks() {
    return outsideTasks;
  }

  /** By falling samples. Null if the trace was not sampled. */
  @Nullable List<HotMethod> methodsOf(TracedTemplate template) {
    Map<String, Map<List<Frame>, Long>> byMethod = new HashMap<>();
    inTasks
        .getOrDefault(template, Map.of())
        .forEach(
            (stack, samples) -> {
              List<Frame> rest = stack.subList(innermostOfProgram(stack), stack.size());
              byMethod
                  .computeIfAbsent(rest.get(0).method(), unused -> new HashMap<>())
                  .merge(rest, samples, Long::sum);
            });
    Comparator<HotMethod> bySamples = Comparator.comparingLong(HotMethod::samples);
    return !sampled
        ? null
        : byMethod.entrySet().stream()
            .map(each -> describe(each.getKey(), each.getValue()))
            .sorted(bySamples.reversed().thenComparing(HotMethod::method))
            .toList();
  }

  /** By falling time. Null if the trace was not sampled. */
  @Nullable List<ContendedLock> locksOf(TracedTemplate template) {
    List<ContendedLock> locks = new ArrayList<>();
    waits
        .getOrDefault(template, Map.of())
        .forEach(
            (site, all) ->
                locks.add(
                    new ContendedLock(
                        site.lock,
                        site.frame.method(),
                        site.frame.line(),
                        all.getCount(),
                        all.getSum())));
    locks.sort(Comparator.comparingLong(ContendedLock::totalNs).reversed());
    return sampled ? locks : null;
  }

  private void add(TracedThread thread, Measurement.StackSample sample) {
    TracedTemplate template = running[thread.index()];
    List<Frame> stack = new ArrayList<>(sample.frames());
    Collections.reverse(stack);
    if (template == null) {
      if (sample.lock().isEmpty()) {
        String root = thread.role() == ThreadRole.USER ? "[" + thread.name() + "]" : "[runtime]";
        outsideTasks.computeIfAbsent(root, unused -> new HashMap<>()).merge(stack, 1L, Long::sum);
      }
    } else if (sample.lock().isEmpty()) {
      inTasks
          .computeIfAbsent(template, unused -> new HashMap<>())
          .merge(fromBody(stack), 1L, Long::sum);
    } else {
      LockSite site = new LockSite(sample.lock(), stack.get(innermostOfProgram(stack)));
      waits
          .computeIfAbsent(template, unused -> new HashMap<>())
          .computeIfAbsent(site, unused -> new LongSummaryStatistics())
          .accept(sample.waitedNs());
    }
  }

  /** Leaves out the worker's own calls, which all tasks have in common. */
  private static List<Frame> fromBody(List<Frame> stack) {
    int body = 0;
    while (body < stack.size() - 1
        && (isIn(RUNTIME, stack.get(body))
            || stack.get(body).method().startsWith("java.lang.Thread.run"))) {
      body++;
    }
    return stack.subList(body, stack.size());
  }

  /** The position of the innermost call that is the program's, or else of the innermost of all. */
  private static int innermostOfProgram(List<Frame> stack) {
    for (int at = stack.size() - 1; at >= 0; at--) {
      if (!isIn(JDK, stack.get(at)) && !isIn(RUNTIME, stack.get(at))) {
        return at;
      }
    }
    return stack.size() - 1;
  }

  private static boolean isIn(List<String> packages, Frame frame) {
    return packages.stream().anyMatch(frame.method()::startsWith);
  }

  /** Takes the parts of stacks that start at the method. */
  private static HotMethod describe(String method, Map<List<Frame>, Long> stacks) {
    long samples = stacks.values().stream().mapToLong(Long::longValue).sum();
    int line = commonest(stacks, stack -> stack.get(0).line()).getKey();
    long inNativeCode =
        stacks.entrySet().stream()
            .filter(each -> each.getKey().get(each.getKey().size() - 1).line() == 0)
            .mapToLong(Map.Entry::getValue)
            .sum();
    List<String> calls = new ArrayList<>();
    Map<List<Frame>, Long> onChain = new HashMap<>(stacks);
    while (true) {
      int depth = calls.size() + 1;
      onChain.keySet().removeIf(stack -> stack.size() <= depth);
      Map.Entry<String, Long> call =
          onChain.isEmpty() ? null : commonest(onChain, stack -> stack.get(depth).method());
      if (call == null || 2 * call.getValue() < samples) {
        return new HotMethod(method, samples, line, calls, inNativeCode);
      }
      calls.add(call.getKey());
      onChain.keySet().removeIf(stack -> !stack.get(depth).method().equals(call.getKey()));
    }
  }

  private static <T> Map.Entry<T, Long> commonest(
      Map<List<Frame>, Long> stacks, Function<List<Frame>, T> part) {
    Map<T, Long> samples = new HashMap<>();
    stacks.forEach((stack, count) -> samples.merge(part.apply(stack), count, Long::sum));
    return Collections.max(samples.entrySet(), Map.Entry.comparingByValue());
  }
}
