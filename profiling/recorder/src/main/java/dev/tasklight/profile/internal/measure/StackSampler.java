package dev.tasklight.profile.internal.measure;

import dev.tasklight.trace.Measurement.Frame;
import dev.tasklight.trace.internal.format.EventWriter;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Copies Flight Recorder's samples of one rank's threads into its trace. Thread-safe.
 *
 * <p>All ranks of a JVM share one recording. Samples can be read only from a recording that has
 * ended, so it is replaced by a new one now and then, and whenever a rank closes.
 */
public final class StackSampler {
  /** A rank that is killed loses at most its samples of this long. */
  public static final long COLLECTION_PERIOD_NS = 20_000_000_000L;

  // These are guarded by the class's lock.
  private static final List<StackSampler> RANKS = new ArrayList<>();
  private static @Nullable FlightRecording recording;
  private static long recordingFromNs;

  private final long periodNs;
  private final Consumer<Consumer<EventWriter>> stream;
  private final ToIntFunction<String> names;
  private final Consumer<String> warnings;
  private final Map<Long, Integer> streamsByThread = new ConcurrentHashMap<>();

  /** The times at which recording was switched on and off, in turn. Guarded by itself. */
  private final List<Long> switchesNs = new ArrayList<>();

  /**
   * Makes a sampler that is not yet started.
   *
   * @param stream runs an action with the writer of the rank's stream of samples
   * @param names gives the id of a name
   */
  public StackSampler(
      long periodNs,
      Consumer<Consumer<EventWriter>> stream,
      ToIntFunction<String> names,
      Consumer<String> warnings) {
    this.periodNs = periodNs;
    this.stream = stream;
    this.names = names;
    this.warnings = warnings;
  }

  /** Returns false, after a warning, if this JVM cannot sample. */
  public boolean start() {
    synchronized (StackSampler.class) {
      try {
        if (recording == null) {
          recordingFromNs = System.nanoTime();
          recording = new FlightRecording(periodNs);
        }
        if (!seesInsideLoops()) {
          warnings.accept(
              "sample misses most of the time in compiled loops that call nothing, unless java is given -XX:+UnlockDiagnosticVMOptions -XX:+DebugNonSafepoints");
        }
        return RANKS.add(this);
      } catch (LinkageError noModule) {
        warnings.accept(
            "sample needs Flight Recorder (the module jdk.jfr), which this JVM lacks; tracing without samples");
      } catch (IOException | IllegalStateException e) {
        warnings.accept("Flight Recorder could not start (" + e + "); tracing without samples");
      }
      return false;
    }
  }

  /** This can be set only when the JVM starts, as {@code tasklight run} does. */
  private static boolean seesInsideLoops() {
    return ManagementFactory.getRuntimeMXBean()
        .getInputArguments()
        .contains("-XX:+DebugNonSafepoints");
  }

  /** Has the samples of a thread copied, as those of this stream. */
  public void follow(Thread thread, int ownStream) {
    streamsByThread.put(thread.getId(), ownStream);
  }

  /** Called each time that the rank's recording is switched on or off. It starts off. */
  public void switched() {
    synchronized (switchesNs) {
      switchesNs.add(System.nanoTime());
    }
  }

  /** Copies the samples so far, unless another rank has just had that done. */
  public void collectIfDue() {
    synchronized (StackSampler.class) {
      if (RANKS.contains(this) && System.nanoTime() - recordingFromNs > COLLECTION_PERIOD_NS / 2) {
        collect(true);
      }
    }
  }

  public void close() {
    synchronized (StackSampler.class) {
      if (RANKS.contains(this)) {
        collect(RANKS.size() > 1);
        RANKS.remove(this);
      }
    }
  }

  private void collect(boolean goesOn) {
    FlightRecording ended = recording;
    long fromNs = recordingFromNs;
    recording = null;
    try {
      try {
        // The two recordings overlap, so each sample is taken from just one of them by its time.
        recording = goesOn ? new FlightRecording(periodNs) : null;
      } finally {
        recordingFromNs = System.nanoTime();
        if (ended != null) {
          distribute(ended.finish(), fromNs, recordingFromNs);
        }
      }
    } catch (IOException | RuntimeException | OutOfMemoryError e) {
      warnings.accept("some stack samples are lost: " + e);
    }
  }

  private static void distribute(List<FlightRecording.Sample> samples, long fromNs, long toNs) {
    samples.stream()
        .filter(sample -> sample.timeNs() >= fromNs && sample.timeNs() < toNs)
        .sorted(Comparator.comparingLong(FlightRecording.Sample::timeNs))
        .forEachOrdered(sample -> RANKS.forEach(rank -> rank.write(sample)));
  }

  private void write(FlightRecording.Sample sample) {
    Integer of = streamsByThread.get(sample.thread());
    if (of == null || !wasRecording(sample.timeNs())) {
      return;
    }
    int[] frames = new int[2 * sample.frames().size()];
    int at = 0;
    for (Frame frame : sample.frames()) {
      frames[at++] = names.applyAsInt(frame.method());
      frames[at++] = frame.line();
    }
    int lock = sample.lock().isEmpty() ? EventWriter.NO_LOCK : names.applyAsInt(sample.lock());
    stream.accept(out -> out.stack(sample.timeNs(), of, lock, sample.waitedNs(), frames));
  }

  private boolean wasRecording(long timeNs) {
    synchronized (switchesNs) {
      int found = Collections.binarySearch(switchesNs, timeNs);
      int earlierSwitches = found >= 0 ? found + 1 : -found - 1;
      return earlierSwitches % 2 == 1;
    }
  }
}
