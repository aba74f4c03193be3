package dev.tasklight.profile.internal.measure;

import dev.tasklight.trace.Measurement.Frame;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import jdk.jfr.Enabled;
import jdk.jfr.Event;
import jdk.jfr.FlightRecorder;
import jdk.jfr.Name;
import jdk.jfr.Period;
import jdk.jfr.Recording;
import jdk.jfr.RecordingState;
import jdk.jfr.StackTrace;
import jdk.jfr.consumer.RecordedClass;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordedFrame;
import jdk.jfr.consumer.RecordedMethod;
import jdk.jfr.consumer.RecordedStackTrace;
import jdk.jfr.consumer.RecordedThread;
import jdk.jfr.consumer.RecordingFile;
import org.jspecify.annotations.Nullable;

/**
 * One recording of stack samples and of waits for locks, and nothing else. This is the only class
 * that needs Flight Recorder, so in a JVM without it, only this one fails to load.
 */
final class FlightRecording {
  /** What {@code Measurement.StackSample} holds, with the thread's id and the time by nanoTime. */
  record Sample(long timeNs, long thread, List<Frame> frames, String lock, long waitedNs) {}

  /** A sample as it was recorded. Its times are in Flight Recorder's ticks. */
  private record Ticked(long begin, long end, long thread, List<Frame> frames, String lock) {
    Sample by(TickMap clock) {
      long endNs = clock.toNs(end);
      return new Sample(endNs, thread, frames, lock, endNs - clock.toNs(begin));
    }
  }

  /** The {@link System#nanoTime} at its start. Each chunk of a recording has one at both ends. */
  @Name(CLOCK)
  @Enabled(false)
  @Period("everyChunk")
  @StackTrace(false)
  static final class ClockMark extends Event {
    long nanoTime;
  }

  private static final String CLOCK = "dev.tasklight.Clock";
  private static final String MONITOR = "jdk.JavaMonitorEnter";
  private static final String PARK = "jdk.ThreadPark";
  private static final List<String> SAMPLES =
      List.of("jdk.ExecutionSample", "jdk.NativeMethodSample");

  /** Idle workers park more briefly than this, and recording each time would slow them. */
  private static final Duration SHORTEST_WAIT = Duration.ofMillis(2);

  private static final int CLOCK_TRIES = 20;
  private static final long PATIENCE_NS = 10_000_000_000L;

  private static boolean marksClock;

  private final Recording recording;
  private final Path file;
  private final IdentityHashMap<RecordedStackTrace, List<Frame>> stacks = new IdentityHashMap<>();

  /** Starts recording. Throws an IllegalStateException if Flight Recorder is switched off. */
  FlightRecording(long periodNs) throws IOException {
    markClockFromNowOn();
    recording = new Recording();
    recording.setName("tasklight");
    SAMPLES.forEach(event -> recording.enable(event).withPeriod(Duration.ofNanos(periodNs)));
    recording.enable(MONITOR).withThreshold(SHORTEST_WAIT.dividedBy(10)).withStackTrace();
    recording.enable(PARK).withThreshold(SHORTEST_WAIT).withStackTrace();
    recording.enable(ClockMark.class);
    file = Files.createTempFile("tasklight-", ".jfr");
    file.toFile().deleteOnExit();
    // Flight Recorder's own shutdown hook may be the one to stop it, and then writes the same file.
    recording.setDestination(file);
    recording.setDumpOnExit(true);
    recording.start();
  }

  /** Stops recording, and returns the samples in no particular order. */
  List<Sample> finish() throws IOException {
    try {
      stop();
      return read();
    } finally {
      recording.close();
      Files.deleteIfExists(file);
    }
  }

  private static synchronized void markClockFromNowOn() {
    if (!marksClock) {
      FlightRecorder.addPeriodicEvent(ClockMark.class, FlightRecording::markClock);
      marksClock = true;
    }
  }

  /** Commits the quickest of some tries, since the thread can be held up between the clocks. */
  private static void markClock() {
    ClockMark best = new ClockMark();
    long leastNs = Long.MAX_VALUE;
    for (int i = 0; i < CLOCK_TRIES; i++) {
      ClockMark mark = new ClockMark();
      long beforeNs = System.nanoTime();
      mark.begin();
      long tookNs = System.nanoTime() - beforeNs;
      mark.nanoTime = beforeNs + tookNs / 2;
      if (tookNs < leastNs) {
        leastNs = tookNs;
        best = mark;
      }
    }
    best.commit();
  }

  /**
   * Once the JVM is exiting, this waits for Flight Recorder's own hook to stop the recording. That
   * hook deletes the recorded data when it ends, even while another thread is still copying them.
   */
  private void stop() {
    try {
      Runtime.getRuntime().removeShutdownHook(Thread.currentThread()); // Throws during an exit.
      recording.stop();
    } catch (IllegalStateException theJvmIsExiting) {
      long deadlineNs = System.nanoTime() + PATIENCE_NS;
      while (recording.getState() != RecordingState.CLOSED && System.nanoTime() - deadlineNs < 0) {
        LockSupport.parkNanos(1_000_000);
      }
    }
  }

  private List<Sample> read() throws IOException {
    List<Ticked> samples = new ArrayList<>();
    TickMap clock = new TickMap();
    try (RecordingFile events = new RecordingFile(file)) {
      while (events.hasMoreEvents()) {
        RecordedEvent event = events.readEvent();
        String type = event.getEventType().getName();
        if (type.equals(CLOCK)) {
          clock.add(event.getLong("startTime"), event.getLong("nanoTime"));
        } else if (SAMPLES.contains(type)) {
          add(samples, event, event.getThread("sampledThread"), "");
        } else if (!lockOf(type, event).isEmpty()) {
          add(samples, event, event.getThread(), lockOf(type, event));
        }
      }
    }
    return samples.stream().map(sample -> sample.by(clock)).toList();
  }

  /** Empty unless the event is a wait for a lock. The program may be recording other events too. */
  private static String lockOf(String type, RecordedEvent event) {
    if (!type.equals(MONITOR) && !type.equals(PARK)) {
      return "";
    }
    RecordedClass of = event.getClass(type.equals(MONITOR) ? "monitorClass" : "parkedClass");
    if (of == null) {
      return "";
    }
    return type.equals(MONITOR) ? of.getName() : Waits.lockOfBlocker(of.getName());
  }

  private void add(
      List<Ticked> samples, RecordedEvent event, @Nullable RecordedThread thread, String lock) {
    RecordedStackTrace stack = event.getStackTrace();
    if (thread != null && stack != null) {
      List<Frame> frames = stacks.computeIfAbsent(stack, FlightRecording::framesOf);
      long begin = event.getLong("startTime");
      long end = lock.isEmpty() ? begin : begin + Math.max(0, event.getLong("duration"));
      samples.add(new Ticked(begin, end, thread.getJavaThreadId(), frames, lock));
    }
  }

  private static List<Frame> framesOf(RecordedStackTrace stack) {
    List<Frame> frames = new ArrayList<>();
    for (RecordedFrame frame : stack.getFrames()) {
      RecordedMethod method = frame.getMethod();
      if (method != null && !method.isHidden()) {
        String name = method.getType().getName() + "." + method.getName();
        frames.add(new Frame(name, Math.max(0, frame.getLineNumber())));
      }
    }
    return frames;
  }
}
