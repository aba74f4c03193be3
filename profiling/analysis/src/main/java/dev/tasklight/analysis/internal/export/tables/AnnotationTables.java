package dev.tasklight.analysis.internal.export.tables;

import static dev.tasklight.analysis.internal.export.tables.TableFile.Type.INTEGER;
import static dev.tasklight.analysis.internal.export.tables.TableFile.Type.REAL;
import static dev.tasklight.analysis.internal.export.tables.TableFile.Type.TEXT;

import dev.tasklight.analysis.internal.export.tables.TableFile.Column;
import dev.tasklight.analysis.internal.model.Wording;
import dev.tasklight.analysis.internal.render.Json;
import dev.tasklight.analysis.internal.timeline.Slice;
import dev.tasklight.analysis.internal.timeline.TimelineSink;
import dev.tasklight.trace.Ending;
import dev.tasklight.trace.TracedCounter;
import dev.tasklight.trace.TracedThread;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The tables of regions and counters. */
final class AnnotationTables implements TimelineSink {
  static final List<Column> REGIONS =
      List.of(
          new Column("name", TEXT),
          new Column("path", TEXT),
          new Column("rank", INTEGER),
          new Column("thread", TEXT),
          new Column("task", INTEGER),
          new Column("iteration", INTEGER),
          new Column("begin_ns", INTEGER),
          new Column("end_ns", INTEGER),
          new Column("duration_ns", INTEGER),
          new Column("ending", TEXT),
          new Column("attributes", TEXT));
  static final List<Column> COUNTERS =
      List.of(
          new Column("name", TEXT),
          new Column("rank", INTEGER),
          new Column("task", INTEGER),
          new Column("time_ns", INTEGER),
          new Column("value", REAL));

  private final TableFile regions;
  private final TableFile counters;
  private final Map<Integer, Deque<String>> paths = new HashMap<>();

  AnnotationTables(TableFile regions, TableFile counters) {
    this.regions = regions;
    this.counters = counters;
  }

  @Override
  public void begin(TracedThread thread, Slice slice) {
    pathOf(thread).addLast(slice.name());
  }

  @Override
  public void end(TracedThread thread, long timeNs, Slice slice, Ending ending) throws IOException {
    if (slice.kind() == Slice.Kind.REGION) {
      String attributes =
          slice.results().isEmpty() ? null : Json.mapper().writeValueAsString(slice.results());
      regions.row(
          slice.name(),
          String.join("/", pathOf(thread)),
          thread.rank(),
          thread.name(),
          GraphTables.idOrNull(slice.task()),
          slice.args().get("iteration"),
          slice.beginNs(),
          timeNs,
          timeNs - slice.beginNs(),
          Wording.word(ending),
          attributes);
    } else {
      for (Map.Entry<String, Object> added : slice.results().entrySet()) {
        counters.row(added.getKey(), thread.rank(), slice.task(), timeNs, added.getValue());
      }
    }
    pathOf(thread).removeLast();
  }

  @Override
  public void sample(TracedThread thread, long timeNs, TracedCounter counter, double value)
      throws IOException {
    counters.row(counter.name(), thread.rank(), null, timeNs, value);
  }

  private Deque<String> pathOf(TracedThread thread) {
    return paths.computeIfAbsent(thread.index(), fresh -> new ArrayDeque<>());
  }
}
