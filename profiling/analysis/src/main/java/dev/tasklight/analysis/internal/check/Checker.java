package dev.tasklight.analysis.internal.check;

import dev.tasklight.analysis.internal.model.Wording;
import dev.tasklight.analysis.internal.store.Scratch;
import dev.tasklight.analysis.internal.window.RunOutcome;
import dev.tasklight.analysis.internal.window.Selection;
import dev.tasklight.trace.Damage;
import dev.tasklight.trace.NoteKind;
import dev.tasklight.trace.TraceVisitor;
import dev.tasklight.trace.TracedRank;
import dev.tasklight.trace.TracedThread;
import dev.tasklight.trace.internal.support.Units;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** Makes the {@link Check} of a window, in one read. */
public final class Checker {
  /** What writing an event costs besides reading the clock, roughly. */
  private static final long WRITE_NS = 10;

  private final Selection selection;
  private final List<String> problems = new ArrayList<>();
  private long ringWaitNs;

  private Checker(Selection selection) {
    this.selection = selection;
  }

  public static Check of(Selection selection) throws IOException {
    try (Scratch scratch = new Scratch()) {
      return new Checker(selection).check(scratch);
    }
  }

  private Check check(Scratch scratch) throws IOException {
    Omissions omissions = new Omissions(selection);
    MessageAudit messageAudit = new MessageAudit(scratch);
    CountAudit counts = new CountAudit();
    SourceAudit sources = new SourceAudit(scratch, omissions);
    TraceVisitor ringWaits =
        new TraceVisitor() {
          @Override
          public void ringWait(TracedThread thread, long beginNs, long endNs) {
            ringWaitNs += endNs - beginNs;
          }
        };
    selection.read(messageAudit, counts, sources, ringWaits);
    MessageAudit.Result messages = messageAudit.result(selection.trace(), omissions);
    List<Check.CountMismatch> mismatches = counts.mismatches(selection, omissions);
    List<TracedRank> ranks = selection.ranks();
    List<Damage> damage =
        selection.trace().damage().stream()
            .filter(d -> d.rank() < 0 || selection.window().includesRank(d.rank()))
            .toList();
    problems.addAll(RunOutcome.ofIncompleteRanks(selection));
    problems.addAll(gaps(TracedRank.Gap.Cause.DISK_FAILURE, "A failing disk"));
    damage.forEach(each -> problems.add(each.file() + ": " + each.description()));
    checkEvents(messages, sources.missing(), mismatches);
    long overheadNs = ringWaitNs + ranks.stream().mapToLong(Checker::recordingNs).sum();
    long workerNs =
        ranks.stream().mapToLong(r -> (r.endNs() - r.startNs()) * Math.max(1, r.workers())).sum();
    return new Check(
        problems.isEmpty(),
        problems,
        ranks.stream().mapToLong(TracedRank::events).sum(),
        ranks.stream()
            .flatMap(rank -> rank.gaps().stream())
            .mapToLong(TracedRank.Gap::droppedEvents)
            .sum(),
        selection.ranksWhere(rank -> rank.state() != TracedRank.State.COMPLETE),
        damage,
        messages.matched(),
        messages.unmatched(),
        messages.cut(),
        messages.undelivered(),
        messages.receivesBeforeSend(),
        sources.missing(),
        mismatches,
        ranks.stream().map(Checker::clockOf).toList(),
        overheadNs,
        (double) overheadNs / Math.max(1, workerNs),
        warnings());
  }

  private void checkEvents(
      MessageAudit.Result messages, long missingSources, List<Check.CountMismatch> mismatches) {
    if (messages.unmatched() > 0) {
      problems.add(
          "The send or the receive is lost of "
              + Units.count(messages.unmatched(), "message")
              + ".");
    }
    if (messages.receivesBeforeSend() > 0) {
      problems.add(
          "The clocks disagree: the receive precedes the send of "
              + Units.count(messages.receivesBeforeSend(), "message")
              + ".");
    }
    if (missingSources > 0) {
      problems.add(
          "The trace lacks "
              + Units.count(missingSources, "event")
              + " that others name as their source.");
    }
    if (!mismatches.isEmpty()) {
      Check.CountMismatch first = mismatches.get(0);
      problems.add(
          String.format(
              "The trace differs from the runtime's counters in %s. Rank %s counted %s %s for %s "
                  + "messages with rank %s, and traced %s.",
              Units.count(mismatches.size(), "figure"),
              first.rank(),
              Units.count(first.counted()),
              first.what(),
              Wording.word(first.kind()),
              first.peer(),
              Units.count(first.traced())));
    }
  }

  private List<String> warnings() {
    List<String> warnings =
        new ArrayList<>(gaps(TracedRank.Gap.Cause.SIZE_LIMIT, "The size limit"));
    selection.notes().stream()
        .filter(note -> note.kind() == NoteKind.WARNING)
        .forEach(note -> warnings.add("Rank " + note.rank() + ": " + note.text()));
    return warnings;
  }

  private List<String> gaps(TracedRank.Gap.Cause cause, String culprit) {
    List<String> lines = new ArrayList<>();
    for (TracedRank rank : selection.ranks()) {
      rank.gaps().stream()
          .filter(gap -> gap.cause() == cause)
          .forEach(
              gap ->
                  lines.add(
                      String.format(
                          "%s dropped %s of rank %s, from %s to %s.",
                          culprit,
                          Units.count(gap.droppedEvents(), "event"),
                          rank.rank(),
                          Units.time(gap.fromNs()),
                          Units.time(gap.toNs()))));
    }
    return lines;
  }

  private static long recordingNs(TracedRank rank) {
    double eventNs = measuredNs(rank, "clock_read_ns") + WRITE_NS;
    return Math.round(rank.events() * eventNs + measuredNs(rank, "thread_setup_ns"));
  }

  /** A time that the rank measured and stated when it closed, or 0 if it did not. */
  private static double measuredNs(TracedRank rank, String key) {
    String text = rank.setup().getOrDefault(key, "");
    return text.matches("\\d{1,15}(\\.\\d+)?") ? Double.parseDouble(text) : 0;
  }

  private static Check.Clock clockOf(TracedRank rank) {
    TracedRank.Clock clock = rank.clock();
    return new Check.Clock(
        rank.rank(),
        clock.offsetNs(),
        clock.uncertaintyNs(),
        clock.driftPpm(),
        clock.repairs(),
        clock.largestRepairNs());
  }
}
