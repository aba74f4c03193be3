package dev.tasklight.analysis.internal.diagnose;

import dev.tasklight.analysis.internal.graph.NodeBatch;
import dev.tasklight.analysis.internal.metrics.ByPlace;
import dev.tasklight.analysis.internal.metrics.Place;
import dev.tasklight.analysis.internal.metrics.ProcessTally;
import dev.tasklight.analysis.internal.model.Balance;
import dev.tasklight.analysis.internal.model.Finding.Kind;
import dev.tasklight.analysis.internal.model.Report;
import dev.tasklight.analysis.internal.replay.Obstacles;
import dev.tasklight.trace.TracedTemplate;
import dev.tasklight.trace.internal.support.Units;
import java.util.LongSummaryStatistics;

/** The finding that some ranks are idle while others have work, and whether a keymap can help. */
final class ImbalanceFinding {
  /** One rank's tasks are slower than another's from this factor. */
  private static final double SLOWER = 1.25;

  /** A task or a chain with this part of a rank's extra work is its cause. */
  private static final double MOST = 0.75;

  private static final long NOTABLE_BYTES = 10_000_000;

  private final Diagnosis run;
  private final Report report;
  private final FreeCores cores;
  private final ByPlace<LongSummaryStatistics> durations;
  private final Balance.RankLoad most;
  private final Balance.RankLoad least;

  // The template that makes most of the difference, and its tasks on those two ranks.
  private final String label;
  private final LongSummaryStatistics there;
  private final LongSummaryStatistics here;

  ImbalanceFinding(Diagnosis run, FreeCores cores) {
    this.cores = cores;
    this.run = run;
    report = run.report;
    most = report.balance().busiest();
    least = report.balance().leastBusy();
    durations = new ByPlace<>(run.graph, place -> new LongSummaryStatistics());
    NodeBatch.forEachTask(
        run.graph, (batch, at) -> durations.ofTask(batch, at).accept(batch.durationNs(at)));
    TracedTemplate worst =
        run.templateWithMost(
            template -> on(template, most).getSum() - on(template, least).getSum());
    label = run.label(worst);
    there = on(worst, most);
    here = on(worst, least);
  }

  private LongSummaryStatistics on(TracedTemplate template, Balance.RankLoad rank) {
    return durations.get(new Place(template.index(), rank.rank()));
  }

  private boolean totalsAreEven() {
    return report.balance().ratio() > 1 - Diagnosis.LEAST_SHARE / 2;
  }

  /** Whether the extra work is one task or one chain, which a keymap would only move elsewhere. */
  boolean isIndivisible() {
    return !totalsAreEven() && (isOneTask() || isOneChain());
  }

  private boolean isOneTask() {
    return there.getMax() >= MOST * (there.getSum() - here.getSum());
  }

  /**
   * The longest chain also runs through a rank that is just slower, but then all have such tasks.
   */
  private boolean isOneChain() {
    return here.getCount() < Obstacles.FEWEST_TASKS_TO_COMPARE
        && report.span().byTemplate().getOrDefault(label, 0L) >= MOST * there.getSum();
  }

  void addAsSerial(double share) {
    run.draft(Kind.SERIAL, cores.saving(share))
        .weighing(share)
        .about(label, null)
        .onRank(most.rank())
        .add(
            String.format(
                "Too few tasks can run at once: %s of %s keeps rank %s busy for %s of the %s.",
                isOneTask() ? "a single task" : "a serial chain",
                label,
                most.rank(),
                Units.time(isOneTask() ? there.getMax() : there.getSum()),
                Units.time(report.wallNs())),
            String.format(
                "That is most of what it does more than rank %s, and no keymap of %s can spread it.%s",
                least.rank(), label, cores.remark(share)),
            "Split " + label + " into tasks that can run side by side, on several ranks.");
  }

  void add(double share) {
    // The user can repeat the plain replay, so its figure is given where it tells the same story.
    double balanced = run.savedByBalancing();
    boolean repeatable =
        balanced >= Diagnosis.LEAST_SHARE && Math.abs(balanced - share) < Diagnosis.LEAST_SHARE;
    double saved = repeatable ? balanced : share;
    // The finding on this template's backlog gives the same advice, and says more.
    double overlap = run.hasFound(Kind.BACKLOG, label) ? share : run.explainedBy(Kind.BACKLOG);
    Diagnosis.Draft draft =
        run.draft(Kind.IMBALANCE, cores.saving(saved)).weighing(share).rankedLowerBy(overlap);
    String evidence = balancedReplay(saved, repeatable);
    if (totalsAreEven()) {
      draft.add(
          "The ranks get about the same work, but not at the same time: some are idle while tasks queue on others.",
          evidence,
          "Try a cyclic keymap, and priorities that favour the tasks which other ranks wait for.");
      return;
    }
    boolean slower =
        Math.min(there.getCount(), here.getCount()) >= Obstacles.FEWEST_TASKS_TO_COMPARE
            && there.getAverage() > SLOWER * here.getAverage();
    draft
        .about(label, null)
        .onRank(most.rank())
        .add(
            String.format(
                "The load is uneven: rank %s spends %s on %s, and rank %s %s.",
                most.rank(), load(there), label, least.rank(), load(here)),
            evidence + backlog(),
            slower
                ? String.format(
                    "Each takes longer on rank %s, so give it fewer keys. Swapping the two ranks in the keymap of %s would show whether that is due to its keys or its host.",
                    most.rank(), label)
                : "Change the keymap of " + label + " so that it spreads the work evenly.");
  }

  /** Where the extra work is fed from outside, its values wait on the busy rank. */
  private String backlog() {
    return run.process.peaks().stream()
        .filter(peak -> peak.rank() == most.rank() && !run.hasFound(Kind.BACKLOG, label))
        .map(ProcessTally.Peak::backlog)
        .filter(held -> run.label(held.template()).equals(label) && held.bytes() >= NOTABLE_BYTES)
        .map(
            held ->
                String.format(
                    " The backlog of %s there grew to %s, holding %s.",
                    label,
                    Units.count(held.ready() + held.waiting(), "task"),
                    Units.bytes(held.bytes())))
        .findFirst()
        .orElse("");
  }

  private String balancedReplay(double saved, boolean repeatable) {
    return String.format(
        "With ranks that share their work evenly, the run would be about %s shorter.%s%s",
        Units.time(Math.round(cores.saving(saved) * report.wallNs())),
        cores.remark(saved),
        repeatable
            ? ""
            : " Unlike 'whatif --balance', this replay makes the ranks equally fast, and leaves out what the network, the runtime and other findings cost.");
  }

  private static String load(LongSummaryStatistics tasks) {
    return tasks.getCount() == 0
        ? "none"
        : Units.time(tasks.getSum()) + " in " + Units.count(tasks.getCount(), "task");
  }
}
