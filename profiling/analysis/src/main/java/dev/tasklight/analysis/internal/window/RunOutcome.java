package dev.tasklight.analysis.internal.window;

import dev.tasklight.analysis.internal.model.Wording;
import dev.tasklight.trace.NoteKind;
import dev.tasklight.trace.Trace;
import dev.tasklight.trace.TracedRank.State;
import java.util.ArrayList;
import java.util.List;

/** How a job ended. */
public final class RunOutcome {
  private RunOutcome() {}

  /** Whether the whole job ran to its end. If it did not, its times say little in any window. */
  public static boolean isFinished(Trace trace) {
    return trace.ranks().stream().allMatch(rank -> rank.state() == State.COMPLETE)
        && trace.notes().stream()
            .noneMatch(note -> note.kind() == NoteKind.FAILURE || note.kind() == NoteKind.STUCK);
  }

  /** Sentences that name the window's ranks that are missing, and those that never closed. */
  public static List<String> ofIncompleteRanks(Selection selection) {
    List<String> sentences = new ArrayList<>();
    List<Integer> missing = selection.ranksWhere(rank -> rank.state() == State.MISSING);
    if (!missing.isEmpty()) {
      sentences.add("No file was found of " + Wording.ranks(missing) + ".");
    }
    List<Integer> unclosed = selection.ranksWhere(rank -> rank.state() == State.INCOMPLETE);
    if (!unclosed.isEmpty()) {
      sentences.add(
          "The trace of "
              + Wording.ranks(unclosed)
              + " was never closed: the job died, or is still running."
              + FirstStop.of(selection).map(first -> " " + first.describe()).orElse(""));
    }
    return sentences;
  }
}
