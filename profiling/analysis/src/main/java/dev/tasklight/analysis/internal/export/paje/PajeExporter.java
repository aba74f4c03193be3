package dev.tasklight.analysis.internal.export.paje;

import dev.tasklight.analysis.internal.export.ExportDriver;
import dev.tasklight.analysis.internal.export.Exporter;
import dev.tasklight.analysis.internal.graph.ExecutedGraph;
import dev.tasklight.analysis.internal.render.OutputFile;
import dev.tasklight.analysis.internal.timeline.MessageEnd;
import dev.tasklight.analysis.internal.timeline.Slice;
import dev.tasklight.analysis.internal.timeline.TimelineSink;
import dev.tasklight.trace.Ending;
import dev.tasklight.trace.TracedCounter;
import dev.tasklight.trace.TracedThread;
import java.io.IOException;
import java.io.Writer;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.Map;
import java.util.StringJoiner;

/**
 * Paje in StarPU's layout.
 *
 * @param plain whether to leave out StarPU's extra fields, for readers that reject them
 */
public record PajeExporter(boolean plain) implements Exporter {
  private static final String NO_TASK = "Idle";

  @Override
  public void write(ExportDriver driver, Path output) throws IOException {
    TaskFlops flops = new TaskFlops(driver.selection().trace(), driver.scratch());
    ExecutedGraph graph = driver.graph(flops);
    OutputFile.text(output, out -> new Lines(graph, flops, plain, out).write(driver));
  }

  private static final class Lines implements TimelineSink {
    private final ExecutedGraph graph;
    private final TaskFlops flops;
    private final boolean plain;
    private final Writer out;
    private final PajeLayout layout;
    private final ReadyTasks ready;
    private long nowNs;

    Lines(ExecutedGraph graph, TaskFlops flops, boolean plain, Writer out) {
      this.graph = graph;
      this.flops = flops;
      this.plain = plain;
      this.out = out;
      layout = new PajeLayout(graph, out);
      ready =
          new ReadyTasks(
              graph,
              (rank, timeNs, count) ->
                  PajeLine.SET_VARIABLE.write(
                      out,
                      PajeLine.milliseconds(timeNs),
                      layout.on(rank, "sched"),
                      "nready",
                      count));
      nowNs = graph.selection().window().fromNs();
    }

    void write(ExportDriver driver) throws IOException {
      for (PajeLine line : PajeLine.values()) {
        if (!plain || !line.isExtended()) {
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
            out, time, place.container(), place.stateType(), PajeLine.quoted(slice.name()));
      }
    }

    private void beginTask(String time, String worker, Slice slice) throws IOException {
      long task = slice.task();
      long work = flops.next();
      String name = PajeLine.quoted(slice.name());
      String context = "Ctx" + graph.graphOf(task);
      ready.begin(task);
      if (plain) {
        PajeLine.SET_STATE.write(out, time, worker, "WS", name);
        PajeLine.SET_STATE.write(out, time, worker, context, name);
      } else {
        String params = PajeLine.quoted(params(slice.args()));
        String job = layout.on(graph.rank(task), Long.toString(task));
        PajeLine.TASK_STATE.write(
            out,
            time,
            worker,
            "WS",
            name,
            0,
            params,
            0,
            0,
            job,
            task,
            graph.priority(task),
            BigDecimal.valueOf(work, 9).toPlainString(),
            coordinate(slice, 0),
            coordinate(slice, 1),
            -1,
            -1);
        PajeLine.CONTEXT_STATE.write(out, time, worker, context, name, 0, params, 0, 0, job, task);
      }
      // Of a task that was cut, the duration and the flops do not belong together.
      if (work != 0 && graph.isWhole(task) && graph.durationNs(task) > 0) {
        double flopsPerNs = (double) work / graph.durationNs(task);
        PajeLine.SET_VARIABLE.write(
            out, time, worker, "gf", BigDecimal.valueOf(flopsPerNs).toPlainString());
      }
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
    public void end(TracedThread thread, long timeNs, Slice slice, Ending ending)
        throws IOException {
      String time = at(timeNs);
      PajeLayout.Place place = layout.of(thread);
      if (slice.kind() != Slice.Kind.TASK) {
        PajeLine.POP_STATE.write(out, time, place.container(), place.stateType());
        return;
      }
      PajeLine.SET_STATE.write(out, time, place.worker(), "WS", NO_TASK);
      PajeLine.SET_STATE.write(
          out, time, place.worker(), "Ctx" + graph.graphOf(slice.task()), NO_TASK);
      if (slice.results().containsKey("flops")) {
        PajeLine.SET_VARIABLE.write(out, time, place.worker(), "gf", 0);
      }
    }

    @Override
    public void message(TracedThread thread, long timeNs, MessageEnd message) throws IOException {
      String here = layout.on(thread.rank(), "mpict");
      if (message.paired()) {
        PajeLine line = message.isSend() ? PajeLine.START_LINK : PajeLine.END_LINK;
        line.write(
            out,
            at(timeNs),
            "MPIL",
            PajeLayout.ROOT,
            message.bytes(),
            here,
            "mpicom_" + message.id());
      } else {
        // Readers reject half a link.
        PajeLine.EVENT.write(out, at(timeNs), "MPIev", here, message.name());
      }
    }

    @Override
    public void mark(TracedThread thread, long timeNs, String name) throws IOException {
      PajeLine.EVENT.write(
          out, at(timeNs), "user_event", layout.on(thread.rank(), "p"), PajeLine.quoted(name));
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
}
