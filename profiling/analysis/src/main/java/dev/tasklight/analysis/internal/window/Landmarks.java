package dev.tasklight.analysis.internal.window;

import dev.tasklight.trace.Ending;
import dev.tasklight.trace.TraceVisitor;
import dev.tasklight.trace.TracedRegion;
import dev.tasklight.trace.TracedThread;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** When a trace's marks, phases and epochs were. */
public final class Landmarks implements TraceVisitor {
  private record Epoch(String graph, long number, Interval time) {}

  private final Map<String, Interval> marks = new LinkedHashMap<>();
  private final Map<String, Interval> phases = new LinkedHashMap<>();
  private final List<Epoch> epochs = new ArrayList<>();
  private final EpochEnds ends = new EpochEnds();
  private final Map<String, Long> previousEndNs = new HashMap<>();

  @Override
  public void mark(TracedThread thread, long timeNs, String name) {
    marks.merge(name, new Interval(timeNs, timeNs), Interval::hull);
  }

  @Override
  public void regionBegin(TracedThread thread, long timeNs, TracedRegion region, long iteration) {
    if (region.kind() == TracedRegion.Kind.PHASE) {
      phases.merge(region.name(), new Interval(timeNs, timeNs), Interval::hull);
    }
  }

  @Override
  public void regionEnd(
      TracedThread thread, long timeNs, TracedRegion region, long iteration, Ending ending) {
    regionBegin(thread, timeNs, region, iteration);
  }

  @Override
  public void fenceEnd(TracedThread thread, long timeNs, String graph, long epoch, Ending ending) {
    if (ends.isFirst(thread.rank(), graph, epoch)) {
      epochs.add(
          new Epoch(graph, epoch, new Interval(previousEndNs.getOrDefault(graph, 0L), timeNs)));
      previousEndNs.put(graph, timeNs);
    }
  }

  public Interval mark(String name) {
    Interval time = marks.get(name);
    if (time == null && name.matches("[-+.,\\d].*")) {
      throw BadRequestException.notATime(name);
    }
    if (time == null) {
      throw BadRequestException.noSuch("mark", name, marks.keySet());
    }
    return time;
  }

  public Interval phase(String name) {
    Interval time = phases.get(name);
    if (time == null) {
      throw BadRequestException.noSuch("phase", name, phases.keySet());
    }
    return time;
  }

  public Interval epochs(@Nullable String graph, Interval numbers) {
    return epochs.stream()
        .filter(epoch -> graph == null || epoch.graph().equals(graph))
        .filter(epoch -> numbers.contains(epoch.number()))
        .map(Epoch::time)
        .reduce(Interval::hull)
        .orElseThrow(
            () ->
                BadRequestException.noSuch(
                    "epoch", (graph == null ? "" : graph + ":") + numbers.first(), knownEpochs()));
  }

  private List<String> knownEpochs() {
    Map<String, Interval> byGraph = new LinkedHashMap<>();
    for (Epoch epoch : epochs) {
      byGraph.merge(epoch.graph(), new Interval(epoch.number(), epoch.number()), Interval::hull);
    }
    List<String> known = new ArrayList<>();
    byGraph.forEach((graph, all) -> known.add(graph + ":" + all.first() + "-" + all.last()));
    return known;
  }
}
