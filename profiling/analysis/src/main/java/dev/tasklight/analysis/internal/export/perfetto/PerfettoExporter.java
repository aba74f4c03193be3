package dev.tasklight.analysis.internal.export.perfetto;

import dev.tasklight.analysis.internal.export.ExportDriver;
import dev.tasklight.analysis.internal.export.Exporter;
import dev.tasklight.analysis.internal.model.Wording;
import dev.tasklight.analysis.internal.render.OutputFile;
import dev.tasklight.analysis.internal.timeline.MessageEnd;
import dev.tasklight.analysis.internal.timeline.Slice;
import dev.tasklight.analysis.internal.timeline.TimelineSink;
import dev.tasklight.analysis.internal.window.Selection;
import dev.tasklight.trace.Ending;
import dev.tasklight.trace.Trace;
import dev.tasklight.trace.TracedCounter;
import dev.tasklight.trace.TracedRank;
import dev.tasklight.trace.TracedThread;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/**
 * Perfetto's own format: a {@code Trace} of {@code TrackDescriptor} and {@code TrackEvent} packets.
 */
public final class PerfettoExporter implements Exporter {
  // Field numbers, as MESSAGE_FIELD, from Perfetto's protos.
  private static final int PACKET_TIMESTAMP = 8;
  private static final int PACKET_EVENT = 11;
  private static final int PACKET_TRACK = 60;
  private static final int TRACK_UUID = 1;
  private static final int TRACK_NAME = 2;
  private static final int TRACK_PROCESS = 3;
  private static final int TRACK_THREAD = 4;
  private static final int TRACK_PARENT = 5;
  private static final int TRACK_COUNTER = 8;
  private static final int PROCESS_PID = 1;
  private static final int PROCESS_NAME = 6;
  private static final int THREAD_PID = 1;
  private static final int THREAD_TID = 2;
  private static final int THREAD_NAME = 5;
  private static final int COUNTER_UNIT_NAME = 6;
  private static final int EVENT_CATEGORY_ID = 3;
  private static final int EVENT_ANNOTATION = 4;
  private static final int EVENT_TYPE = 9;
  private static final int EVENT_NAME_ID = 10;
  private static final int EVENT_TRACK = 11;
  private static final int EVENT_COUNTER_VALUE = 44;
  private static final int EVENT_FLOW = 47;
  private static final int EVENT_TERMINATING_FLOW = 48;
  private static final int ANNOTATION_NAME_ID = 1;
  private static final int ANNOTATION_BOOL = 2;
  private static final int ANNOTATION_INT = 4;
  private static final int ANNOTATION_DOUBLE = 5;
  private static final int ANNOTATION_STRING = 6;

  private static final int SLICE_BEGIN = 1;
  private static final int SLICE_END = 2;
  private static final int INSTANT = 3;
  private static final int COUNTER = 4;

  @Override
  public void write(ExportDriver driver, Path output) throws IOException {
    OutputFile.bytes(
        output,
        out -> {
          PacketStream stream = new PacketStream(out);
          Packets packets =
              new Packets(driver.selection().trace(), new TaskFlows(driver.graph()), stream);
          packets.declareTracks(driver.selection());
          driver.play(Slice.Kind.allButIdle(), packets);
          stream.flush();
        });
  }

  /** Ranks, threads and counters are numbered in a row from 1, as tracks and as pids and tids. */
  private static final class Packets implements TimelineSink {
    private final Trace trace;
    private final TaskFlows flows;
    private final PacketStream out;
    private final Set<Long> counterTracks = new HashSet<>();

    Packets(Trace trace, TaskFlows flows, PacketStream out) {
      this.flows = flows;
      this.trace = trace;
      this.out = out;
    }

    void declareTracks(Selection selection) throws IOException {
      for (TracedRank rank : selection.ranks()) {
        long pid = rank.rank() + 1L;
        Proto process =
            new Proto().integer(PROCESS_PID, pid).text(PROCESS_NAME, "rank " + rank.rank());
        declare(pid, new Proto().message(TRACK_PROCESS, process));
      }
      for (TracedThread thread : selection.threads()) {
        Proto descriptor =
            new Proto()
                .integer(THREAD_PID, thread.rank() + 1L)
                .integer(THREAD_TID, trackOf(thread))
                .text(THREAD_NAME, thread.name());
        declare(trackOf(thread), new Proto().message(TRACK_THREAD, descriptor));
      }
    }

    @Override
    public void begin(TracedThread thread, Slice slice) throws IOException {
      Proto event = named(Wording.word(slice.kind()), slice.name());
      if (slice.kind() == Slice.Kind.TASK) {
        flows.outOf(slice.task(), id -> event.fixed64(EVENT_FLOW, id));
        flows.into(slice.task(), id -> event.fixed64(EVENT_TERMINATING_FLOW, id));
      }
      event(SLICE_BEGIN, trackOf(thread), slice.beginNs(), annotate(event, slice.args()));
    }

    @Override
    public void end(TracedThread thread, long timeNs, Slice slice, Ending ending)
        throws IOException {
      Proto event = annotate(new Proto(), slice.results());
      if (ending != Ending.NORMAL) {
        annotate(event, Map.of("ending", Wording.word(ending)));
      }
      event(SLICE_END, trackOf(thread), timeNs, event);
    }

    @Override
    public void message(TracedThread thread, long timeNs, MessageEnd message) throws IOException {
      Proto event = annotate(named("message", message.name()), message.args());
      if (message.paired()) {
        event.fixed64(message.isSend() ? EVENT_FLOW : EVENT_TERMINATING_FLOW, message.id() + 1);
      }
      event(INSTANT, trackOf(thread), timeNs, event);
    }

    @Override
    public void mark(TracedThread thread, long timeNs, String name) throws IOException {
      event(INSTANT, trackOf(thread), timeNs, named("mark", name));
    }

    @Override
    public void sample(TracedThread thread, long timeNs, TracedCounter counter, double value)
        throws IOException {
      int ranks = trace.ranks().size();
      long track = 1 + trace.threads().size() + (counter.index() + 1L) * ranks + thread.rank();
      if (counterTracks.add(track)) {
        declare(
            track,
            new Proto()
                .integer(TRACK_PARENT, thread.rank() + 1L)
                .text(TRACK_NAME, counter.name())
                .message(TRACK_COUNTER, new Proto().text(COUNTER_UNIT_NAME, counter.unit())));
      }
      event(COUNTER, track, timeNs, new Proto().real(EVENT_COUNTER_VALUE, value));
    }

    private long trackOf(TracedThread thread) {
      return 1L + trace.ranks().size() + thread.index();
    }

    private Proto named(String category, String name) {
      return new Proto()
          .integer(EVENT_CATEGORY_ID, out.intern(PacketStream.Table.CATEGORIES, category))
          .integer(EVENT_NAME_ID, out.intern(PacketStream.Table.EVENT_NAMES, name));
    }

    private Proto annotate(Proto event, Map<String, Object> values) {
      values.forEach(
          (name, value) ->
              event.message(
                  EVENT_ANNOTATION,
                  typed(value)
                      .integer(
                          ANNOTATION_NAME_ID,
                          out.intern(PacketStream.Table.ANNOTATION_NAMES, name))));
      return event;
    }

    private static Proto typed(Object value) {
      if (value instanceof Double real) {
        return new Proto().real(ANNOTATION_DOUBLE, real);
      } else if (value instanceof Number integer) {
        return new Proto().integer(ANNOTATION_INT, integer.longValue());
      } else if (value instanceof Boolean flag) {
        return new Proto().integer(ANNOTATION_BOOL, flag ? 1 : 0);
      }
      return new Proto().text(ANNOTATION_STRING, value.toString());
    }

    private void declare(long uuid, Proto track) throws IOException {
      out.write(new Proto().message(PACKET_TRACK, track.integer(TRACK_UUID, uuid)));
    }

    private void event(int type, long track, long timeNs, Proto event) throws IOException {
      event.integer(EVENT_TYPE, type).integer(EVENT_TRACK, track);
      out.write(
          new Proto().integer(PACKET_TIMESTAMP, Math.max(0, timeNs)).message(PACKET_EVENT, event));
    }
  }
}
