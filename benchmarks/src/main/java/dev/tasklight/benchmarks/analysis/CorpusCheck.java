package dev.tasklight.benchmarks.analysis;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.tasklight.analysis.Analyses;
import dev.tasklight.analysis.WindowRequest;
import dev.tasklight.benchmarks.analysis.corpus.Corpus;
import dev.tasklight.benchmarks.analysis.corpus.Corpus.Trait;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/** Holds the findings of one program of the corpus, and the saving that they state, to its runs. */
final class CorpusCheck {
  /** How far a stated saving may be from the real one, as a share of the run. */
  private static final double TOLERANCE = 0.10;

  /** The findings that say that they cost "at least" their share. */
  private static final Set<String> LOWER_BOUNDS = Set.of("warm_up", "small_tasks", "runtime");

  /** What the report of one run says. */
  record Outcome(List<String> kinds, double firstShare, long wallNs) {
    /** Reports in this JVM, since starting the command for each would take longer than the run. */
    static Outcome of(Path trace) {
      StringWriter text = new StringWriter();
      try {
        new Analyses(new WindowRequest(null, null, null, null, null), System.err::println)
            .report(trace, false)
            .writeJson(text);
        JsonNode report = new ObjectMapper().readTree(text.toString());
        return new Outcome(
            report.path("findings").findValuesAsText("kind"),
            report.at("/findings/0/share").asDouble(),
            report.path("wall_ns").asLong());
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }

  private final Bench bench;
  private final Corpus program;
  private final List<Path> faulty = new ArrayList<>();
  private final List<Path> mended = new ArrayList<>();

  private CorpusCheck(Bench bench, Corpus program) {
    this.bench = bench;
    this.program = program;
  }

  /** All runs come before any report, so that this JVM's compiler takes no core from a job. */
  static void check(Bench bench, List<Corpus> programs, int runs) {
    List<CorpusCheck> checks = programs.stream().map(each -> new CorpusCheck(bench, each)).toList();
    for (int i = 0; i < runs; i++) {
      checks.forEach(CorpusCheck::run);
    }
    checks.forEach(CorpusCheck::judge);
  }

  private void run() {
    if (!program.has(Trait.NEAR_MISS_ONLY)) {
      faulty.add(bench.corpus(program, true, faulty.size()));
    }
    mended.add(bench.corpus(program, false, mended.size()));
  }

  private void judge() {
    List<Outcome> before = faulty.stream().map(Outcome::of).toList();
    List<Outcome> after = mended.stream().map(Outcome::of).toList();
    if (!before.isEmpty()) {
      judgeEach(" is ", before, 0);
    }
    judgeEach(before.isEmpty() ? " is not " : ", mended, is not ", after, -1);
    // The share of a backlog is of the heap, and no saving.
    if (!before.isEmpty() && !program.kind().equals("backlog")) {
      judgeSaving(before, after);
    }
  }

  /** The kind must have this place among the findings of every run, where -1 is none. */
  private void judgeEach(String verb, List<Outcome> outcomes, int place) {
    List<List<String>> wrong =
        outcomes.stream()
            .map(Outcome::kinds)
            .filter(kinds -> kinds.indexOf(program.kind()) != place)
            .toList();
    String score = outcomes.size() - wrong.size() + " of " + outcomes.size();
    bench.judge(
        wrong.isEmpty(),
        program + verb + program.kind(),
        wrong.isEmpty() ? score : score + "; the others gave " + wrong);
  }

  /** Two runs of one program can differ by more than the tolerance, so the medians are compared. */
  private void judgeSaving(List<Outcome> before, List<Outcome> after) {
    double stated = median(before.stream().mapToDouble(Outcome::firstShare));
    double saved =
        median(
            IntStream.range(0, before.size())
                .mapToDouble(i -> 1 - (double) after.get(i).wallNs() / before.get(i).wallNs()));
    boolean atLeast = LOWER_BOUNDS.contains(program.kind());
    bench.judge(
        saved >= stated - TOLERANCE && (atLeast || saved <= stated + TOLERANCE),
        program + " saves what was stated",
        String.format(
            Locale.ROOT,
            "%.0f%% against %s%.0f%%",
            100 * saved,
            atLeast ? "at least " : "",
            100 * stated));
  }

  private static double median(DoubleStream values) {
    double[] sorted = values.sorted().toArray();
    return (sorted[(sorted.length - 1) / 2] + sorted[sorted.length / 2]) / 2;
  }
}
