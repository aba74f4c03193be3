package dev.tasklight.analysis.internal.export.otf2;

import dev.tasklight.analysis.internal.graph.ExecutedGraph;
import dev.tasklight.analysis.internal.timeline.MessageEnd;
import dev.tasklight.analysis.internal.timeline.Slice;
import dev.tasklight.analysis.internal.timeline.TimelineSink;
import dev.tasklight.trace.Ending;
import dev.tasklight.trace.TracedCounter;
import dev.tasklight.trace.TracedThread;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Hands each thread's events to its {@link Otf2Location}. The library takes 256 KiB for every open
 * location, and a program may start thousands of threads. So a thread's events wait on the heap
 * until they make a batch, and its location is closed with its last one.
 */
final class Otf2Locations implements TimelineSink {
  private static final int BATCH = 256;

  @FunctionalInterface
  private interface Event {
    void writeTo(Otf2Location location) throws IOException;
  }

  private record Open(Otf2Location location, List<Event> waiting) {}

  private final Otf2Archive archive;
  private final Otf2Definitions definitions;
  private final Otf2Metrics metrics;
  private final ExecutedGraph graph;
  private final long[] remaining;
  private final Map<Integer, Open> open = new HashMap<>();

  Otf2Locations(
      Otf2Archive archive,
      Otf2Definitions definitions,
      Otf2Metrics metrics,
      ExecutedGraph graph,
      Census census) {
    this.archive = archive;
    this.definitions = definitions;
    this.metrics = metrics;
    this.graph = graph;
    remaining = census.calls.clone();
  }

  @Override
  public void begin(TracedThread thread, Slice slice) throws IOException {
    add(thread, location -> location.begin(slice));
  }

  @Override
  public void end(TracedThread thread, long timeNs, Slice slice, Ending ending) throws IOException {
    add(thread, location -> location.end(timeNs, slice));
  }

  @Override
  public void message(TracedThread thread, long timeNs, MessageEnd message) throws IOException {
    add(thread, location -> location.message(timeNs, message));
  }

  @Override
  public void mark(TracedThread thread, long timeNs, String name) throws IOException {
    add(thread, location -> location.mark(timeNs, name));
  }

  @Override
  public void sample(TracedThread thread, long timeNs, TracedCounter counter, double value)
      throws IOException {
    add(thread, location -> location.sample(timeNs, counter, value));
  }

  private void add(TracedThread thread, Event event) throws IOException {
    Open its =
        open.computeIfAbsent(
            thread.index(),
            index ->
                new Open(
                    new Otf2Location(archive, definitions, metrics, graph, thread),
                    new ArrayList<>()));
    its.waiting().add(event);
    boolean isLast = --remaining[thread.index()] == 0;
    if (isLast || its.waiting().size() == BATCH) {
      for (Event waiting : its.waiting()) {
        waiting.writeTo(its.location());
      }
      its.waiting().clear();
    }
    if (isLast) {
      open.remove(thread.index());
      archive.finishLocation(thread.index());
    }
  }
}
