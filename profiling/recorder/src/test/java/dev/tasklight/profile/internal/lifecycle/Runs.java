package dev.tasklight.profile.internal.lifecycle;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tasklight.profile.internal.config.ProfileConfig;
import dev.tasklight.profile.internal.record.RecordedTemplate;
import dev.tasklight.profile.internal.record.Recorder;
import dev.tasklight.profile.internal.record.Source;
import dev.tasklight.profile.internal.record.ThreadRecorder;
import dev.tasklight.profile.internal.services.ProfileReport;
import dev.tasklight.profile.internal.services.peers.Request;
import dev.tasklight.profile.internal.storage.RankInfo;
import dev.tasklight.profile.internal.storage.RunId;
import dev.tasklight.trace.Ending;
import dev.tasklight.trace.InputDefinition;
import dev.tasklight.trace.InputKind;
import dev.tasklight.trace.KeyField;
import dev.tasklight.trace.Trace;
import dev.tasklight.trace.TraceVisitor;
import dev.tasklight.trace.TracedRegion;
import dev.tasklight.trace.TracedTask;
import dev.tasklight.trace.TracedThread;
import dev.tasklight.trace.internal.format.FileNames;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;

/** Starts recorders in a test's directory. */
public final class Runs {
  private static final Map<Recorder, Session> SESSIONS = new ConcurrentHashMap<>();

  static final List<KeyField> IJ =
      List.of(
          new KeyField("i", KeyField.Type.INTEGER, List.of()),
          new KeyField("j", KeyField.Type.INTEGER, List.of()));

  private Runs() {}

  /** DIR in the profile stands for the directory. */
  public static Recorder start(Path dir, String profile) {
    ProfileConfig config = ProfileConfig.parse(profile.replace("DIR", dir.toString()));
    RankInfo rank = new RankInfo(0, 1, 1, "local", "test", "77", List.of());
    Recorder recorder = start(config, rank, RunId.reserve(config, rank));
    recorder.claim().make();
    return recorder;
  }

  public static Recorder start(ProfileConfig config, RankInfo rank, RunId run) {
    Session session = Sessions.start(config, rank, run);
    SESSIONS.put(session.recorder(), session);
    return session.recorder();
  }

  public static Session sessionOf(Recorder recorder) {
    return Objects.requireNonNull(SESSIONS.get(recorder));
  }

  public static long runId(Recorder recorder) {
    return Objects.requireNonNull(sessionOf(recorder).run()).id();
  }

  /** What a program that does not hand its arguments over is found to have. */
  public static List<String> splitArguments(String joined, List<String> ofJvm) {
    return ThisProcess.splitArguments(joined, ofJvm);
  }

  public static ProfileReport report(Recorder recorder) {
    return new ProfileReport(sessionOf(recorder).services().peers().askAll(Request.PROFILE));
  }

  public static void finish(Recorder recorder) {
    sessionOf(recorder).close();
    sessionOf(recorder).gatherAndMerge();
  }

  public static RecordedTemplate defineCell(Recorder recorder) {
    List<InputDefinition> inputs =
        List.of(
            new InputDefinition("north", InputKind.READS),
            new InputDefinition("west", InputKind.READS));
    return recorder.defineGraph("wavefront").template("cell", "Ij", IJ, inputs, false);
  }

  public static long runCell(
      ThreadRecorder thread, RecordedTemplate cell, int i, int j, long north, long west) {
    long id = thread.taskOpen(cell, 0);
    if (Source.isRecorded(id)) {
      thread.keyLong(i);
      thread.keyLong(j);
      thread.input(north);
      thread.input(west);
      thread.taskBegin(Source.NONE);
      thread.taskEnd(false);
    }
    return id;
  }

  /** The {@code i} of every task of an undamaged trace, in order. */
  public static List<Long> keys(Path path) throws IOException {
    List<Long> keys = new ArrayList<>();
    try (Trace trace = Trace.open(path)) {
      trace.read(
          new TraceVisitor() {
            @Override
            public void taskBegin(TracedThread thread, long timeNs, TracedTask task) {
              keys.add((Long) task.key().get("i"));
            }
          });
      assertThat(trace.damage()).isEmpty();
    }
    return keys;
  }

  /** The regions, values, marks and pauses of a trace, in order. */
  public static List<String> annotations(Path path) throws IOException {
    List<String> events = new ArrayList<>();
    try (Trace trace = Trace.open(path)) {
      trace.read(
          new TraceVisitor() {
            @Override
            public void regionBegin(
                TracedThread thread, long timeNs, TracedRegion region, long iteration) {
              events.add("+" + region.name() + (iteration == 0 ? "" : " " + iteration));
            }

            @Override
            public void regionEnd(
                TracedThread thread,
                long timeNs,
                TracedRegion region,
                long iteration,
                Ending ending) {
              events.add(ending == Ending.NORMAL ? "-" : "- " + ending);
            }

            @Override
            public void value(TracedThread thread, long timeNs, String name, Object value) {
              events.add(name + "=" + value);
            }

            @Override
            public void mark(TracedThread thread, long timeNs, String name) {
              events.add(name);
            }

            @Override
            public void pauseBegin(TracedThread thread, long timeNs) {
              events.add("paused");
            }

            @Override
            public void pauseEnd(TracedThread thread, long timeNs) {
              events.add("resumed");
            }
          });
      assertThat(trace.damage()).isEmpty();
    }
    return events;
  }

  public static List<String> files(Path dir) throws IOException {
    return FileNames.list(dir).stream().map(file -> file.getFileName().toString()).toList();
  }
}
