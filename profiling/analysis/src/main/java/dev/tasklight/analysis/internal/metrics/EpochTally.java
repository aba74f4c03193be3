package dev.tasklight.analysis.internal.metrics;

import static org.apache.commons.statistics.descriptive.Statistic.STANDARD_DEVIATION;

import dev.tasklight.analysis.internal.graph.ExecutedGraph;
import dev.tasklight.analysis.internal.graph.NodeBatch;
import dev.tasklight.analysis.internal.graph.NodeBatch.Column;
import dev.tasklight.analysis.internal.graph.NodeKind;
import dev.tasklight.analysis.internal.model.Distribution;
import dev.tasklight.analysis.internal.model.Epochs;
import dev.tasklight.analysis.internal.model.Report;
import dev.tasklight.trace.TracedTemplate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.commons.statistics.descriptive.LongStandardDeviation;
import org.apache.commons.statistics.descriptive.LongStatistics;

/** Adds up tasks by epoch, and measures how epochs vary, which is a single run's noise. */
public final class EpochTally {
  private final ExecutedGraph graph;
  private final List<TracedTemplate> templates;
  private final Open[] open;
  private final long[] templateNs;
  private final Map<String, LongStatistics> byTemplate = new LinkedHashMap<>();
  private final Distribution.Builder durations = new Distribution.Builder();
  private final LongStandardDeviation lengths = LongStandardDeviation.create();
  private final List<Epochs.Epoch> list = new ArrayList<>();

  private static final class Open {
    private long beginNs = Long.MAX_VALUE;
    private long endNs;
    private long tasks;
    private long taskNs;
  }

  private EpochTally(ExecutedGraph graph) {
    this.graph = graph;
    templates = graph.trace().templates();
    templateNs = new long[templates.size()];
    open = new Open[graph.graphCount()];
    Arrays.setAll(open, i -> new Open());
  }

  public static Epochs of(ExecutedGraph graph) {
    EpochTally tally = new EpochTally(graph);
    graph.forEachBatch(tally::add, Column.TIMES);
    Map<String, Epochs.Spread> spreads = new LinkedHashMap<>();
    for (var each : tally.byTemplate.entrySet()) {
      long deviationNs = Math.round(each.getValue().getAsDouble(STANDARD_DEVIATION));
      spreads.put(each.getKey(), new Epochs.Spread(each.getValue().getCount(), deviationNs));
    }
    return new Epochs(
        tally.durations.build(),
        tally.list.isEmpty() ? 0 : Math.round(tally.lengths.getAsDouble()),
        spreads,
        tally.list);
  }

  private void add(NodeBatch batch) {
    for (int at = 0; at < batch.size(); at++) {
      if (batch.isTask(at)) {
        Open epoch = open[batch.graphOf(at)];
        epoch.beginNs = Math.min(epoch.beginNs, batch.beginNs(at));
        epoch.endNs = Math.max(epoch.endNs, batch.endNs(at));
        epoch.tasks++;
        epoch.taskNs += batch.durationNs(at);
        templateNs[batch.template(at)] += batch.durationNs(at);
      } else if (batch.kind(at) == NodeKind.AWAIT) {
        Open epoch = open[batch.graphOf(at)];
        epoch.endNs = Math.max(epoch.endNs, batch.endNs(at));
      } else if (batch.kind(at) == NodeKind.BARRIER) {
        close(batch.node(at));
      }
    }
  }

  private void close(long barrier) {
    Open epoch = open[graph.graphOf(barrier)];
    if (epoch.tasks == 0) {
      return;
    }
    open[graph.graphOf(barrier)] = new Open();
    String name = graph.graphName(graph.graphOf(barrier));
    long lengthNs = epoch.endNs - epoch.beginNs;
    durations.add(lengthNs);
    lengths.accept(lengthNs);
    if (list.size() < Report.MOST_LISTED) {
      list.add(
          new Epochs.Epoch(
              name, graph.epoch(barrier), epoch.beginNs, lengthNs, epoch.tasks, epoch.taskNs));
    }
    for (TracedTemplate template : templates) {
      if (templateNs[template.index()] > 0 && template.graph().equals(name)) {
        byTemplate
            .computeIfAbsent(
                graph.labels().of(template),
                fresh -> LongStatistics.of(EnumSet.of(STANDARD_DEVIATION)))
            .accept(templateNs[template.index()]);
        templateNs[template.index()] = 0;
      }
    }
  }
}
