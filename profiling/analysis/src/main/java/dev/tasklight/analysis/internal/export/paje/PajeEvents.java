package dev.tasklight.analysis.internal.export.paje;

import dev.tasklight.analysis.internal.export.ExportDriver;
import dev.tasklight.analysis.internal.graph.ExecutedGraph;
import dev.tasklight.analysis.internal.timeline.MessageEnd;
import dev.tasklight.analysis.internal.timeline.Slice;
import dev.tasklight.analysis.internal.timeline.TimelineSink;
import dev.tasklight.trace.Ending;
import dev.tasklight.trace.TracedCounter;
import dev.tasklight.trace.TracedThread;
import java.io.IOException;
import java.io.Writer;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;

/** Writes a Paje file: its definitions, and then the timeline. */
final class PajeEvents implements TimelineSink {
  private final ExecutedGraph graph;
  private final TaskFlops flops;
  private final Dialect dialect;
  private final Writer out;
  private final PajeLayout layout;
  private final ReadyTasks ready;
  private final StateValues values;
  private final long[] bytesPerSecondOut;
  private long nowNs;

  PajeEvents(ExecutedGraph graph, TaskFlops flops, Dialect dialect, Writer out) {
    this.graph = graph;
    this.flops = flops;
    this.dialect = dialect;
    this.out = out;
    layout = new PajeLayout(graph, dialect, out);
    values = new StateValues(dialect, out);
    bytesPerSecondOut = new long[graph.trace().ranks().size()];
    ready =
        new ReadyTasks(
            graph,
            (rank, timeNs, count) ->
                PajeLine.SET_VARIABLE.write(
                    out, PajeLine.milliseconds(timeNs), layout.on(rank, "sched"), "nready", count));
    nowNs = graph.selection().window().fromNs();
  }

  void write(ExportDriver driver) throws IOException {
    for (PajeLine line : PajeLine.values()) {
      if (line.isIn(dialect)) {
        line.define(out);
      }
    }
    layout.defineTypes();
    layout.createContainers();
    driver.play(EnumSet.allOf(Slice.Kind.class), this);
    layout.destroyContainers(nowNs);
  }

  @Override
  public void begin(TracedThread thread, Slice slice) throws IOException {
    String time = at(slice.beginNs());
    PajeLayout.Place place = layout.of(thread);
    if (slice.kind() == Slice.Kind.TASK) {
      beginTask(time, place.worker(), slice);
    } else {
      PajeLine.PUSH_STATE.write(
          out,
          time,
          place.container(),
          place.stateType(),
          values.alias(place.stateType(), slice.kind(), slice.name()));
    }
  }

  private void beginTask(String time, String worker, Slice slice) throws IOException {
    long task = slice.task();
    long work = flops.next();
    ready.begin(task);
    String name = dialect.taskName(slice.name());
    String state = values.alias("WS", Slice.Kind.TASK, name);
    if (dialect == Dialect.PLAIN) {
      PajeLine.SET_STATE.write(out, time, worker, "WS", state);
    } else {
      List<Object> fields = taskFields(time, worker, "WS", state, slice);
      if (dialect == Dialect.STARPU) {
        fields.add(graph.priority(task));
      }
      String gflop = BigDecimal.valueOf(work, 9).toPlainString();
      Collections.addAll(fields, gflop, coordinate(slice, 0), coordinate(slice, 1), -1, -1, -1);
      PajeLine line = dialect == Dialect.STARPU ? PajeLine.TASK_STATE : PajeLine.STARVZ_TASK_STATE;
      line.write(out, fields.toArray());
    }
    if (dialect != Dialect.STARVZ) {
      String context = "Ctx" + graph.graphOf(task);
      String inContext = values.alias(context, Slice.Kind.TASK, name);
      if (dialect == Dialect.PLAIN) {
        PajeLine.SET_STATE.write(out, time, worker, context, inContext);
      } else {
        PajeLine.CONTEXT_STATE.write(
            out, taskFields(time, worker, context, inContext, slice).toArray());
      }
    }
    // Of a task that was cut, the duration and the flops do not belong together.
    if (work != 0 && graph.isWhole(task) && graph.durationNs(task) > 0) {
      double flopsPerNs = (double) work / graph.durationNs(task);
      PajeLine.SET_VARIABLE.write(
          out, time, worker, "gf", BigDecimal.valueOf(flopsPerNs).toPlainString());
    }
  }

  /** The fields of a task's state as far as SubmitOrder. */
  private List<Object> taskFields(
      String time, String worker, String type, String state, Slice slice) {
    long task = slice.task();
    String params = dialect.quoted(params(slice.args()));
    String job =
        dialect == Dialect.STARVZ
            ? StarVzExporter.jobId(graph, task)
            : layout.on(graph.rank(task), Long.toString(task));
    return new ArrayList<>(List.of(time, worker, type, state, 0, params, 0, 0, job, task));
  }

  /** Joined without commas, which would shift the columns of {@code pj_dump}. */
  private static String params(Map<String, Object> key) {
    StringJoiner params = new StringJoiner(" ");
    key.forEach((name, value) -> params.add(name + "=" + value));
    return params.toString();
  }

  private static Object coordinate(Slice task, int position) {
    return task.args().values().stream()
        .filter(Long.class::isInstance)
        .skip(position)
        .findFirst()
        .orElse(-1);
  }

  @Override
  public void end(TracedThread thread, long timeNs, Slice slice, Ending ending) throws IOException {
    String time = at(timeNs);
    PajeLayout.Place place = layout.of(thread);
    if (slice.kind() != Slice.Kind.TASK) {
      PajeLine.POP_STATE.write(out, time, place.container(), place.stateType());
      return;
    }
    setIdle(time, place.worker(), "WS");
    if (dialect != Dialect.STARVZ) {
      setIdle(time, place.worker(), "Ctx" + graph.graphOf(slice.task()));
    }
    if (slice.results().containsKey("flops")) {
      PajeLine.SET_VARIABLE.write(out, time, place.worker(), "gf", 0);
    }
  }

  private void setIdle(String time, String worker, String type) throws IOException {
    PajeLine.SET_STATE.write(
        out, time, worker, type, values.alias(type, Slice.Kind.IDLE, Dialect.IDLE));
  }

  @Override
  public void message(TracedThread thread, long timeNs, MessageEnd message) throws IOException {
    String time = at(timeNs);
    String here = layout.on(thread.rank(), "mpict");
    if (!message.paired()) {
      // Readers reject half a link.
      PajeLine.EVENT.write(out, time, "MPIev", here, message.name());
      return;
    }
    String key = linkKey(message.id());
    long bytes = message.bytes();
    if (message.isSend() && dialect == Dialect.STARVZ) {
      PajeLine.STARVZ_START_LINK.write(
          out,
          time,
          "MPIL",
          PajeLayout.ROOT,
          bytes,
          here,
          key,
          message.sequence(),
          "PointToPoint",
          0,
          0);
    } else {
      PajeLine line = message.isSend() ? PajeLine.START_LINK : PajeLine.END_LINK;
      line.write(out, time, "MPIL", PajeLayout.ROOT, bytes, here, key);
    }
    updateBandwidth(time, message);
  }

  static String linkKey(long message) {
    return "mpicom_" + message;
  }

  /** As in StarPU, a message's bytes are spread evenly over its time in flight. */
  private void updateBandwidth(String time, MessageEnd message) throws IOException {
    long flightNs = graph.durationNs(message.id());
    if (flightNs > 0) {
      // Whole bytes per second, so that the sum returns to exactly 0.
      long rate = Math.round(1e9 * message.bytes() / flightNs);
      bytesPerSecondOut[message.from()] += message.isSend() ? rate : -rate;
      PajeLine.SET_VARIABLE.write(
          out,
          time,
          layout.on(message.from(), "mpict"),
          "bwo_mpi",
          BigDecimal.valueOf(bytesPerSecondOut[message.from()], 6).toPlainString());
    }
  }

  @Override
  public void mark(TracedThread thread, long timeNs, String name) throws IOException {
    PajeLine.EVENT.write(
        out, at(timeNs), "user_event", layout.on(thread.rank(), "p"), dialect.quoted(name));
  }

  @Override
  public void sample(TracedThread thread, long timeNs, TracedCounter counter, double value)
      throws IOException {
    PajeLine.SET_VARIABLE.write(
        out,
        at(timeNs),
        layout.on(thread.rank(), "p"),
        "c" + counter.index(),
        BigDecimal.valueOf(value).toPlainString());
  }

  /** Catches up with the scheduler, so that the whole file is in time order. */
  private String at(long timeNs) throws IOException {
    ready.advanceTo(timeNs);
    nowNs = timeNs;
    return PajeLine.milliseconds(timeNs);
  }
}
