package dev.tasklight.analysis.internal.timeline;

import dev.tasklight.analysis.internal.graph.ExecutedGraph;
import dev.tasklight.analysis.internal.graph.Labels;
import dev.tasklight.analysis.internal.model.Wording;
import dev.tasklight.analysis.internal.window.Selection;
import dev.tasklight.trace.Activity;
import dev.tasklight.trace.Ending;
import dev.tasklight.trace.Measurement;
import dev.tasklight.trace.MessageKind;
import dev.tasklight.trace.Trace;
import dev.tasklight.trace.TraceVisitor;
import dev.tasklight.trace.TracedCounter;
import dev.tasklight.trace.TracedEdge;
import dev.tasklight.trace.TracedRegion;
import dev.tasklight.trace.TracedTask;
import dev.tasklight.trace.TracedThread;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reduces the trace's many events to the five that timeline formats know. */
public final class Timeline implements TraceVisitor {
  private final @Nullable ExecutedGraph graph;
  private final Labels labels;
  private final Set<Slice.Kind> wanted;
  private final TimelineSink sink;
  private final List<Deque<Slice>> open = new ArrayList<>();

  @FunctionalInterface
  private interface Write {
    void run() throws IOException;
  }

  private Timeline(
      Trace trace, @Nullable ExecutedGraph graph, Set<Slice.Kind> wanted, TimelineSink sink) {
    this.graph = graph;
    this.wanted = wanted;
    this.sink = sink;
    labels = new Labels(trace);
    trace.threads().forEach(thread -> open.add(new ArrayDeque<>()));
  }

  /**
   * Reads a window for the sink.
   *
   * @param graph the same window's; without it there are no messages, and slices name no task
   */
  public static void play(
      Selection selection, @Nullable ExecutedGraph graph, Set<Slice.Kind> wanted, TimelineSink sink)
      throws IOException {
    try {
      selection.read(new Timeline(selection.trace(), graph, wanted, sink));
    } catch (UncheckedIOException e) {
      throw e.getCause();
    }
  }

  @Override
  public void taskBegin(TracedThread thread, long timeNs, TracedTask task) {
    String name = labels.of(task.template());
    long node = graph == null ? ExecutedGraph.NONE : graph.find(thread.rank(), task.id());
    push(thread, new Slice(Slice.Kind.TASK, name, timeNs, node, task.key(), new LinkedHashMap<>()));
  }

  @Override
  public void taskEnd(TracedThread thread, long timeNs, TracedTask task, Ending ending) {
    for (int i = 0; i < task.counterCount(); i++) {
      open.get(thread.index())
          .element()
          .results()
          .put(task.counter(i).name(), task.counterDelta(i));
    }
    end(thread, timeNs, ending);
  }

  @Override
  public void regionBegin(TracedThread thread, long timeNs, TracedRegion region, long iteration) {
    boolean isLoop = region.kind() == TracedRegion.Kind.LOOP;
    begin(
        thread,
        timeNs,
        Slice.Kind.REGION,
        region.name(),
        isLoop ? Map.of("iteration", iteration) : Map.of());
  }

  @Override
  public void regionEnd(
      TracedThread thread, long timeNs, TracedRegion region, long iteration, Ending ending) {
    end(thread, timeNs, ending);
  }

  @Override
  public void value(TracedThread thread, long timeNs, String name, Object value) {
    open.get(thread.index()).stream()
        .filter(slice -> slice.kind() == Slice.Kind.REGION)
        .findFirst()
        .ifPresent(region -> region.results().put(name, value));
  }

  @Override
  public void activityBegin(TracedThread thread, long timeNs, Activity activity) {
    Slice.Kind kind = activity == Activity.IDLE ? Slice.Kind.IDLE : Slice.Kind.RUNTIME;
    begin(thread, timeNs, kind, "runtime: " + Wording.word(activity), Map.of());
  }

  @Override
  public void activityEnd(TracedThread thread, long timeNs, Activity activity, Ending ending) {
    end(thread, timeNs, ending);
  }

  @Override
  public void fenceBegin(TracedThread thread, long timeNs, String name, long epoch) {
    begin(thread, timeNs, Slice.Kind.FENCE, "fence: " + name, Map.of("epoch", epoch));
  }

  @Override
  public void fenceEnd(TracedThread thread, long timeNs, String name, long epoch, Ending ending) {
    end(thread, timeNs, ending);
  }

  @Override
  public void gcBegin(TracedThread thread, long timeNs, String collector) {
    begin(thread, timeNs, Slice.Kind.GC, "GC: " + collector, Map.of());
  }

  @Override
  public void gcEnd(TracedThread thread, long timeNs, String collector) {
    end(thread, timeNs, Ending.NORMAL);
  }

  @Override
  public void pauseBegin(TracedThread thread, long timeNs) {
    begin(thread, timeNs, Slice.Kind.PAUSE, "recording paused", Map.of());
  }

  @Override
  public void pauseEnd(TracedThread thread, long timeNs) {
    end(thread, timeNs, Ending.NORMAL);
  }

  @Override
  public void messageSent(
      TracedThread thread,
      long timeNs,
      MessageKind kind,
      int peer,
      long sequence,
      long bytes,
      @Nullable TracedEdge edge,
      long cause) {
    message(thread, timeNs, kind, true, peer, sequence);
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
    message(thread, timeNs, kind, false, peer, sequence);
  }

  @Override
  public void mark(TracedThread thread, long timeNs, String name) {
    write(() -> sink.mark(thread, timeNs, name));
  }

  @Override
  public void counterSample(TracedThread thread, long timeNs, TracedCounter counter, double value) {
    if (Double.isFinite(value)) {
      write(() -> sink.sample(thread, timeNs, counter, value));
    }
  }

  @Override
  public void measurement(TracedThread thread, long timeNs, Measurement measurement) {
    if (measurement instanceof Measurement.RegionCounter added) {
      sink.addedInRegion(thread, added.counter(), added.amount());
    }
  }

  private void message(
      TracedThread thread, long timeNs, MessageKind kind, boolean isSend, int peer, long sequence) {
    if (graph != null && kind.isWork()) {
      int from = isSend ? thread.rank() : peer;
      int to = isSend ? peer : thread.rank();
      long node = graph.findMessage(from, to, sequence);
      String edge = labels.of(graph.edge(node), graph.messageKind(node));
      MessageEnd end =
          new MessageEnd(
              node, isSend, graph.isWhole(node), from, to, sequence, graph.bytes(node), edge);
      write(() -> sink.message(thread, timeNs, end));
    }
  }

  private void begin(
      TracedThread thread, long timeNs, Slice.Kind kind, String name, Map<String, Object> args) {
    Slice around = open.get(thread.index()).peek();
    long task = around == null ? ExecutedGraph.NONE : around.task();
    push(thread, new Slice(kind, name, timeNs, task, args, new LinkedHashMap<>()));
  }

  private void push(TracedThread thread, Slice slice) {
    open.get(thread.index()).push(slice);
    if (wanted.contains(slice.kind())) {
      write(() -> sink.begin(thread, slice));
    }
  }

  private void end(TracedThread thread, long timeNs, Ending ending) {
    Slice slice = open.get(thread.index()).pop();
    if (wanted.contains(slice.kind())) {
      write(() -> sink.end(thread, timeNs, slice, ending));
    }
  }

  private static void write(Write write) {
    try {
      write.run();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
