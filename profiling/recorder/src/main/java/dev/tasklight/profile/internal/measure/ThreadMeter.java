package dev.tasklight.profile.internal.measure;

import dev.tasklight.trace.Step;
import dev.tasklight.trace.internal.format.EventWriter;
import java.util.HashMap;
import java.util.Map;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/** The tallies of one thread, and is used by that thread only. Templates are given by their ids. */
public class ThreadMeter {
  private static final Step[] STEPS = Step.values();
  private static final int RECENT = 128;

  /** A program may make templates without end, so the tallies are dropped when there are many. */
  private static final int MOST_TALLIES = 4096;

  private final Queue<Tally> changes;
  private final EventWriter writer;
  private final Map<Tally.Subject, Tally> all = new HashMap<>();

  /** A cache in front of {@link #all}, in which a lookup allocates nothing. */
  private final @Nullable Tally[] recent = new Tally[RECENT];

  ThreadMeter(Queue<Tally> changes, EventWriter writer) {
    this.changes = changes;
    this.writer = writer;
  }

  @SuppressWarnings("EnumOrdinal")
  public final StepTimer beginStep(Step step, int template, int input) {
    return ((StepTally) tally(step.ordinal(), template, input)).begin();
  }

  /** {@code output} is the id of a name. */
  public final void droppedSend(int template, int output) {
    ((DropTally) tally(Tally.DROPPED_SENDS, template, output)).add();
  }

  final Tally tally(int what, int template, int part) {
    int slot = (template * 37 + what * 3 + part * 41) & (RECENT - 1);
    Tally tally = recent[slot];
    if (tally == null || !tally.isOf(what, template, part)) {
      tally = findOrAdd(new Tally.Subject(what, template, part));
      recent[slot] = tally;
    }
    return tally;
  }

  private Tally findOrAdd(Tally.Subject subject) {
    if (all.size() == MOST_TALLIES) {
      all.clear(); // Whatever they have not yet given is still written.
    }
    Tally tally = all.get(subject);
    if (tally == null) {
      tally =
          switch (subject.what()) {
            case Tally.TASKS -> new TaskTally(subject, changes);
            case Tally.DROPPED_SENDS -> new DropTally(subject, changes);
            default -> new StepTally(STEPS[subject.what()], subject, changes, writer);
          };
      all.put(subject, tally);
    }
    return tally;
  }
}
