package dev.tasklight.analysis.internal.model;

import dev.tasklight.analysis.internal.render.Text;
import dev.tasklight.trace.Note;
import dev.tasklight.trace.NoteKind;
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
  /** In time order. Cancelling is how an iterative solver ends, so it is no trouble. */
  public static List<GroupedNote> in(Report report) {
    record Wording(NoteKind kind, String text) {}

    Map<Wording, List<Note>> alike =
        report.notes().stream()
            .filter(note -> note.kind() != NoteKind.CANCEL)
            .collect(
                Collectors.groupingBy(
                    note -> new Wording(note.kind(), note.text()),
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
    return Text.word(kind) + " on " + Text.ranks(ranks) + " at " + Units.time(timeNs);
  }
}
