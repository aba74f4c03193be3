package dev.tasklight.analysis.internal.render;

import dev.tasklight.analysis.internal.window.Selection;
import dev.tasklight.trace.TracedRegion;
import dev.tasklight.trace.TracedTask;
import dev.tasklight.trace.TracedThread;
import dev.tasklight.trace.internal.format.TaskBatch;
import dev.tasklight.trace.internal.support.Units;
import java.io.Console;
import org.jspecify.annotations.Nullable;

/** Shows on a terminal how far the read of a trace is, once it has taken a second. */
public final class ReadProgress implements TaskBatch.Visitor, AutoCloseable {
  private static final long QUIET_NS = 1_000_000_000;
  private static final int EVENTS_BETWEEN_LOOKS = 1 << 17;

  private final long startedNs = System.nanoTime();
  private final long fromNs;
  private final long toNs;
  private long events;
  private boolean shown;

  private ReadProgress(long fromNs, long toNs) {
    this.fromNs = fromNs;
    this.toNs = toNs;
  }

  /** Null if there is no terminal. */
  public static @Nullable ReadProgress onTerminal(Selection selection) {
    return isTerminal() ? new ReadProgress(selection.fromNs(), selection.toNs()) : null;
  }

  /** Some JDKs after 21 have a console even when the output is a file, and a method to tell. */
  @SuppressWarnings("SystemConsoleNull")
  private static boolean isTerminal() {
    Console console = System.console();
    try {
      return console != null && (boolean) Console.class.getMethod("isTerminal").invoke(console);
    } catch (ReflectiveOperationException e) {
      return true;
    }
  }

  @Override
  public void tasks(TaskBatch batch) {
    reached(batch.beginsNs[0], batch.size());
  }

  @Override
  public void taskBegin(TracedThread thread, long timeNs, TracedTask task) {
    reached(timeNs, 1);
  }

  @Override
  public void regionBegin(TracedThread thread, long timeNs, TracedRegion region, long iteration) {
    reached(timeNs, 1);
  }

  private void reached(long timeNs, int newEvents) {
    events += newEvents;
    if (events < EVENTS_BETWEEN_LOOKS) {
      return;
    }
    events = 0;
    if (System.nanoTime() - startedNs > QUIET_NS) {
      shown = true;
      System.err.print(
          "\rreading the trace: " + Units.percent(timeNs - fromNs, toNs - fromNs) + "  ");
    }
  }

  /** Names what follows the read, if that was long enough to be shown. */
  public void next(String activity) {
    if (shown) {
      System.err.printf("\r%-30s", activity);
    }
  }

  @Override
  public void close() {
    if (shown) {
      System.err.print("\r" + " ".repeat(30) + "\r");
    }
  }
}
