package dev.tasklight.analysis.internal.metrics;

import dev.tasklight.analysis.internal.model.CounterStats;
import dev.tasklight.trace.Ending;
import dev.tasklight.trace.Measurement;
import dev.tasklight.trace.Trace;
import dev.tasklight.trace.TracedCounter;
import dev.tasklight.trace.TracedTask;
import dev.tasklight.trace.TracedTemplate;
import dev.tasklight.trace.TracedThread;
import dev.tasklight.trace.internal.format.TaskBatch;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The pass that adds up what tasks added to counters, and the counters' samples. */
public final class CounterTally implements TaskBatch.Visitor {
  private final List<TracedCounter> counters;
  private final List<Map<String, BigInteger>> byTemplate = new ArrayList<>();
  private final Set<String> inRegions = new HashSet<>();
  private final long[] notFinite;
  private final double[] last;
  private final DoubleSummaryStatistics[] samples;

  public CounterTally(Trace trace) {
    counters = trace.counters();
    trace.templates().forEach(template -> byTemplate.add(new LinkedHashMap<>()));
    notFinite = new long[counters.size()];
    last = new double[counters.size()];
    samples = new DoubleSummaryStatistics[counters.size()];
    Arrays.setAll(samples, i -> new DoubleSummaryStatistics());
  }

  /** A task of a batch added to no counter. */
  @Override
  public void tasks(TaskBatch batch) {}

  @Override
  public void taskEnd(TracedThread thread, long timeNs, TracedTask task, Ending ending) {
    for (int i = 0; i < task.counterCount(); i++) {
      BigInteger amount = BigInteger.valueOf(task.counterDelta(i));
      addedBy(task.template()).merge(task.counter(i).name(), amount, BigInteger::add);
    }
  }

  @Override
  public void counterSample(TracedThread thread, long timeNs, TracedCounter counter, double value) {
    if (Double.isFinite(value)) {
      samples[counter.index()].accept(value);
      last[counter.index()] = value;
    } else {
      notFinite[counter.index()]++;
    }
  }

  @Override
  public void measurement(TracedThread thread, long timeNs, Measurement measurement) {
    if (measurement instanceof Measurement.RegionCounter added) {
      inRegions.add(added.counter().name());
    }
  }

  Map<String, BigInteger> addedBy(TracedTemplate template) {
    return byTemplate.get(template.index());
  }

  public List<CounterStats> result() {
    return counters.stream()
        .map(this::describe)
        .filter(
            each ->
                each.samples() + each.notFinite() > 0
                    || each.added().signum() != 0
                    || inRegions.contains(each.name()))
        .toList();
  }

  private CounterStats describe(TracedCounter counter) {
    int i = counter.index();
    long count = samples[i].getCount();
    double min = count == 0 ? 0 : samples[i].getMin();
    double max = count == 0 ? 0 : samples[i].getMax();
    BigInteger added =
        byTemplate.stream()
            .map(sums -> sums.getOrDefault(counter.name(), BigInteger.ZERO))
            .reduce(BigInteger.ZERO, BigInteger::add);
    return new CounterStats(
        counter.name(), counter.unit(), added, count, min, max, last[i], notFinite[i]);
  }
}
