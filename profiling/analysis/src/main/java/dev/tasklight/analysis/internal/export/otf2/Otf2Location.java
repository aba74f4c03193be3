package dev.tasklight.analysis.internal.export.otf2;

import com.sun.jna.Pointer;
import dev.tasklight.analysis.internal.graph.ExecutedGraph;
import dev.tasklight.analysis.internal.timeline.MessageEnd;
import dev.tasklight.analysis.internal.timeline.Slice;
import dev.tasklight.trace.ThreadRole;
import dev.tasklight.trace.TracedCounter;
import dev.tasklight.trace.TracedThread;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

/**
 * Writes one thread's events. The library clears the list of attributes after each one.
 *
 * <p>Pipit's idle time is the inclusive time of the regions named {@code Idle}. To make that the
 * report's idle time, such a region has nothing nested in it, and is cut to the time from the job's
 * first task to its last.
 */
final class Otf2Location {
  private static final String IDLE = "Idle";

  private final Otf2Archive archive;
  private final Otf2Definitions definitions;
  private final Otf2Metrics metrics;
  private final ExecutedGraph graph;
  private final TracedThread thread;
  private final double[] totals;
  private int openIdles;
  private int openOthers;
  private long lastChangeNs;
  private boolean inIdleRegion;

  Otf2Location(
      Otf2Archive archive,
      Otf2Definitions definitions,
      Otf2Metrics metrics,
      ExecutedGraph graph,
      TracedThread thread) {
    this.archive = archive;
    this.definitions = definitions;
    this.metrics = metrics;
    this.graph = graph;
    this.thread = thread;
    totals = metrics.blank();
    Arrays.fill(totals, 0, metrics.added().size(), 0);
  }

  void begin(Slice slice) throws IOException {
    long timeNs = Math.max(0, slice.beginNs());
    changeNesting(timeNs, slice, 1);
    if (slice.kind() != Slice.Kind.IDLE) {
      writeTotals(timeNs, slice, Map.of());
      attach(slice.args());
      enter(timeNs, definitions.region(slice.kind(), slice.name()));
    }
  }

  void end(long endNs, Slice slice) throws IOException {
    long timeNs = Math.max(0, endNs);
    changeNesting(timeNs, slice, -1);
    if (slice.kind() != Slice.Kind.IDLE) {
      writeTotals(timeNs, slice, slice.results());
      attach(slice.results());
      leave(timeNs, definitions.region(slice.kind(), slice.name()));
    }
  }

  /**
   * The tag is the sequence number, so that a reader pairs the ends whichever threads they are on.
   */
  void message(long timeNs, MessageEnd message) throws IOException {
    writeIdleUntil(timeNs);
    int tag = (int) message.sequence() & Integer.MAX_VALUE;
    int world = Otf2Definitions.COMMUNICATOR;
    attach(Map.of("edge", message.edge()));
    archive.check(
        message.isSend()
            ? archive.lib.EvtWriter_MpiSend(
                writer(), archive.attributes, timeNs, message.to(), world, tag, message.bytes())
            : archive.lib.EvtWriter_MpiRecv(
                writer(), archive.attributes, timeNs, message.from(), world, tag, message.bytes()));
  }

  void mark(long timeNs, String name) throws IOException {
    writeIdleUntil(timeNs);
    parameter(timeNs, "mark", name);
  }

  void sample(long timeNs, TracedCounter counter, double value) throws IOException {
    writeIdleUntil(timeNs);
    if (metrics.sample(thread, timeNs, counter, value)) {
      // Pipit gives a metric's values to the next event, and fails unless that has the same time.
      parameter(timeNs, "sample", counter.name());
    }
  }

  /** As in Score-P, the difference between the totals at a leave and at its enter is the task's. */
  private void writeTotals(long timeNs, Slice slice, Map<String, Object> added) throws IOException {
    List<TracedCounter> counters = metrics.added();
    if (slice.kind() == Slice.Kind.TASK && !counters.isEmpty()) {
      for (int i = 0; i < counters.size(); i++) {
        if (added.get(counters.get(i).name()) instanceof Long amount) {
          totals[i] += amount;
        }
      }
      metrics.write(thread.index(), timeNs, Otf2Metrics.SHARED_CLASS, totals);
    }
  }

  private void changeNesting(long timeNs, Slice slice, int change) throws IOException {
    writeIdleUntil(timeNs);
    if (inIdleRegion) {
      leaveIdle(timeNs);
    }
    lastChangeNs = timeNs;
    if (slice.kind() == Slice.Kind.IDLE) {
      openIdles += change;
    } else {
      openOthers += change;
    }
  }

  /** Time must not run backwards, so this comes before every other event. */
  private void writeIdleUntil(long timeNs) throws IOException {
    if (thread.role() != ThreadRole.WORKER || openIdles == 0 || openOthers > 0) {
      return;
    }
    long fromNs = Math.max(lastChangeNs, graph.startNs());
    long lastTaskEndNs = graph.startNs() + graph.wallNs();
    if (!inIdleRegion && fromNs < Math.min(timeNs, lastTaskEndNs)) {
      enter(fromNs, definitions.region(Slice.Kind.IDLE, IDLE));
      inIdleRegion = true;
    }
    if (inIdleRegion && timeNs > lastTaskEndNs) {
      leaveIdle(lastTaskEndNs);
    }
  }

  private void leaveIdle(long timeNs) throws IOException {
    leave(timeNs, definitions.region(Slice.Kind.IDLE, IDLE));
    inIdleRegion = false;
    lastChangeNs = timeNs;
  }

  private void enter(long timeNs, int region) throws IOException {
    archive.check(archive.lib.EvtWriter_Enter(writer(), archive.attributes, timeNs, region));
  }

  private void leave(long timeNs, int region) throws IOException {
    archive.check(archive.lib.EvtWriter_Leave(writer(), archive.attributes, timeNs, region));
  }

  private void parameter(long timeNs, String name, String value) throws IOException {
    archive.check(
        archive.lib.EvtWriter_ParameterString(
            writer(),
            archive.attributes,
            timeNs,
            definitions.parameter(name),
            definitions.string(value)));
  }

  private Pointer writer() throws IOException {
    return archive.events(thread.index());
  }

  private void attach(Map<String, Object> values) throws IOException {
    for (Map.Entry<String, Object> each : values.entrySet()) {
      archive.check(attach(each.getKey(), each.getValue()));
    }
  }

  private int attach(String name, Object value) throws IOException {
    if (value instanceof Long integer) {
      return archive.lib.AttributeList_AddInt64(
          archive.attributes, definitions.attribute(name, Otf2Definitions.INT64), integer);
    } else if (value instanceof Double real) {
      return archive.lib.AttributeList_AddDouble(
          archive.attributes, definitions.attribute(name, Otf2Definitions.DOUBLE), real);
    }
    return archive.lib.AttributeList_AddStringRef(
        archive.attributes,
        definitions.attribute(name, Otf2Definitions.STRING),
        definitions.string(value.toString()));
  }
}
