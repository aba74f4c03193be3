package dev.tasklight.analysis.internal.view;

import dev.tasklight.analysis.internal.model.Wording;
import dev.tasklight.analysis.internal.window.Selection;
import dev.tasklight.trace.Ending;
import dev.tasklight.trace.TraceVisitor;
import dev.tasklight.trace.TracedCounter;
import dev.tasklight.trace.TracedRegion;
import dev.tasklight.trace.TracedThread;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The pass that collects regions, fences, collections, pauses, marks and counter samples. */
final class Annotations implements TraceVisitor {
  private static final int MOST_SPANS_IN_SUMMARY = 50_000;
  private static final int MOST_MARKS = 5_000;
  private static final int MOST_SAMPLES = 300_000;

  /** What a span is. A collection and a pause concern the whole rank. */
  enum Kind {
    REGION,
    FENCE,
    GC,
    PAUSE
  }

  record Span(Kind kind, String name, int lane, int depth, long beginNs, long endNs) {
    long length() {
      return endNs - beginNs;
    }
  }

  record Mark(String name, int lane, long timeNs) {}

  private record Track(int rank, TracedCounter counter) {}

  private final Lanes lanes;
  private final PageBudget budget;
  private final List<Deque<Long>> begins = new ArrayList<>();
  private final LongestItems<Span> spans =
      new LongestItems<>((int) (PageBudget.LIMIT / PageBudget.ITEM), Span::length);
  private final List<Mark> marks = new ArrayList<>();
  private final Map<Track, Samples> tracks = new LinkedHashMap<>();
  private long samples;

  Annotations(Selection selection, Lanes lanes, PageBudget budget) {
    this.budget = budget;
    this.lanes = lanes;
    selection.trace().threads().forEach(thread -> begins.add(new ArrayDeque<>()));
  }

  List<Span> spans(boolean summarised) {
    Stream<Span> chosen = spans.stream();
    if (summarised) {
      chosen =
          chosen
              .sorted(Comparator.comparingLong(Span::length).reversed())
              .limit(MOST_SPANS_IN_SUMMARY);
    }
    return chosen
        .sorted(Comparator.comparingLong(Span::beginNs).thenComparingLong(Span::endNs))
        .toList();
  }

  List<Mark> marks() {
    return marks;
  }

  List<Samples.Series> counters() {
    return tracks.entrySet().stream()
        .map(track -> track.getValue().series(track.getKey().rank(), track.getKey().counter()))
        .toList();
  }

  @Override
  public void regionBegin(TracedThread thread, long timeNs, TracedRegion region, long iteration) {
    begins.get(thread.index()).push(timeNs);
  }

  @Override
  public void regionEnd(
      TracedThread thread, long timeNs, TracedRegion region, long iteration, Ending ending) {
    end(
        thread,
        timeNs,
        Kind.REGION,
        region.kind() == TracedRegion.Kind.LOOP ? region.name() + " " + iteration : region.name());
  }

  @Override
  public void fenceBegin(TracedThread thread, long timeNs, String graph, long epoch) {
    begins.get(thread.index()).push(timeNs);
  }

  @Override
  public void fenceEnd(TracedThread thread, long timeNs, String graph, long epoch, Ending ending) {
    end(thread, timeNs, Kind.FENCE, "fence: " + graph + ", epoch " + epoch);
  }

  @Override
  public void gcBegin(TracedThread thread, long timeNs, String collector) {
    begins.get(thread.index()).push(timeNs);
  }

  @Override
  public void gcEnd(TracedThread thread, long timeNs, String collector) {
    end(thread, timeNs, Kind.GC, "GC: " + collector);
  }

  @Override
  public void pauseBegin(TracedThread thread, long timeNs) {
    begins.get(thread.index()).push(timeNs);
  }

  @Override
  public void pauseEnd(TracedThread thread, long timeNs) {
    end(thread, timeNs, Kind.PAUSE, "recording paused");
  }

  @Override
  public void mark(TracedThread thread, long timeNs, String name) {
    if (marks.size() < MOST_MARKS) {
      marks.add(new Mark(Wording.shortened(name, 200), lanes.of(thread), timeNs));
    }
  }

  @Override
  public void counterSample(TracedThread thread, long timeNs, TracedCounter counter, double value) {
    if (Double.isFinite(value)
        && tracks
            .computeIfAbsent(new Track(thread.rank(), counter), fresh -> new Samples())
            .add(timeNs, value)
        && ++samples > MOST_SAMPLES + 2L * tracks.size()) {
      long mean = samples / tracks.size();
      tracks.values().stream().filter(track -> track.size() >= mean).forEach(Samples::halve);
      samples = tracks.values().stream().mapToLong(Samples::size).sum();
    }
  }

  private void end(TracedThread thread, long timeNs, Kind kind, String name) {
    Deque<Long> open = begins.get(thread.index());
    long beginNs = open.pop();
    budget.addSpan(beginNs);
    spans.offer(new Span(kind, name, lanes.of(thread), open.size(), beginNs, timeNs));
  }
}
