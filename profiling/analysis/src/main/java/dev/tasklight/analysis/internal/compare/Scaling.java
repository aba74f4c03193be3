package dev.tasklight.analysis.internal.compare;

import dev.tasklight.analysis.internal.diagnose.Reporter;
import dev.tasklight.analysis.internal.model.Report;
import dev.tasklight.analysis.internal.replay.Losses;
import dev.tasklight.analysis.internal.window.BadRequestException;
import dev.tasklight.analysis.internal.window.Selection;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * How a program scales, against its run with the fewest workers.
 *
 * @param weak whether the problem grew with the workers
 */
public record Scaling(boolean weak, List<Run> runs) {
  /**
   * One run. The four factors multiply to the share of the workers' time that went to tasks. That
   * share over the first run's, divided by {@code taskGrowth}, is the efficiency.
   *
   * @param taskGrowth task time over the first run's; for weak scaling, per worker
   * @param mainLoss the factor that fell most, or null if none fell by 5%
   * @param grownTemplate the template whose time grew most, if any grew by 1% of all task time
   * @param grownEdge the edge whose bytes grew most, if any grew
   */
  public record Run(
      String trace,
      int ranks,
      int workers,
      long wallNs,
      double speedup,
      double efficiency,
      double loadBalance,
      double serialisation,
      double transfer,
      double runtime,
      double taskGrowth,
      @Nullable Factor mainLoss,
      @Nullable Growth grownTemplate,
      @Nullable Growth grownEdge) {}

  /** What efficiency can be lost to. In JSON each has the name of its key in a run. */
  public enum Factor {
    LOAD_BALANCE,
    SERIALISATION,
    TRANSFER,
    RUNTIME,
    TASK_GROWTH
  }

  /** Nanoseconds or bytes. For weak scaling, {@code before} is scaled up to this run's workers. */
  public record Growth(String name, long before, long after) {}

  /** What is kept of one trace while the others are read. */
  public record Measured(
      String trace,
      int ranks,
      int workers,
      long wallNs,
      Losses losses,
      Map<String, Long> templateNs,
      Map<String, Long> edgeBytes) {

    /**
     * Reads and replays a window.
     *
     * @throws BadRequestException if it has no task
     */
    public static Measured of(String name, Selection selection) throws IOException {
      try (Reporter reporter = new Reporter(selection)) {
        Report report = reporter.report();
        if (report.tasks().totalNs() == 0 || report.workers() == 0) {
          throw new BadRequestException("there is no task to compare in this trace or window");
        }
        Map<String, Long> templates = new LinkedHashMap<>();
        report.templates().forEach(template -> templates.put(template.label(), template.totalNs()));
        Map<String, Long> edges = new LinkedHashMap<>();
        for (var edge : report.messages().edges()) {
          edges.merge(edge.edge(), edge.bytes(), Long::sum);
        }
        return new Measured(
            name,
            report.ranks(),
            report.workers(),
            report.wallNs(),
            Losses.of(reporter.graph()),
            templates,
            edges);
      }
    }

    long taskNs() {
      return templateNs.values().stream().mapToLong(ns -> ns).sum();
    }
  }
}
