package dev.tasklight.analysis;

import dev.tasklight.analysis.internal.check.Check;
import dev.tasklight.analysis.internal.check.Checker;
import dev.tasklight.analysis.internal.compare.Diff;
import dev.tasklight.analysis.internal.compare.Differ;
import dev.tasklight.analysis.internal.compare.RunFigures;
import dev.tasklight.analysis.internal.compare.Scaler;
import dev.tasklight.analysis.internal.compare.Scaling;
import dev.tasklight.analysis.internal.diagnose.Reporter;
import dev.tasklight.analysis.internal.export.ExportDriver;
import dev.tasklight.analysis.internal.model.Report;
import dev.tasklight.analysis.internal.model.Wording;
import dev.tasklight.analysis.internal.render.CheckText;
import dev.tasklight.analysis.internal.render.DiffText;
import dev.tasklight.analysis.internal.render.OutputFile;
import dev.tasklight.analysis.internal.render.PredictionText;
import dev.tasklight.analysis.internal.render.ReadProgress;
import dev.tasklight.analysis.internal.render.ReportText;
import dev.tasklight.analysis.internal.render.SavedReport;
import dev.tasklight.analysis.internal.render.ScalingText;
import dev.tasklight.analysis.internal.replay.WhatIf;
import dev.tasklight.analysis.internal.view.ViewServer;
import dev.tasklight.analysis.internal.view.Viewer;
import dev.tasklight.analysis.internal.window.BadRequestException;
import dev.tasklight.analysis.internal.window.RunOutcome;
import dev.tasklight.analysis.internal.window.Selection;
import dev.tasklight.trace.Trace;
import dev.tasklight.trace.TracedRank;
import dev.tasklight.trace.Window;
import dev.tasklight.trace.internal.merge.Merger;
import dev.tasklight.trace.internal.merge.RunFiles;
import dev.tasklight.trace.internal.support.Quantities;
import dev.tasklight.trace.internal.support.Units;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One function for each command that reads traces. A trace is a {@code .tlt} file or a run's
 * directory. Each function opens it, analyses the window, and closes it again:
 *
 * <pre>{@code
 * WindowRequest lastEpochs = new WindowRequest(null, null, null, "2-", null);
 * Analyses analyses = new Analyses(lastEpochs, System.err::println);
 * System.out.print(analyses.report(Path.of("out"), false).text());
 * }</pre>
 *
 * <p>Whatever the user can mend is thrown as an {@link AnalysisException}.
 */
public final class Analyses {
  /** What a command does with the window of an open trace. */
  @FunctionalInterface
  interface Analysis<T> {
    T apply(Selection selection) throws IOException;
  }

  private final WindowRequest request;
  private final Consumer<String> warnings;

  /** Analyses the same window of every trace, and hands each warning over as one line. */
  public Analyses(WindowRequest request, Consumer<String> warnings) {
    this.request = request;
    this.warnings = warnings;
  }

  /** Makes one trace of a run's files, and returns a line that describes it. It has no window. */
  public static String merge(Path directory, @Nullable Path output, Consumer<String> warnings) {
    Path usual = Files.isRegularFile(directory) ? directory : RunFiles.mergedIn(directory);
    Path file = output == null ? usual : output;
    try {
      Merger.merge(directory, file);
      try (Trace trace = Trace.open(file)) {
        List<Integer> partial =
            Selection.all(trace).ranksWhere(rank -> rank.state() != TracedRank.State.COMPLETE);
        if (!partial.isEmpty()) {
          warnings.accept("incomplete or missing: " + Wording.ranks(partial));
        }
        trace.damage().forEach(each -> warnings.accept(each.file() + ": " + each.description()));
        String ranks = Units.count(trace.ranks().size(), "rank");
        String events =
            Units.count(trace.ranks().stream().mapToLong(TracedRank::events).sum(), "event");
        return file + ": " + ranks + ", " + events + ", " + Units.bytes(Files.size(file));
      }
    } catch (IOException e) {
      throw AnalysisException.of(e);
    }
  }

  /** Tells whether a trace is whole. */
  public Result check(Path trace) {
    Check check = analyse(trace, Checker::of);
    return new Result(check, () -> CheckText.render(check), check.ok());
  }

  /** Tells where the time went. Unless {@code all} is set, the text cuts long tables short. */
  public Result report(Path trace, boolean all) {
    Report report = analyse(trace, Reporter::of);
    return new Result(report, () -> ReportText.render(report, all), true);
  }

  /** Predicts the wall time after some changes, which are given as the user typed them. */
  public Result whatIf(
      Path trace,
      @Nullable Integer workers,
      @Nullable Integer cores,
      List<String> speedups,
      @Nullable String latency,
      @Nullable String bandwidth,
      @Nullable String priorities,
      boolean balance) {
    WhatIf changes;
    try {
      changes = WhatIf.parse(workers, cores, speedups, latency, bandwidth, priorities, balance);
    } catch (BadRequestException e) {
      throw new AnalysisException(String.valueOf(e.getMessage()), e);
    }
    WhatIf.Prediction prediction = analyseFinished(trace, changes::predict);
    return new Result(prediction, () -> PredictionText.render(prediction), true);
  }

  /**
   * Tells what changed between two sets of runs, each of which is a trace or a saved report.
   *
   * @param failAbove a percentage as the user typed it; if it is given, the result passes only if
   *     every run finished and the wall time did not grow significantly by more than this
   */
  public Result diff(List<Path> before, List<Path> after, @Nullable String failAbove, boolean all) {
    double mostPercent = failAbove == null ? Double.POSITIVE_INFINITY : percentage(failAbove);
    List<Path> paths = Stream.concat(before.stream(), after.stream()).toList();
    List<RunFigures> runs = paths.stream().map(run -> new RunFigures(reportAt(run))).toList();
    Diff diff = Differ.of(runs.subList(0, before.size()), runs.subList(before.size(), runs.size()));
    Diff.Change wall = diff.wall();
    int unfinished = runs.stream().map(RunFigures::isFinished).toList().indexOf(false);
    boolean passed = false;
    if (failAbove != null && unfinished >= 0) {
      warnings.accept(
          paths.get(unfinished)
              + " failed, got stuck or was cut off, so its time cannot pass --fail-above");
    } else if (100.0 * (wall.afterNs() - wall.beforeNs()) > mostPercent * wall.beforeNs()) {
      String change = Units.change(wall.beforeNs(), wall.afterNs());
      String above =
          "the wall time changed by " + change + ", which is above --fail-above " + failAbove;
      passed = !wall.significant();
      warnings.accept(
          passed ? above + ", but within the noise; give more runs to settle it" : above);
    } else {
      passed = true;
    }
    return new Result(diff, () -> DiffText.render(diff, all), passed);
  }

  /** Compares runs of several sizes. With {@code weak}, the problem grew with the workers. */
  public Result scaling(List<Path> traces, boolean weak) {
    List<Scaling.Measured> runs = new ArrayList<>();
    for (Path trace : traces) {
      runs.add(analyseFinished(trace, window -> Scaling.Measured.of(trace.toString(), window)));
    }
    Scaling scaling = Scaler.of(runs, weak);
    return new Result(scaling, () -> ScalingText.render(scaling), true);
  }

  /** Writes a trace in another tool's format. Only Paje has a {@code plain} form. */
  public void export(Path trace, ExportFormat format, boolean plain, Path output) {
    analyse(
        trace,
        selection -> {
          OutputFile.requireNoTrace(output, trace);
          ExportDriver.export(format.exporter(plain), selection, output);
          return output;
        });
  }

  /** Writes the viewer's page, and returns whether it had to be a summary. */
  public boolean view(Path trace, Path output) {
    return analyse(
        trace,
        selection -> {
          OutputFile.requireNoTrace(output, trace);
          return Viewer.write(selection, trace.toString(), output);
        });
  }

  /**
   * Serves the viewer on loopback until the thread is interrupted.
   *
   * @param port 0 for any that is free
   * @param ready takes the page's address as soon as it can be opened
   */
  public void serve(Path trace, int port, Consumer<URI> ready) {
    analyse(
        trace,
        selection -> {
          ViewServer.serve(selection, trace, port, ready, warnings);
          return trace;
        });
  }

  /** Opens a trace and analyses its window, with the progress shown if there is a terminal. */
  <T> T analyse(Path path, Analysis<T> analysis) {
    try (Trace trace = Trace.open(path)) {
      Window window = request.resolve(trace);
      try (ReadProgress progress = ReadProgress.onTerminal(new Selection(trace, window))) {
        return analysis.apply(new Selection(trace, window, progress));
      }
    } catch (BadRequestException e) {
      throw new AnalysisException(path + ": " + e.getMessage(), e);
    } catch (UncheckedIOException e) {
      throw new AnalysisException(String.valueOf(e.getMessage()), e);
    } catch (IOException e) {
      throw AnalysisException.of(e, path);
    } catch (OutOfMemoryError e) {
      throw new AnalysisException(
          path + ": out of memory; choose a window, or give more with TASKLIGHT_JAVA_OPTS=-Xmx...",
          e);
    }
  }

  /** For an analysis that takes the run to be whole: warns if the job did not run to its end. */
  private <T> T analyseFinished(Path path, Analysis<T> analysis) {
    return analyse(
        path,
        selection -> {
          if (!RunOutcome.isFinished(selection.trace())) {
            warnings.accept(
                path + " failed, got stuck or was cut off; these figures cover only what ran");
          }
          return analysis.apply(selection);
        });
  }

  private Report reportAt(Path run) {
    try {
      if (!SavedReport.isAt(run)) {
        return analyse(run, Reporter::of);
      }
      if (request.isGiven()) {
        throw new BadRequestException(
            "a saved report has no window to choose; give the options to 'report' when you save it");
      }
      return SavedReport.read(run);
    } catch (BadRequestException e) {
      throw new AnalysisException(run + ": " + e.getMessage(), e);
    } catch (IOException e) {
      throw AnalysisException.of(e);
    }
  }

  private static double percentage(String text) {
    String refusal = "--fail-above takes a percentage such as 5 or 2.5, not '" + text + "'";
    return Quantities.number(text.replaceFirst("%\\s*$", ""))
        .orElseThrow(() -> new AnalysisException(refusal, null));
  }
}
