package dev.tasklight.analysis.internal.diagnose;

import dev.tasklight.analysis.internal.graph.ExecutedGraph;
import dev.tasklight.analysis.internal.metrics.BodyTimes;
import dev.tasklight.analysis.internal.metrics.CollectiveTally;
import dev.tasklight.analysis.internal.metrics.CounterTally;
import dev.tasklight.analysis.internal.metrics.EpochTally;
import dev.tasklight.analysis.internal.metrics.GcPauses;
import dev.tasklight.analysis.internal.metrics.MessageTally;
import dev.tasklight.analysis.internal.metrics.PathTally;
import dev.tasklight.analysis.internal.metrics.ProcessTally;
import dev.tasklight.analysis.internal.metrics.RegionTally;
import dev.tasklight.analysis.internal.metrics.StackTally;
import dev.tasklight.analysis.internal.metrics.StepTally;
import dev.tasklight.analysis.internal.metrics.TemplateTally;
import dev.tasklight.analysis.internal.metrics.WiringTally;
import dev.tasklight.analysis.internal.metrics.WorkerClocks;
import dev.tasklight.analysis.internal.model.CriticalPath;
import dev.tasklight.analysis.internal.model.Epochs;
import dev.tasklight.analysis.internal.model.Finding;
import dev.tasklight.analysis.internal.model.IdleCause;
import dev.tasklight.analysis.internal.model.LongestPath;
import dev.tasklight.analysis.internal.model.Messages;
import dev.tasklight.analysis.internal.model.Report;
import dev.tasklight.analysis.internal.model.TemplateStats;
import dev.tasklight.analysis.internal.model.Wiring;
import dev.tasklight.analysis.internal.store.Background;
import dev.tasklight.analysis.internal.store.Scratch;
import dev.tasklight.analysis.internal.window.RunOutcome;
import dev.tasklight.analysis.internal.window.Selection;
import dev.tasklight.trace.Measurement;
import dev.tasklight.trace.Trace;
import dev.tasklight.trace.TraceVisitor;
import dev.tasklight.trace.TracedRank;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.TreeMap;
import java.util.function.Supplier;

/**
 * Makes the {@link Report} of a window in one read of the trace, and keeps the graph until it is
 * closed. A new measurement is a visitor that joins that read, or a walk over the finished graph.
 */
public final class Reporter implements Closeable {
  private final ExecutedGraph graph;
  private final WorkerClocks clocks;
  private final GcPauses pauses;
  private final MessageTally messages;
  private final RegionTally regions;
  private final CounterTally counters;
  private final LastActivities lastActivities;
  private final BodyTimes bodies;
  private final ProcessTally process;
  private final StackTally stacks;
  private final StepTally steps;
  private final CollectiveTally collectives;
  private final Rivals rivals = new Rivals();
  private final Report report;

  /** Reads the window, which other visitors may share. */
  public Reporter(Selection selection, TraceVisitor... others) throws IOException {
    Trace trace = selection.trace();
    Scratch scratch = new Scratch();
    clocks = new WorkerClocks(selection, scratch);
    pauses = new GcPauses(trace);
    messages = new MessageTally(trace);
    regions = new RegionTally(selection);
    counters = new CounterTally(trace);
    lastActivities = new LastActivities(trace);
    bodies = new BodyTimes(trace);
    process = new ProcessTally(trace);
    stacks = new StackTally(trace);
    steps = new StepTally(trace);
    collectives = new CollectiveTally(selection, scratch);
    List<TraceVisitor> passes =
        new ArrayList<>(
            List.of(clocks, pauses, messages, lastActivities, bodies, process, steps, collectives));
    passes.add(rivals);
    if (!trace.regions().isEmpty()) {
      passes.add(regions);
    }
    if (!trace.counters().isEmpty()) {
      passes.add(counters);
    }
    if (stacks.isSampled()) {
      passes.add(stacks);
    }
    passes.addAll(List.of(others));
    graph = ExecutedGraph.read(selection, scratch, passes.toArray(TraceVisitor[]::new));
    // Findings are drawn from the report's other figures, so their list is filled last.
    List<Finding> findings = new ArrayList<>();
    report = measure(Collections.unmodifiableList(findings));
    try (Diagnosis diagnosis = new Diagnosis(report, graph, bodies, process, clocks.idle())) {
      findings.addAll(Findings.in(diagnosis, steps, rivals));
    }
  }

  public static Report of(Selection selection) throws IOException {
    try (Reporter reporter = new Reporter(selection)) {
      return reporter.report();
    }
  }

  public Report report() {
    return report;
  }

  public StackTally stacks() {
    return stacks;
  }

  public ExecutedGraph graph() {
    return graph;
  }

  /** The graph no longer changes, so the longer walks over it share the cores. */
  private Report measure(List<Finding> findings) {
    Selection selection = graph.selection();
    Supplier<List<TemplateStats>> templates =
        Background.start(() -> TemplateTally.of(graph, counters, bodies, process, stacks));
    Supplier<LongestPath> span = Background.start(() -> PathTally.longest(graph));
    Supplier<Wiring> wiring = Background.start(() -> WiringTally.of(graph, steps.droppedSends()));
    Supplier<CriticalPath> critical = Background.start(() -> PathTally.critical(graph));
    Supplier<Messages> sent = Background.start(() -> messages.result(graph, clocks.waiting()));
    Epochs epochs = EpochTally.of(graph);
    List<IdleCause> idleCauses = IdleCauses.of(graph, clocks, pauses);
    // The collectives read the same occupancy, which only one thread at a time may do.
    Messages traffic = sent.get();
    long count = templates.get().stream().mapToLong(TemplateStats::count).sum();
    Report.TaskTotals tasks = new Report.TaskTotals(count, graph.taskNs(), graph.dependencyCount());
    long startNs = count > 0 ? graph.startNs() : regions.startNs();
    long wallNs = count > 0 ? graph.wallNs() : regions.wallNs();
    return new Report(
        selection.ranks().size(),
        selection.workers(),
        startNs,
        wallNs,
        RunSetup.setup(selection),
        new TreeMap<>(selection.trace().metadata()),
        RunOutcome.isFinished(selection.trace()),
        RunSetup.caveats(graph, count),
        findings,
        wiring.get(),
        tasks,
        clocks.total(),
        selection.trace().measured().contains(Measurement.Kind.CORE_WAIT)
            ? bodies.starvedBetweenNs()
            : null,
        idleCauses,
        templates.get(),
        steps.steps(),
        collectives.result(graph, clocks.waiting()),
        process.memory(),
        span.get(),
        critical.get(),
        traffic,
        clocks.balance(graph),
        gcTotals(startNs, startNs + wallNs),
        epochs,
        regions.loops(),
        regions.regions(),
        counters.result(),
        selection.notes(),
        lastActivities.result(graph));
  }

  private Report.GcTotals gcTotals(long fromNs, long toNs) {
    LongSummaryStatistics all = new LongSummaryStatistics();
    long workerNs = 0;
    for (TracedRank rank : graph.selection().ranks()) {
      LongSummaryStatistics own = pauses.between(rank.rank(), fromNs, toNs);
      all.combine(own);
      workerNs += own.getSum() * rank.workers();
    }
    return new Report.GcTotals(all.getCount(), all.getSum(), Math.max(0, all.getMax()), workerNs);
  }

  @Override
  public void close() throws IOException {
    graph.close();
  }
}
