package dev.tasklight.analysis.internal.report;

import dev.tasklight.analysis.internal.text.Table;
import dev.tasklight.analysis.internal.text.Text;
import dev.tasklight.analysis.internal.text.Units;
import dev.tasklight.trace.Note;
import dev.tasklight.trace.NoteKind;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** The part of the text report on a job that died, failed or stuck, and on warnings. */
final class FailureText {
  private static final int MOST_NOTE_LINES = 6;

  private FailureText() {}

  static void append(Text text, Report report, int rows) {
    // Cancelling is how an iterative solver ends, and every rank notes the same failure.
    Set<String> seen = new HashSet<>();
    List<Note> notes =
        report.notes().stream()
            .filter(note -> note.kind() != NoteKind.CANCEL && seen.add(note.text()))
            .limit(rows)
            .toList();
    if (!notes.isEmpty()) {
      text.heading("Failures and warnings");
      notes.forEach(note -> append(text, note));
    }
    if (report.lastActivity().isEmpty()) {
      return;
    }
    text.heading("What each rank was doing last");
    // Ranks with a task to blame come first, so that a long list keeps them.
    List<LastActivity> ranks =
        report.lastActivity().stream()
            .sorted(
                Comparator.comparing((LastActivity rank) -> rank.failed().isEmpty())
                    .thenComparing(rank -> rank.running().isEmpty()))
            .toList();
    Table table = new Table("<", "<", "<");
    ranks.stream().limit(rows).forEach(rank -> addRows(table, rank));
    text.table(table);
    if (ranks.size() > rows) {
      text.line("and " + Units.count(ranks.size() - rows) + " more (--all lists them)");
    }
  }

  private static void append(Text text, Note note) {
    text.line(
        Text.word(note.kind())
            + " on rank "
            + note.rank()
            + " at "
            + Units.time(note.timeNs())
            + ":");
    note.text().lines().limit(MOST_NOTE_LINES).forEach(line -> text.item(" ", line.strip()));
  }

  private static void addRows(Table table, LastActivity rank) {
    String name = "rank " + rank.rank();
    switch (rank.state()) {
      case MISSING -> table.row(name, "missing", "no file of it was found");
      case INCOMPLETE -> table.row(name, "cut off", "at " + Units.time(rank.endNs()));
      case COMPLETE -> table.row(name, "closed", "at " + Units.time(rank.endNs()));
    }
    rank.failed().forEach(task -> table.row("", "failed", Text.task(task.template(), task.key())));
    rank.running()
        .forEach(
            task ->
                table.row(
                    "",
                    "running",
                    Text.task(task.template(), task.key())
                        + ", since "
                        + Units.time(task.beginNs())));
    rank.inside().forEach(what -> table.row("", "in", what));
    TaskRef last = rank.lastFinished();
    if (last != null) {
      table.row(
          "",
          "finished",
          Text.task(last.template(), last.key())
              + ", at "
              + Units.time(last.beginNs() + last.durationNs()));
    }
  }
}
