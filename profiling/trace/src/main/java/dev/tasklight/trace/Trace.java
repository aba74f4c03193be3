package dev.tasklight.trace;

import dev.tasklight.trace.internal.read.StoredTrace;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The trace of one run: what every thread of every rank did, on one clock.
 *
 * <p>A trace has two parts. Its definitions, such as the {@link #ranks}, {@link #threads} and
 * {@link #templates}, are in memory once it is open. Its events may be far too many for that, so
 * each {@link #read} streams them from disk to a {@link TraceVisitor}, in time order. One thread at
 * a time may use a trace.
 *
 * <pre>{@code
 * try (Trace trace = Trace.open(Path.of("out"))) {
 *   long[] tasks = new long[trace.ranks().size()];
 *   trace.read(new TraceVisitor() {
 *     public void taskBegin(TracedThread thread, long timeNs, TracedTask task) {
 *       tasks[thread.rank()]++;
 *     }
 *   });
 *   System.out.println(Arrays.toString(tasks));
 * }
 * }</pre>
 */
public interface Trace extends Closeable {
  /**
   * Opens a merged {@code .tlt} file, or the directory of a finished, dead or running job. All that
   * can be saved of a damaged trace is read, and {@link #damage} states the rest.
   *
   * @throws TraceException if there is no usable trace there
   */
  static Trace open(Path fileOrDirectory) throws IOException {
    return StoredTrace.open(fileOrDirectory);
  }

  /** Every rank of the job, by number, including those whose files are missing. */
  List<TracedRank> ranks();

  /** The threads and lanes of all ranks, by {@link TracedThread#index}. */
  List<TracedThread> threads();

  /** The templates, matched across ranks by graph and name, by {@link TracedTemplate#index}. */
  List<TracedTemplate> templates();

  List<TracedEdge> edges();

  List<TracedRegion> regions();

  List<TracedCounter> counters();

  /**
   * What all ranks that were found have measured. Traces of format version 1 have no {@link
   * Measurement}s.
   */
  Set<Measurement.Kind> measured();

  /** The metadata of all ranks. Where ranks disagree, the lowest wins. */
  Map<String, String> metadata();

  /** Failures and warnings that the ranks wrote down, in time order. */
  List<Note> notes();

  /** The signals that ranks got, in time order. Each is also a warning among the {@link #notes}. */
  List<Signal> signals();

  /** The damage found so far. Chunks are checked as they are read: ask after a full read. */
  List<Damage> damage();

  /** The last instant that any rank recorded. */
  long endNs();

  /** Visits every event in time order. */
  default void read(TraceVisitor visitor) throws IOException {
    read(Window.ALL, visitor);
  }

  /**
   * Visits the events of a window in time order, and reads only the chunks that overlap it. A span
   * that crosses the window's edge is clipped to it.
   */
  void read(Window window, TraceVisitor visitor) throws IOException;

  /** Visits only marks, phases and fences, and reads only the chunks that hold any. */
  void readLandmarks(TraceVisitor visitor) throws IOException;
}
