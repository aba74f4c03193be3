package dev.tasklight.profile.internal.measure;

import dev.tasklight.trace.Measurement.Frame;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import jdk.jfr.Event;
import jdk.jfr.FlightRecorder;
import jdk.jfr.Name;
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

  /** Tells how Flight Recorder's time stamps relate to {@link System#nanoTime}. */
  @Name(CLOCK)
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

  private static final int CLOCK_MARKS = 20;
  private static final long PATIENCE_NS = 10_000_000_000L;

  private final Recording recording;
  private final Path file;
  private final IdentityHashMap<RecordedStackTrace, List<Frame>> stacks = new IdentityHashMap<>();

  /** Starts recording. Throws an IllegalStateException if Flight Recorder is switched off. */
  FlightRecording(long periodNs) throws IOException {
    FlightRecorder.register(ClockMark.class);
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
    markClock();
  }

  /** Stops recording, and returns the samples in no particular order. */
  List<Sample> finish() throws IOException {
    try {
      markClock();
      stop();
      return read();
    } finally {
      recording.close();
      Files.deleteIfExists(file);
    }
  }

  private static void markClock() {
    for (int i = 0; i < CLOCK_MARKS; i++) {
      ClockMark mark = new ClockMark();
      mark.nanoTime = System.nanoTime();
      mark.commit();
    }
  }

  private void stop() {
    try {
      recording.stop();
    } catch (IllegalStateException theJvmIsExiting) {
      long deadlineNs = System.nanoTime() + PATIENCE_NS;
      while (recording.getState() != RecordingState.CLOSED && System.nanoTime() - deadlineNs < 0) {
        LockSupport.parkNanos(1_000_000);
      }
    }
  }

  private List<Sample> read() throws IOException {
    List<Sample> samples = new ArrayList<>();
    // A mark is stamped just after its nanoTime was read, so the least difference is the truest.
    long aheadNs = Long.MAX_VALUE;
    try (RecordingFile events = new RecordingFile(file)) {
      while (events.hasMoreEvents()) {
        RecordedEvent event = events.readEvent();
        String type = event.getEventType().getName();
        if (type.equals(CLOCK)) {
          aheadNs = Math.min(aheadNs, stampNs(event) - event.getLong("nanoTime"));
        } else if (SAMPLES.contains(type)) {
          add(samples, event, event.getThread("sampledThread"), "");
        } else if (!lockOf(type, event).isEmpty()) {
          add(samples, event, event.getThread(), lockOf(type, event));
        }
      }
    }
    long offsetNs = aheadNs;
    samples.replaceAll(
        s -> new Sample(s.timeNs - offsetNs, s.thread, s.frames, s.lock, s.waitedNs));
    return samples;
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
      List<Sample> samples, RecordedEvent event, @Nullable RecordedThread thread, String lock) {
    RecordedStackTrace stack = event.getStackTrace();
    if (thread != null && stack != null) {
      List<Frame> frames = stacks.computeIfAbsent(stack, FlightRecording::framesOf);
      long waitedNs = Math.max(0, event.getDuration().toNanos());
      samples.add(new Sample(stampNs(event), thread.getJavaThreadId(), frames, lock, waitedNs));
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

  private static long stampNs(RecordedEvent event) {
    Instant end = event.getEndTime();
    return end.getEpochSecond() * 1_000_000_000 + end.getNano();
  }
}
