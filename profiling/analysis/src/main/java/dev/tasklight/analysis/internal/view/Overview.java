package dev.tasklight.analysis.internal.view;

import dev.tasklight.analysis.internal.model.CriticalPath;
import dev.tasklight.analysis.internal.model.Finding;
import dev.tasklight.analysis.internal.model.GroupedNote;
import dev.tasklight.analysis.internal.model.Messages;
import dev.tasklight.analysis.internal.model.Report;
import dev.tasklight.analysis.internal.model.Wording;
import dev.tasklight.analysis.internal.model.WorkerTime;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The part of the report that the page opens on. */
record Overview(
    int ranks,
    int workers,
    long startNs,
    long wallNs,
    Map<String, String> setup,
    Map<String, String> metadata,
    List<String> warnings,
    List<Finding> findings,
    Report.TaskTotals tasks,
    WorkerTime workerTime,
    List<Part> idle,
    List<Part> path,
    double parallelism,
    long messages,
    long bytes,
    List<Messages.EdgeTraffic> edges) {
  private static final int MOST_NOTES = 5;
  private static final int MOST_ROWS = 50;

  /** Some time, with what it went to. */
  record Part(String name, long ns) {}

  static Overview of(Report report) {
    CriticalPath path = report.criticalPath();
    Stream<String> notes =
        GroupedNote.in(report).stream()
            .limit(MOST_NOTES)
            .map(note -> note.title() + ": " + Wording.shortened(note.text(), 600));
    return new Overview(
        report.ranks(),
        report.workers(),
        report.startNs(),
        report.wallNs(),
        report.setup(),
        report.metadata(),
        Stream.concat(report.caveats().stream(), notes).toList(),
        report.findings(),
        report.tasks(),
        report.workerTime(),
        report.idleCauses().stream()
            .limit(MOST_ROWS)
            .map(cause -> new Part(cause.describe(), cause.ns()))
            .toList(),
        List.of(
            new Part("COMPUTE", path.computeNs()),
            new Part("QUEUE", path.queueNs()),
            new Part("TRANSFER", path.transferNs()),
            new Part("SEEDING", path.seedingNs()),
            new Part("GATE", path.gateNs()),
            new Part("UNKNOWN", Math.max(0, report.wallNs() - path.lengthNs()))),
        report.span().parallelism(),
        report.messages().sent(),
        report.messages().bytes(),
        report.messages().edges().stream().limit(MOST_ROWS).toList());
  }
}
