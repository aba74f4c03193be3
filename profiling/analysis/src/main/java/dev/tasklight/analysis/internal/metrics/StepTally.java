package dev.tasklight.analysis.internal.metrics;

import dev.tasklight.analysis.internal.graph.Labels;
import dev.tasklight.analysis.internal.model.RuntimeStep;
import dev.tasklight.analysis.internal.model.Wiring;
import dev.tasklight.analysis.internal.model.Wording;
import dev.tasklight.trace.Detail;
import dev.tasklight.trace.Ending;
import dev.tasklight.trace.Measurement;
import dev.tasklight.trace.ThreadRole;
import dev.tasklight.trace.Trace;
import dev.tasklight.trace.TracedTask;
import dev.tasklight.trace.TracedTemplate;
import dev.tasklight.trace.TracedThread;
import dev.tasklight.trace.internal.format.TaskBatch;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The pass that adds up callbacks, copies and codecs, what {@code trace(detail)} adds, and dropped
 * sends.
 */
public final class StepTally implements TaskBatch.Visitor {
  private record Subject(Enum<?> kind, @Nullable Integer template, int input) {}

  private final Trace trace;
  private final Labels labels;
  private final boolean stepsMeasured;
  private final boolean[] inTask;

  /** For each subject: its calls, their time and their bytes. */
  private final Map<Subject, long[]> sums = new LinkedHashMap<>();

  private final Map<String, Long> dropped = new TreeMap<>();
  private long inTasksNs;
  private long ringWaitNs;

  public StepTally(Trace trace) {
    this.trace = trace;
    labels = new Labels(trace);
    stepsMeasured = trace.measured().contains(Measurement.Kind.STEPS);
    inTask = new boolean[trace.threads().size()];
  }

  /** No step or wait is inside a task of a batch. */
  @Override
  public void tasks(TaskBatch batch) {}

  @Override
  public void taskBegin(TracedThread thread, long timeNs, TracedTask task) {
    inTask[thread.index()] = true;
  }

  @Override
  public void taskEnd(TracedThread thread, long timeNs, TracedTask task, Ending ending) {
    inTask[thread.index()] = false;
  }

  @Override
  public void measurement(TracedThread thread, long timeNs, Measurement measurement) {
    if (measurement instanceof Measurement.Steps steps) {
      add(
          new Subject(steps.step(), steps.template().index(), steps.input()),
          steps.count(),
          steps.totalNs(),
          steps.bytes());
      inTasksNs += inTask[thread.index()] ? steps.totalNs() : 0;
    } else if (measurement instanceof Measurement.DroppedSends sends) {
      dropped.merge(sends.output(), sends.count(), Long::sum);
    }
  }

  @Override
  public void detail(
      TracedThread thread,
      long beginNs,
      long endNs,
      Detail what,
      @Nullable TracedTemplate template,
      long bytesOrCount) {
    boolean hasBytes = what != Detail.SET_INPUT && what != Detail.BROADCAST;
    // Where copies and codecs are measured anyway, their details would count them twice.
    if (!hasBytes || !stepsMeasured) {
      add(
          new Subject(what, template == null ? null : template.index(), -1),
          1,
          endNs - beginNs,
          hasBytes ? bytesOrCount : 0);
    }
  }

  @Override
  public void ringWait(TracedThread thread, long beginNs, long endNs) {
    ringWaitNs +=
        thread.role() == ThreadRole.WORKER && !inTask[thread.index()] ? endNs - beginNs : 0;
  }

  private void add(Subject subject, long count, long ns, long bytes) {
    long[] sum = sums.computeIfAbsent(subject, fresh -> new long[3]);
    sum[0] += count;
    sum[1] += ns;
    sum[2] += bytes;
  }

  /** By falling time. */
  public List<RuntimeStep> steps() {
    return sums.entrySet().stream()
        .map(each -> describe(each.getKey(), each.getValue()))
        .sorted(Comparator.comparingLong(RuntimeStep::totalNs).reversed())
        .toList();
  }

  private RuntimeStep describe(Subject subject, long[] sum) {
    TracedTemplate template =
        subject.template() == null ? null : trace.templates().get(subject.template());
    return new RuntimeStep(
        Wording.word(subject.kind()),
        template == null ? null : labels.of(template),
        template == null ? null : Labels.inputOf(template, subject.input()),
        sum[0],
        sum[1],
        sum[2]);
  }

  public List<Wiring.DroppedSends> droppedSends() {
    return dropped.entrySet().stream()
        .map(each -> new Wiring.DroppedSends(each.getKey(), each.getValue()))
        .toList();
  }

  /** The time of the slow steps that ran inside a body, because it flushed or shared a value. */
  public long inTasksNs() {
    return inTasksNs;
  }

  /** How long workers waited between tasks for room to record. */
  public long ringWaitNs() {
    return ringWaitNs;
  }
}
