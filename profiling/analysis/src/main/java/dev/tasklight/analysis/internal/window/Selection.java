package dev.tasklight.analysis.internal.window;

import dev.tasklight.trace.Note;
import dev.tasklight.trace.Trace;
import dev.tasklight.trace.TraceVisitor;
import dev.tasklight.trace.TracedRank;
import dev.tasklight.trace.TracedThread;
import dev.tasklight.trace.Window;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A window of a trace: what every analysis and export starts from.
 *
 * @param observer sees every event of every read, as a progress display needs to
 */
public record Selection(Trace trace, Window window, @Nullable TraceVisitor observer) {
  public Selection(Trace trace, Window window) {
    this(trace, window, null);
  }

  public static Selection all(Trace trace) {
    return new Selection(trace, Window.ALL);
  }

  /** Reads the window once, and gives each event to the visitors in this order. */
  public void read(TraceVisitor... visitors) throws IOException {
    List<TraceVisitor> all = new ArrayList<>(List.of(visitors));
    if (observer != null) {
      all.add(observer);
    }
    trace.read(window, all.size() == 1 ? all.get(0) : Tee.of(all));
  }

  /** The ranks in the window. */
  public List<TracedRank> ranks() {
    return trace.ranks().stream().filter(rank -> window.includesRank(rank.rank())).toList();
  }

  /** The numbers of those that pass a test. */
  public List<Integer> ranksWhere(Predicate<TracedRank> test) {
    return ranks().stream().filter(test).map(TracedRank::rank).toList();
  }

  /** The threads of the window's ranks. */
  public List<TracedThread> threads() {
    return trace.threads().stream().filter(thread -> window.includesRank(thread.rank())).toList();
  }

  /** What the window's ranks wrote down, at any time. */
  public List<Note> notes() {
    return trace.notes().stream().filter(note -> window.includesRank(note.rank())).toList();
  }

  /** Where the window begins, within the trace. */
  public long fromNs() {
    return Math.max(0, window.fromNs());
  }

  /** Where it ends, within the trace. */
  public long toNs() {
    return Math.max(fromNs(), Math.min(trace.endNs(), window.toNs()));
  }

  public int workers() {
    return ranks().stream().mapToInt(TracedRank::workers).sum();
  }

  public boolean cutsStart() {
    return window.fromNs() > 0;
  }

  public boolean cutsEnd() {
    return window.toNs() < trace.endNs();
  }

  public boolean isWhole() {
    return !cutsStart() && !cutsEnd() && ranks().size() == trace.ranks().size();
  }
}
