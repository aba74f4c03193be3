package dev.tasklight.analysis.internal.graph;

import static dev.tasklight.analysis.internal.graph.ExecutedGraph.INVOCATION;
import static dev.tasklight.analysis.internal.graph.ExecutedGraph.NONE;
import static dev.tasklight.analysis.internal.graph.ExecutedGraph.ORDER_ONLY;

import dev.tasklight.analysis.internal.window.EpochEnds;
import dev.tasklight.trace.Activity;
import dev.tasklight.trace.Ending;
import dev.tasklight.trace.Measurement;
import dev.tasklight.trace.MessageKind;
import dev.tasklight.trace.Sources;
import dev.tasklight.trace.Trace;
import dev.tasklight.trace.TracedEdge;
import dev.tasklight.trace.TracedTask;
import dev.tasklight.trace.TracedTemplate;
import dev.tasklight.trace.TracedThread;
import dev.tasklight.trace.internal.format.TaskBatch;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Turns events into nodes. Time order means that a source is seen before what names it. */
final class GraphBuilder implements TaskBatch.Visitor {
  private final ExecutedGraph graph;
  private final Nodes nodes;
  private final TaskAppender tasks;
  private final TaskBatch oneTask = new TaskBatch();
  private final EpochEnds epochEnds = new EpochEnds();
  private final Map<String, Long> latestBarrier = new HashMap<>();
  private final LastEnds lastEnds;
  private final long[] lastFenceOfRank;
  private final long[] heldUpNsOfThread;
  private final long[] taskOfThread;
  private boolean anyTask;

  GraphBuilder(ExecutedGraph graph) {
    this.graph = graph;
    nodes = graph.nodes;
    tasks = new TaskAppender(graph);
    Trace trace = graph.trace();
    lastEnds = new LastEnds(graph.graphCount(), trace.threads().size());
    lastFenceOfRank = new long[trace.ranks().size()];
    heldUpNsOfThread = new long[trace.threads().size()];
    taskOfThread = new long[trace.threads().size()];
    Arrays.fill(lastFenceOfRank, NONE);
  }

  @Override
  public void tasks(TaskBatch batch) {
    long first = append(batch);
    for (int at = 0; at < batch.size(); at++) {
      long endNs = batch.endsNs[at];
      taskOfThread[batch.threads[at]] = first + at;
      graph.taskNs += endNs - batch.beginsNs[at];
      endWork(first + at, endNs);
      lastEnds.willEnd(
          batch.threads[at], first + at, graph.graphOfTemplate[batch.templates[at]], endNs);
    }
  }

  @Override
  public void taskBegin(TracedThread thread, long timeNs, TracedTask task) {
    oneTask.setTo(thread, task);
    long node = append(oneTask);
    taskOfThread[thread.index()] = node;
    if (task.isClipped()) {
      lose(node, Nodes.NO_BEGIN | Nodes.LOST_INPUT);
    }
  }

  private long append(TaskBatch batch) {
    if (!anyTask) {
      anyTask = true;
      graph.firstBeginNs = batch.beginsNs[0];
    }
    return tasks.append(batch);
  }

  /**
   * A task that a limit held names the task that freed its place, and its invocation comes here.
   */
  @Override
  public void measurement(TracedThread thread, long timeNs, Measurement measurement) {
    long task = taskOfThread[thread.index()];
    if (measurement instanceof Measurement.LimitWait wait && task == nodes.count() - 1) {
      if (TaskAppender.invokes(wait.cause())) {
        link(task, thread, wait.cause(), INVOCATION);
      }
    } else if (measurement instanceof Measurement.CreditWait wait) {
      graph.creditWaits.add(thread, timeNs, wait);
    }
  }

  @Override
  public void taskEnd(TracedThread thread, long timeNs, TracedTask task, Ending ending) {
    long node = taskOfThread[thread.index()];
    nodes.ends.set(node, timeNs);
    if (ending == Ending.FAILED) {
      nodes.raise(node, Nodes.FAILED);
      graph.anyFailure = true;
    } else if (ending != Ending.NORMAL) {
      lose(node, ending == Ending.CUT_OFF ? Nodes.CUT_OFF | Nodes.NO_END : Nodes.NO_END);
    }
    graph.taskNs += timeNs - task.beginNs();
    endWork(node, timeNs);
    lastEnds.ended(node, graph.graphOfTemplate[task.template().index()], timeNs);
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
    if (kind.isWork()) {
      long node = nodes.add(NodeKind.MESSAGE, thread, timeNs, messageLabel(edge, kind), bytes);
      link(node, thread, cause, 0);
      address(node, thread.rank(), peer, sequence);
      nodes.raise(node, Nodes.NO_END);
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
    if (!kind.isWork()) {
      return;
    }
    long node = graph.findMessage(peer, thread.rank(), sequence);
    if (node == NONE) {
      node = nodes.add(NodeKind.MESSAGE, thread, timeNs, messageLabel(null, kind), bytes);
      address(node, peer, thread.rank(), sequence);
      lose(node, Nodes.NO_BEGIN | Nodes.LOST_INPUT);
    }
    nodes.lower(node, Nodes.NO_END);
    nodes.ends.set(node, timeNs);
    nodes.setExtra(node, (nodes.extra(node) & ~Nodes.RECEIVER_MASK) | thread.index());
  }

  private static long messageLabel(@Nullable TracedEdge edge, MessageKind kind) {
    return (edge == null ? 0 : edge.index() + 1L) << Nodes.MESSAGE_KIND_BITS | kind.code();
  }

  private void address(long message, int from, int to, long sequence) {
    nodes.setExtra(message, (long) from << 44 | (long) to << 24);
    graph.bySource.putMessage(from, to, sequence, message + 1);
  }

  @Override
  public void seed(TracedThread thread, long timeNs, long id, TracedTemplate template, int input) {
    // The total is negative while a wait is open: its begin is subtracted, its end not yet added.
    long heldUpNs = heldUpNsOfThread[thread.index()];
    heldUpNs += heldUpNs < 0 ? timeNs : 0;
    long node = nodes.add(NodeKind.SEED, thread, timeNs, template.index(), heldUpNs);
    follow(lastFenceOfRank[thread.rank()]);
    name(node, thread, id);
  }

  @Override
  public void activityBegin(TracedThread thread, long timeNs, Activity activity) {
    if (activity == Activity.FLOW_WAIT) {
      heldUpNsOfThread[thread.index()] -= timeNs;
    } else if (activity == Activity.IDLE) {
      tasks.wentIdle(thread);
    }
  }

  @Override
  public void activityEnd(TracedThread thread, long timeNs, Activity activity, Ending ending) {
    if (activity == Activity.FLOW_WAIT) {
      heldUpNsOfThread[thread.index()] += timeNs;
    }
  }

  @Override
  public void flush(TracedThread thread, long timeNs, long id, long task) {
    long node = nodes.add(NodeKind.FLUSH, thread, timeNs, 0, 0);
    link(node, thread, task, 0);
    name(node, thread, id);
  }

  @Override
  public void awaited(
      TracedThread thread, long timeNs, long id, long previous, long endNs, boolean failed) {
    long before = graph.find(thread.rank(), previous);
    long task = before == NONE ? NONE : graph.taskOf(before);
    if (task == NONE) { // The task is not in the graph, so nothing says when the wait began.
      flush(thread, timeNs, id, previous);
      endWork(nodes.count() - 1, timeNs);
      return;
    }
    long node = nodes.add(NodeKind.AWAIT, thread, graph.endNs(before), graph.graphOf(task), task);
    nodes.ends.set(node, Math.max(graph.endNs(before), Math.min(endNs, timeNs)));
    follow(before);
    name(node, thread, id);
    if (failed) {
      nodes.raise(task, Nodes.FAILED);
      graph.anyFailure = true;
    }
    endWork(node, timeNs);
    lastEnds.ended(node, graph.graphOf(task), graph.endNs(node));
  }

  private void endWork(long node, long timeNs) {
    if (anyTask && (graph.lastWork == NONE || timeNs >= graph.lastEndNs)) {
      graph.lastWork = node;
      graph.lastEndNs = timeNs;
    }
  }

  @Override
  public void pull(
      TracedThread thread, long timeNs, long id, TracedTemplate template, int input, long cause) {
    long node = nodes.add(NodeKind.PULL, thread, timeNs, template.index(), 0);
    link(node, thread, cause, ORDER_ONLY);
    name(node, thread, id);
  }

  @Override
  public void release(
      TracedThread thread, long timeNs, long id, String gate, long step, long cause) {
    long node = nodes.add(NodeKind.RELEASE, thread, timeNs, 0, 0);
    link(node, thread, cause, ORDER_ONLY);
    if (cause == Sources.NONE) {
      follow(lastFenceOfRank[thread.rank()]);
    }
    name(node, thread, id);
  }

  @Override
  public void contribution(TracedThread thread, long timeNs, long reduction, long source) {
    fold(thread, timeNs, reduction, source, 0);
  }

  @Override
  public void expectation(
      TracedThread thread, long timeNs, long reduction, long source, long count) {
    fold(thread, timeNs, reduction, source, ORDER_ONLY);
  }

  private void fold(TracedThread thread, long timeNs, long reduction, long source, int position) {
    long node = nodes.add(NodeKind.FOLD, thread, timeNs, 0, 0);
    follow(graph.find(thread.rank(), reduction));
    link(node, thread, source, position);
    name(node, thread, reduction);
  }

  @Override
  public void fenceEnd(TracedThread thread, long timeNs, String name, long epoch, Ending ending) {
    if (ending == Ending.CLIPPED && timeNs < graph.selection().window().toNs()) {
      return;
    }
    if (epochEnds.isFirst(thread.rank(), name, epoch)) {
      latestBarrier.put(name, addBarrier(thread, timeNs, name, epoch));
    }
    lastFenceOfRank[thread.rank()] = nodes.add(NodeKind.FENCE, thread, timeNs, 0, 0);
    follow(latestBarrier.getOrDefault(name, NONE));
    heldUpNsOfThread[thread.index()] = 0;
  }

  private long addBarrier(TracedThread thread, long timeNs, String name, long epoch) {
    int number = graph.numberGraph(name);
    long last = lastEnds.of(number, timeNs);
    // An epoch without tasks still comes after the epoch before it.
    long fence = lastFenceOfRank[thread.rank()];
    if (last == NONE || (fence != NONE && graph.endNs(fence) > graph.endNs(last))) {
      last = fence;
    }
    long node =
        nodes.add(
            NodeKind.BARRIER, thread, last == NONE ? timeNs : graph.endNs(last), number, epoch);
    follow(last);
    return node;
  }

  @Override
  public void pauseBegin(TracedThread thread, long timeNs) {
    graph.paused = true;
  }

  private void lose(long node, long flags) {
    nodes.raise(node, flags);
    graph.anyLoss = true;
  }

  private void follow(long earlier) {
    if (earlier != NONE) {
      nodes.addInput(earlier, 0);
    }
  }

  private void link(long node, TracedThread thread, long source, int position) {
    if (source == Sources.NONE) {
      return;
    }
    long found = graph.find(thread.rank(), source);
    if (found == NONE) {
      lose(node, Nodes.LOST_INPUT);
    } else {
      nodes.addInput(found, position);
    }
  }

  private void name(long node, TracedThread thread, long source) {
    graph.bySource.put(thread.rank(), source, node + 1);
  }
}
