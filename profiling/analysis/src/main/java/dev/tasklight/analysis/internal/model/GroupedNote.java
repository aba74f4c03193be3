package dev.tasklight.analysis.internal.model;

import dev.tasklight.trace.Note;
import dev.tasklight.trace.NoteKind;
import dev.tasklight.trace.internal.support.Units;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * A failure or a warning, once for all the ranks that noted it.
 *
 * @param timeNs when the first of them did
 */
public record GroupedNote(NoteKind kind, String text, List<Integer> ranks, long timeNs) {
  /**
   * A report's notes in time order, without cancellations, which are how an iterative solver ends.
   */
  public static List<GroupedNote> in(Report report) {
    record Content(NoteKind kind, String text) {}

    Map<Content, List<Note>> alike =
        report.notes().stream()
            .filter(note -> note.kind() != NoteKind.CANCEL)
            .collect(
                Collectors.groupingBy(
                    note -> new Content(note.kind(), note.text()),
                    LinkedHashMap::new,
                    Collectors.toList()));
    return alike.values().stream().map(GroupedNote::of).toList();
  }

  private static GroupedNote of(List<Note> alike) {
    Note first = alike.get(0);
    List<Integer> ranks = alike.stream().map(Note::rank).distinct().sorted().toList();
    return new GroupedNote(first.kind(), first.text(), ranks, first.timeNs());
  }

  /** Such as {@code warning on ranks 0, 2 at 1.20 s}. */
  public String title() {
    return Wording.word(kind) + " on " + Wording.ranks(ranks) + " at " + Units.time(timeNs);
  }
}
