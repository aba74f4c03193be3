package dev.tasklight.analysis.internal.window;

import dev.tasklight.trace.Activity;
import dev.tasklight.trace.Detail;
import dev.tasklight.trace.Ending;
import dev.tasklight.trace.Measurement;
import dev.tasklight.trace.MessageKind;
import dev.tasklight.trace.TraceVisitor;
import dev.tasklight.trace.TracedCounter;
import dev.tasklight.trace.TracedEdge;
import dev.tasklight.trace.TracedRegion;
import dev.tasklight.trace.TracedTask;
import dev.tasklight.trace.TracedTemplate;
import dev.tasklight.trace.TracedThread;
import dev.tasklight.trace.internal.format.TaskBatch;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Gives each event to several visitors, so that they share one read of the trace. */
class Tee implements TraceVisitor {
  private final TraceVisitor[] visitors;

  // Most events are of tasks or messages, so those go only to the visitors that handle them.
  private final TraceVisitor[] ofTasks;
  private final TraceVisitor[] ofSends;
  private final TraceVisitor[] ofReceives;

  private Tee(List<TraceVisitor> visitors) {
    this.visitors = visitors.toArray(TraceVisitor[]::new);
    ofTasks = handling("task", visitors).toArray(TraceVisitor[]::new);
    ofSends = handling("messageSent", visitors).toArray(TraceVisitor[]::new);
    ofReceives = handling("messageReceived", visitors).toArray(TraceVisitor[]::new);
  }

  /** The result takes tasks in batches if all visitors that handle tasks do. */
  static TraceVisitor of(List<TraceVisitor> visitors) {
    return handling("task", visitors).allMatch(TaskBatch.Visitor.class::isInstance)
        ? new WithBatches(visitors)
        : new Tee(visitors);
  }

  /** The visitors that have a method of their own whose name starts with a prefix. */
  private static Stream<TraceVisitor> handling(String prefix, List<TraceVisitor> visitors) {
    return visitors.stream()
        .filter(
            visitor ->
                Stream.of(visitor.getClass().getMethods())
                    .anyMatch(
                        method ->
                            method.getName().startsWith(prefix)
                                && method.getDeclaringClass() != TraceVisitor.class));
  }

  private static final class WithBatches extends Tee implements TaskBatch.Visitor {
    private final TaskBatch.Visitor[] ofBatches;

    WithBatches(List<TraceVisitor> visitors) {
      super(visitors);
      ofBatches = handling("task", visitors).toArray(TaskBatch.Visitor[]::new);
    }

    @Override
    public void tasks(TaskBatch batch) {
      for (TaskBatch.Visitor visitor : ofBatches) {
        visitor.tasks(batch);
      }
    }
  }

  @Override
  public void taskBegin(TracedThread thread, long timeNs, TracedTask task) {
    for (TraceVisitor visitor : ofTasks) {
      visitor.taskBegin(thread, timeNs, task);
    }
  }

  @Override
  public void taskEnd(TracedThread thread, long timeNs, TracedTask task, Ending ending) {
    for (TraceVisitor visitor : ofTasks) {
      visitor.taskEnd(thread, timeNs, task, ending);
    }
  }

  @Override
  public void activityBegin(TracedThread thread, long timeNs, Activity activity) {
    for (TraceVisitor visitor : visitors) {
      visitor.activityBegin(thread, timeNs, activity);
    }
  }

  @Override
  public void activityEnd(TracedThread thread, long timeNs, Activity activity, Ending ending) {
    for (TraceVisitor visitor : visitors) {
      visitor.activityEnd(thread, timeNs, activity, ending);
    }
  }

  @Override
  public void fenceBegin(TracedThread thread, long timeNs, String graph, long epoch) {
    for (TraceVisitor visitor : visitors) {
      visitor.fenceBegin(thread, timeNs, graph, epoch);
    }
  }

  @Override
  public void fenceEnd(TracedThread thread, long timeNs, String graph, long epoch, Ending ending) {
    for (TraceVisitor visitor : visitors) {
      visitor.fenceEnd(thread, timeNs, graph, epoch, ending);
    }
  }

  @Override
  public void messageSent(
      TracedThread thread,
      long timeNs,
      MessageKind kind,
      int peer,
      long sequence,
      long bytes,
      @Nullable TracedEdge edge,
      long cause) {
    for (TraceVisitor visitor : ofSends) {
      visitor.messageSent(thread, timeNs, kind, peer, sequence, bytes, edge, cause);
    }
  }

  @Override
  public void messageReceived(
      TracedThread thread,
      long timeNs,
      MessageKind kind,
      int peer,
      long sequence,
      long bytes,
      boolean sendRecorded) {
    for (TraceVisitor visitor : ofReceives) {
      visitor.messageReceived(thread, timeNs, kind, peer, sequence, bytes, sendRecorded);
    }
  }

  @Override
  public void seed(TracedThread thread, long timeNs, long id, TracedTemplate template, int input) {
    for (TraceVisitor visitor : visitors) {
      visitor.seed(thread, timeNs, id, template, input);
    }
  }

  @Override
  public void awaited(
      TracedThread thread, long timeNs, long id, long previous, long endNs, boolean failed) {
    for (TraceVisitor visitor : visitors) {
      visitor.awaited(thread, timeNs, id, previous, endNs, failed);
    }
  }

  @Override
  public void flush(TracedThread thread, long timeNs, long id, long task) {
    for (TraceVisitor visitor : visitors) {
      visitor.flush(thread, timeNs, id, task);
    }
  }

  @Override
  public void pull(
      TracedThread thread, long timeNs, long id, TracedTemplate template, int input, long cause) {
    for (TraceVisitor visitor : visitors) {
      visitor.pull(thread, timeNs, id, template, input, cause);
    }
  }

  @Override
  public void release(
      TracedThread thread, long timeNs, long id, String gate, long step, long cause) {
    for (TraceVisitor visitor : visitors) {
      visitor.release(thread, timeNs, id, gate, step, cause);
    }
  }

  @Override
  public void contribution(TracedThread thread, long timeNs, long reduction, long source) {
    for (TraceVisitor visitor : visitors) {
      visitor.contribution(thread, timeNs, reduction, source);
    }
  }

  @Override
  public void expectation(
      TracedThread thread, long timeNs, long reduction, long source, long count) {
    for (TraceVisitor visitor : visitors) {
      visitor.expectation(thread, timeNs, reduction, source, count);
    }
  }

  @Override
  public void regionBegin(TracedThread thread, long timeNs, TracedRegion region, long iteration) {
    for (TraceVisitor visitor : visitors) {
      visitor.regionBegin(thread, timeNs, region, iteration);
    }
  }

  @Override
  public void regionEnd(
      TracedThread thread, long timeNs, TracedRegion region, long iteration, Ending ending) {
    for (TraceVisitor visitor : visitors) {
      visitor.regionEnd(thread, timeNs, region, iteration, ending);
    }
  }

  @Override
  public void value(TracedThread thread, long timeNs, String name, Object value) {
    for (TraceVisitor visitor : visitors) {
      visitor.value(thread, timeNs, name, value);
    }
  }

  @Override
  public void mark(TracedThread thread, long timeNs, String name) {
    for (TraceVisitor visitor : visitors) {
      visitor.mark(thread, timeNs, name);
    }
  }

  @Override
  public void counterSample(TracedThread thread, long timeNs, TracedCounter counter, double value) {
    for (TraceVisitor visitor : visitors) {
      visitor.counterSample(thread, timeNs, counter, value);
    }
  }

  @Override
  public void gcBegin(TracedThread thread, long timeNs, String collector) {
    for (TraceVisitor visitor : visitors) {
      visitor.gcBegin(thread, timeNs, collector);
    }
  }

  @Override
  public void gcEnd(TracedThread thread, long timeNs, String collector) {
    for (TraceVisitor visitor : visitors) {
      visitor.gcEnd(thread, timeNs, collector);
    }
  }

  @Override
  public void pauseBegin(TracedThread thread, long timeNs) {
    for (TraceVisitor visitor : visitors) {
      visitor.pauseBegin(thread, timeNs);
    }
  }

  @Override
  public void pauseEnd(TracedThread thread, long timeNs) {
    for (TraceVisitor visitor : visitors) {
      visitor.pauseEnd(thread, timeNs);
    }
  }

  @Override
  public void threadResumed(TracedThread thread, long timeNs) {
    for (TraceVisitor visitor : visitors) {
      visitor.threadResumed(thread, timeNs);
    }
  }

  @Override
  public void ringWait(TracedThread thread, long beginNs, long endNs) {
    for (TraceVisitor visitor : visitors) {
      visitor.ringWait(thread, beginNs, endNs);
    }
  }

  @Override
  public void detail(
      TracedThread thread,
      long beginNs,
      long endNs,
      Detail what,
      @Nullable TracedTemplate template,
      long bytesOrCount) {
    for (TraceVisitor visitor : visitors) {
      visitor.detail(thread, beginNs, endNs, what, template, bytesOrCount);
    }
  }

  @Override
  public void measurement(TracedThread thread, long timeNs, Measurement measurement) {
    for (TraceVisitor visitor : visitors) {
      visitor.measurement(thread, timeNs, measurement);
    }
  }
}
