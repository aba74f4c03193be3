package dev.tasklight.analysis.internal.model;

import dev.tasklight.trace.internal.support.Units;
import java.util.List;
import java.util.stream.IntStream;

/** The sentences that explain a report's sections, alike in its text and on the viewer's page. */
public record Remarks(List<String> findings, List<String> idleCauses, List<String> collectives) {
  public static Remarks on(Report report) {
    return new Remarks(onFindings(report), onIdleCauses(report), onCollectives(report));
  }

  private static List<String> onFindings(Report report) {
    if (report.findings().isEmpty()) {
      return List.of("None: no single cause that was measured costs a tenth of the run.");
    }
    List<Long> costs =
        report.findings().stream()
            .filter(finding -> finding.kind() != Finding.Kind.BACKLOG)
            .map(finding -> Math.round(100 * finding.share()))
            .toList();
    return IntStream.range(1, costs.size()).anyMatch(at -> costs.get(at) > costs.get(at - 1))
        ? List.of(
            "Costs can overlap, so a finding comes later than its cost suggests if part of it may be a symptom of another cause.")
        : List.of();
  }

  /** The causes say only that a seed was late. This says where the program's thread was. */
  private static List<String> onIdleCauses(Report report) {
    return report.collectives().stream()
        .filter(call -> !call.kind().equals(CollectiveStats.FENCE))
        .filter(call -> call.idleNs() > 0 && 10 * call.idleNs() >= report.workerTime().totalNs())
        .map(
            call ->
                String.format(
                    "For %s of their time without a task, the program was in %s.",
                    Units.time(call.idleNs()), call.kind()))
        .toList();
  }

  private static List<String> onCollectives(Report report) {
    return report.collectives().stream().mapToLong(CollectiveStats::totalNs).sum() > report.wallNs()
        ? List.of(
            "A call lasts from the first rank's entry to the last one's exit, so it can overlap others.")
        : List.of();
  }
}
