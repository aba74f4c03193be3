package dev.tasklight.analysis.internal.render;

import dev.tasklight.analysis.internal.model.GroupedNote;
import dev.tasklight.analysis.internal.model.LastActivity;
import dev.tasklight.analysis.internal.model.Report;
import dev.tasklight.analysis.internal.model.TaskRef;
import dev.tasklight.trace.NoteKind;
import dev.tasklight.trace.TracedRank;
import dev.tasklight.trace.internal.support.TextTable;
import dev.tasklight.trace.internal.support.Units;
import java.util.Comparator;
import java.util.List;

/** The part of the text report on a job that died, failed or stuck, and on warnings. */
final class FailureText {
  private static final int MOST_NOTE_LINES = 6;

  /** Enough for the report on a stuck graph, whose last lines often have the stray key. */
  private static final int MOST_STUCK_LINES = 64;

  private FailureText() {}

  static void append(Text text, Report report, int rows) {
    List<GroupedNote> notes = GroupedNote.in(report);
    if (!notes.isEmpty()) {
      text.heading("Failures and warnings");
      for (GroupedNote note : notes.subList(0, Math.min(rows, notes.size()))) {
        text.line(note.title() + ":");
        appendLines(text, note, rows == Integer.MAX_VALUE);
      }
      appendRest(text, notes.size() - rows);
    }
    if (report.lastActivity().isEmpty()) {
      return;
    }
    text.heading("What each rank was doing last");
    // The likely culprits come first, so that a long list keeps them.
    List<LastActivity> ranks =
        report.lastActivity().stream()
            .sorted(
                Comparator.comparing((LastActivity rank) -> !rank.stoppedFirst())
                    .thenComparing(rank -> rank.state() == TracedRank.State.COMPLETE)
                    .thenComparing(rank -> rank.state() == TracedRank.State.MISSING)
                    .thenComparing(rank -> rank.failed().isEmpty())
                    .thenComparing(rank -> rank.running().isEmpty()))
            .toList();
    TextTable table = new TextTable("<", "<", "<");
    ranks.stream().limit(rows).forEach(rank -> addRows(table, rank));
    text.table(table);
    appendRest(text, ranks.size() - rows);
  }

  private static void appendLines(Text text, GroupedNote note, boolean all) {
    List<String> lines = note.text().lines().toList();
    int most = note.kind() == NoteKind.STUCK ? MOST_STUCK_LINES : MOST_NOTE_LINES;
    int shown = all ? lines.size() : Math.min(most, lines.size());
    lines.subList(0, shown).forEach(line -> text.item(" ", line.strip()));
    if (shown < lines.size()) {
      text.item(" ", Text.more(lines.size() - shown));
    }
  }

  private static void appendRest(Text text, int left) {
    if (left > 0) {
      text.line(Text.more(left));
    }
  }

  private static void addRows(TextTable table, LastActivity rank) {
    String name = "rank " + rank.rank();
    String end = "at " + Units.time(rank.endNs());
    switch (rank.state()) {
      case MISSING -> table.row(name, "missing", "no file of it was found");
      case INCOMPLETE ->
          table.row(name, "cut off", end + (rank.stoppedFirst() ? ", before the others" : ""));
      case COMPLETE -> table.row(name, "closed", end);
    }
    rank.failed().forEach(task -> table.row("", "failed", task.name()));
    for (TaskRef task : rank.running()) {
      table.row("", "running", task.name() + ", since " + Units.time(task.beginNs()));
    }
    rank.inside().forEach(what -> table.row("", "in", what));
    TaskRef last = rank.lastFinished();
    if (last != null) {
      long endNs = last.beginNs() + last.durationNs();
      table.row("", "finished", last.name() + ", at " + Units.time(endNs));
    }
  }
}
