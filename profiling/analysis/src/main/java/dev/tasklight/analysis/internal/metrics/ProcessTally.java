package dev.tasklight.analysis.internal.metrics;

import dev.tasklight.analysis.internal.model.Memory;
import dev.tasklight.trace.Measurement;
import dev.tasklight.trace.Trace;
import dev.tasklight.trace.TraceVisitor;
import dev.tasklight.trace.TracedTemplate;
import dev.tasklight.trace.TracedThread;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** The pass that follows each JVM's memory and compiler, and each template's backlog. */
public final class ProcessTally implements TraceVisitor {
  /** A template's backlog at the instant when it held the most bytes. */
  public record Peak(int rank, Measurement.Backlog backlog) {}

  /** A reading further from a stretch than this lies beyond a pause in the recording. */
  private static final long FURTHEST_NS = 250_000_000;

  private final Trace trace;
  private final Map<String, NavigableMap<Long, Measurement.ProcessUse>> readingsOfJvm =
      new HashMap<>();
  private final Map<Integer, Peak> largest = new TreeMap<>();
  private final long[] peakReady;
  private final long[] peakWaiting;
  private @Nullable Memory memory;

  public ProcessTally(Trace trace) {
    this.trace = trace;
    peakReady = new long[trace.templates().size()];
    peakWaiting = new long[peakReady.length];
  }

  @Override
  public void measurement(TracedThread thread, long timeNs, Measurement measurement) {
    if (measurement instanceof Measurement.Backlog backlog) {
      int template = backlog.template().index();
      peakReady[template] = Math.max(peakReady[template], backlog.ready());
      peakWaiting[template] = Math.max(peakWaiting[template], backlog.waiting());
      largest.merge(
          template,
          new Peak(thread.rank(), backlog),
          (most, now) -> backlog.bytes() > most.backlog().bytes() ? now : most);
    } else if (measurement instanceof Measurement.ProcessUse use) {
      Memory most = memory == null ? new Memory(0, 0, 0) : memory;
      memory =
          new Memory(
              Math.max(most.peakHeapBytes(), use.heapBytes()),
              Math.max(most.peakLiveBytes(), use.liveBytes()),
              Math.max(most.peakResidentBytes(), use.residentBytes()));
      readingsOfJvm
          .computeIfAbsent(
              CoreGroup.jvmOf(trace.ranks().get(thread.rank())), fresh -> new TreeMap<>())
          .put(timeNs, use);
    }
  }

  public @Nullable Memory memory() {
    return memory;
  }

  public Collection<Peak> peaks() {
    return largest.values();
  }

  long peakReady(TracedTemplate template) {
    return peakReady[template.index()];
  }

  long peakWaiting(TracedTemplate template) {
    return peakWaiting[template.index()];
  }

  long peakBytes(TracedTemplate template) {
    Peak peak = largest.get(template.index());
    return peak == null ? 0 : peak.backlog().bytes();
  }

  /**
   * The time of all JVMs' compilers, between the readings on either side of a stretch. It is the
   * elapsed time of each compiler thread, so it includes their waits for a core.
   */
  public long compileNs(long fromNs, long toNs) {
    return growth(readingsOfJvm.values(), Measurement.ProcessUse::compileNs, fromNs, toNs);
  }

  /** The same for the JVM of one rank. */
  public long compileNs(int rank, long fromNs, long toNs) {
    var readings = readingsOfJvm.get(CoreGroup.jvmOf(trace.ranks().get(rank)));
    return readings == null
        ? 0
        : growth(List.of(readings), Measurement.ProcessUse::compileNs, fromNs, toNs);
  }

  /** The same for the CPU time of all JVMs' threads. */
  public long cpuNs(long fromNs, long toNs) {
    return growth(readingsOfJvm.values(), Measurement.ProcessUse::cpuNs, fromNs, toNs);
  }

  private static long growth(
      Collection<NavigableMap<Long, Measurement.ProcessUse>> jvms,
      ToLongFunction<Measurement.ProcessUse> figure,
      long fromNs,
      long toNs) {
    long total = 0;
    for (NavigableMap<Long, Measurement.ProcessUse> readings : jvms) {
      var near = readings.subMap(fromNs - FURTHEST_NS, true, toNs + FURTHEST_NS, true);
      if (!near.isEmpty()) {
        var first = Objects.requireNonNullElse(near.floorEntry(fromNs), near.firstEntry());
        var last = Objects.requireNonNullElse(near.ceilingEntry(toNs), near.lastEntry());
        total += figure.applyAsLong(last.getValue()) - figure.applyAsLong(first.getValue());
      }
    }
    return total;
  }
}
