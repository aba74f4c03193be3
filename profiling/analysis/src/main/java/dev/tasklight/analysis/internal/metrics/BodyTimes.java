package dev.tasklight.analysis.internal.metrics;

import dev.tasklight.trace.Activity;
import dev.tasklight.trace.Ending;
import dev.tasklight.trace.Measurement;
import dev.tasklight.trace.Trace;
import dev.tasklight.trace.TracedTask;
import dev.tasklight.trace.TracedTemplate;
import dev.tasklight.trace.TracedThread;
import dev.tasklight.trace.internal.format.TaskBatch;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The pass that adds up what bodies did with their time, for each template on each rank. */
public final class BodyTimes implements TaskBatch.Visitor {
  private final Map<Place, BodyTime> byPlace = new HashMap<>();
  private final Map<Integer, BodyTime> byTemplate = new HashMap<>();
  private final Map<Integer, BodyTime> byRank = new HashMap<>();
  private final Map<Integer, Map<String, Long>> lockNsByClass = new HashMap<>();

  private final Map<Place, Long> flowWaitNs = new HashMap<>();

  private final long[] starvedBetweenNs;
  private long starvedIdleNs;

  /** For each thread, the template of the task that it runs. */
  private final @Nullable TracedTemplate[] running;

  public BodyTimes(Trace trace) {
    running = new TracedTemplate[trace.threads().size()];
    starvedBetweenNs = new long[trace.ranks().size()];
  }

  /** No flow wait is inside a task of a batch. */
  @Override
  public void tasks(TaskBatch batch) {}

  @Override
  public void taskBegin(TracedThread thread, long timeNs, TracedTask task) {
    running[thread.index()] = task.template();
  }

  @Override
  public void taskEnd(TracedThread thread, long timeNs, TracedTask task, Ending ending) {
    running[thread.index()] = null;
  }

  @Override
  public void activityBegin(TracedThread thread, long timeNs, Activity activity) {
    addIfFlowWait(thread, activity, -timeNs);
  }

  @Override
  public void activityEnd(TracedThread thread, long timeNs, Activity activity, Ending ending) {
    addIfFlowWait(thread, activity, timeNs);
  }

  private void addIfFlowWait(TracedThread thread, Activity activity, long ns) {
    TracedTemplate template = running[thread.index()];
    if (activity == Activity.FLOW_WAIT && template != null) {
      flowWaitNs.merge(new Place(template.index(), thread.rank()), ns, Long::sum);
    }
  }

  /**
   * The time that bodies were blocked by their own code, and not by a flush that waited for room.
   */
  public long ownBlockedNs(Place place) {
    return Math.max(0, at(place).blockedNs() - flowWaitNs.getOrDefault(place, 0L));
  }

  @Override
  public void measurement(TracedThread thread, long timeNs, Measurement measurement) {
    if (measurement instanceof Measurement.CoreWait wait) {
      starvedBetweenNs[thread.rank()] += wait.betweenNs();
      starvedIdleNs += wait.idleNs();
    } else if (measurement instanceof Measurement.TaskTime sum) {
      int template = sum.template().index();
      BodyTime time =
          new BodyTime(
              sum.tasks(),
              sum.cpuNs(),
              sum.starvedNs(),
              sum.lockNs(),
              sum.blockedNs(),
              sum.gcNs(),
              sum.allocatedBytes());
      byPlace.merge(new Place(template, thread.rank()), time, BodyTime::plus);
      byTemplate.merge(template, time, BodyTime::plus);
      byRank.merge(thread.rank(), time, BodyTime::plus);
      if (!sum.lock().isEmpty()) {
        lockNsByClass
            .computeIfAbsent(template, fresh -> new TreeMap<>())
            .merge(sum.lock(), sum.lockNs(), Long::sum);
      }
    }
  }

  /** How long workers waited for a core on their way from one task to the next. */
  public long starvedBetweenNs() {
    return Arrays.stream(starvedBetweenNs).sum();
  }

  public long starvedBetweenNs(int rank) {
    return starvedBetweenNs[rank];
  }

  /** The same for the gaps between tasks in which they were idle for a while. */
  public long starvedIdleNs() {
    return starvedIdleNs;
  }

  public BodyTime at(Place place) {
    return byPlace.getOrDefault(place, BodyTime.ZERO);
  }

  public BodyTime of(TracedTemplate template) {
    return byTemplate.getOrDefault(template.index(), BodyTime.ZERO);
  }

  public BodyTime ofRank(int rank) {
    return byRank.getOrDefault(rank, BodyTime.ZERO);
  }

  public BodyTime total() {
    return byRank.values().stream().reduce(BodyTime.ZERO, BodyTime::plus);
  }

  /** The class of the lock that a template's tasks waited for longest. Empty if it is not known. */
  public String lockOf(TracedTemplate template) {
    return lockNsByClass.getOrDefault(template.index(), Map.of()).entrySet().stream()
        .max(Map.Entry.comparingByValue())
        .map(Map.Entry::getKey)
        .orElse("");
  }
}
