package dev.tasklight.analysis.internal.view;

import dev.tasklight.analysis.internal.store.Longs;
import dev.tasklight.analysis.internal.store.Scratch;
import dev.tasklight.analysis.internal.window.Selection;
import dev.tasklight.trace.Ending;
import dev.tasklight.trace.TraceVisitor;
import dev.tasklight.trace.TracedRegion;
import dev.tasklight.trace.TracedThread;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The pass that keeps every region, fence, collection and pause, in a table off the heap. */
final class Spans implements TraceVisitor {
  /** What a span is. A collection and a pause concern the whole rank. */
  enum Kind {
    REGION,
    FENCE,
    GC,
    PAUSE;

    boolean stopsRank() {
      return this == GC || this == PAUSE;
    }
  }

  // A row: its times, its iteration or epoch, and the place of its shape in the list of shapes.
  private static final int BEGIN = 0;
  private static final int END = 1;
  private static final int NUMBER = 2;
  private static final int SHAPE = 3;
  private static final int ROW_LONGS = 4;
  private static final long NO_NUMBER = Long.MIN_VALUE;

  /** What many spans have in common. */
  private record Shape(Kind kind, String name, int lane, int depth, Ending ending) {}

  private final Selection selection;
  private final Lanes lanes;
  private final Longs rows;
  private final List<Deque<Long>> openByThread = new ArrayList<>();
  private final List<Shape> shapes = new ArrayList<>();
  private final Map<Shape, Integer> placeOfShape = new HashMap<>();

  Spans(Selection selection, Lanes lanes, Scratch scratch) {
    this.selection = selection;
    this.lanes = lanes;
    rows = new Longs(scratch);
    selection.trace().threads().forEach(thread -> openByThread.add(new ArrayDeque<>()));
  }

  long count() {
    return rows.size() / ROW_LONGS;
  }

  long beginNs(long span) {
    return rows.get(span * ROW_LONGS + BEGIN);
  }

  long endNs(long span) {
    return rows.get(span * ROW_LONGS + END);
  }

  int[] depthsByLane() {
    int[] depths = new int[lanes.threads().size()];
    for (Shape shape : shapes) {
      if (!shape.kind().stopsRank()) {
        depths[shape.lane()] = Math.max(depths[shape.lane()], shape.depth() + 1);
      }
    }
    return depths;
  }

  Part.Span describe(long span) {
    Shape shape = shapes.get((int) rows.get(span * ROW_LONGS + SHAPE));
    long number = rows.get(span * ROW_LONGS + NUMBER);
    return new Part.Span(
        span,
        shape.kind(),
        number == NO_NUMBER ? shape.name() : shape.name() + " " + number,
        shape.lane(),
        shape.depth(),
        beginNs(span),
        endNs(span),
        selection.cutsStart() && beginNs(span) <= selection.fromNs(),
        shape.ending());
  }

  @Override
  public void regionBegin(TracedThread thread, long timeNs, TracedRegion region, long iteration) {
    begin(thread, timeNs, region.kind() == TracedRegion.Kind.LOOP ? iteration : NO_NUMBER);
  }

  @Override
  public void regionEnd(
      TracedThread thread, long timeNs, TracedRegion region, long iteration, Ending ending) {
    end(thread, timeNs, Kind.REGION, region.name(), ending);
  }

  @Override
  public void fenceBegin(TracedThread thread, long timeNs, String graph, long epoch) {
    begin(thread, timeNs, epoch);
  }

  @Override
  public void fenceEnd(TracedThread thread, long timeNs, String graph, long epoch, Ending ending) {
    end(thread, timeNs, Kind.FENCE, "fence: " + graph + ", epoch", ending);
  }

  @Override
  public void gcBegin(TracedThread thread, long timeNs, String collector) {
    begin(thread, timeNs, NO_NUMBER);
  }

  @Override
  public void gcEnd(TracedThread thread, long timeNs, String collector) {
    end(thread, timeNs, Kind.GC, "GC: " + collector, endingAt(timeNs));
  }

  @Override
  public void pauseBegin(TracedThread thread, long timeNs) {
    begin(thread, timeNs, NO_NUMBER);
  }

  @Override
  public void pauseEnd(TracedThread thread, long timeNs) {
    end(thread, timeNs, Kind.PAUSE, "recording paused", endingAt(timeNs));
  }

  private Ending endingAt(long timeNs) {
    return selection.cutsEnd() && timeNs >= selection.toNs() ? Ending.CLIPPED : Ending.NORMAL;
  }

  private void begin(TracedThread thread, long timeNs, long number) {
    long row = rows.extend(ROW_LONGS);
    rows.set(row + BEGIN, timeNs);
    rows.set(row + NUMBER, number);
    openByThread.get(thread.index()).push(row);
  }

  private void end(TracedThread thread, long timeNs, Kind kind, String name, Ending ending) {
    Deque<Long> open = openByThread.get(thread.index());
    long row = open.pop();
    Shape shape = new Shape(kind, name, lanes.of(thread), open.size(), ending);
    int place = placeOfShape.computeIfAbsent(shape, fresh -> shapes.size());
    if (place == shapes.size()) {
      shapes.add(shape);
    }
    rows.set(row + END, timeNs);
    rows.set(row + SHAPE, place);
  }
}
