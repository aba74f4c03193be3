package dev.tasklight.analysis.internal.graph;

import static dev.tasklight.analysis.internal.graph.ExecutedGraph.INVOCATION;
import static dev.tasklight.analysis.internal.graph.ExecutedGraph.NONE;
import static dev.tasklight.analysis.internal.graph.ExecutedGraph.ORDER_ONLY;

import dev.tasklight.trace.Sources;
import dev.tasklight.trace.TracedThread;
import dev.tasklight.trace.internal.format.SourceBits;
import dev.tasklight.trace.internal.format.TaskBatch;
import java.util.Arrays;

/** Adds batches of tasks to a graph, a column at a time, and links them to their inputs. */
final class TaskAppender {
  private final ExecutedGraph graph;
  private final Nodes nodes;
  private final int[] rankOfThread;

  /** For each thread, its first node since it last began a task or was idle. */
  private final long[] busySinceNode;

  private final Dependencies.Sink<RuntimeException> dependencyCounter;
  private final long[] metas = new long[TaskBatch.MOST_TASKS];
  private final long[] keys = new long[TaskBatch.MOST_TASKS];
  private final long[] firstInputs = new long[TaskBatch.MOST_TASKS];
  private long[] inputs = new long[0];
  private int inputCount;

  /** The tasks with an input that is not straight from a task. */
  private final long[] indirect = new long[TaskBatch.MOST_TASKS];

  private int indirectCount;

  TaskAppender(ExecutedGraph graph) {
    this.graph = graph;
    nodes = graph.nodes;
    rankOfThread = Arrays.stream(graph.threads).mapToInt(TracedThread::rank).toArray();
    busySinceNode = new long[rankOfThread.length];
    dependencyCounter = (producer, consumer, input, message) -> graph.dependencyCount++;
  }

  /** Returns the node of the batch's first task. The others follow it. */
  long append(TaskBatch batch) {
    long first = nodes.count();
    describe(batch, first);
    name(batch, first);
    link(batch, first);
    nodes.begins.addAll(batch.beginsNs, 0, batch.size());
    nodes.ends.addAll(batch.endsNs, 0, batch.size());
    nodes.data.addAll(keys, 0, batch.size());
    nodes.metas.addAll(metas, 0, batch.size());
    nodes.firstInputs.addAll(firstInputs, 0, batch.size());
    nodes.inputs.addAll(inputs, 0, inputCount);
    for (int i = 0; i < indirectCount; i++) {
      Dependencies.into(graph, indirect[i], dependencyCounter);
    }
    return first;
  }

  void wentIdle(TracedThread thread) {
    busySinceNode[thread.index()] = nodes.count();
  }

  private void describe(TaskBatch batch, long first) {
    for (int at = 0; at < batch.size(); at++) {
      metas[at] = nodes.taskMeta(batch.threads[at], batch.templates[at]);
      keys[at] = graph.keys.add(batch.keys(), batch.firstKeyBytes[at], batch.firstKeyBytes[at + 1]);
      graph.tasksOfTemplate[batch.templates[at]][rankOfThread[batch.threads[at]]]++;
      graph.tasksOfThread[batch.threads[at]]++;
      if (batch.priorities[at] != 0) {
        nodes.setExtra(first + at, batch.priorities[at]);
      }
    }
  }

  private void name(TaskBatch batch, long first) {
    for (int at = 0; at < batch.size(); at++) {
      graph.bySource.put(rankOfThread[batch.threads[at]], batch.ids[at], first + at + 1);
    }
  }

  private void link(TaskBatch batch, long first) {
    int mostInputs = batch.firstSources[batch.size()] + batch.size();
    if (inputs.length < mostInputs) {
      inputs = new long[2 * mostInputs];
    }
    inputCount = 0;
    indirectCount = 0;
    for (int at = 0; at < batch.size(); at++) {
      firstInputs[at] = nodes.inputs.size() + inputCount;
      linkInputs(batch, at, first + at);
      long cause = batch.causes[at];
      if (cause != Sources.NONE) {
        link(at, first + at, batch.threads[at], cause, invokes(cause) ? INVOCATION : ORDER_ONLY);
      }
      busySinceNode[batch.threads[at]] = first + at;
    }
  }

  /** Whether a task's cause is what invoked it, and not what held it back. */
  static boolean invokes(long cause) {
    return Sources.kind(cause) == Sources.Kind.SEED || Sources.kind(cause) == Sources.Kind.MESSAGE;
  }

  /** Also counts the dependencies, if all inputs come straight from tasks. */
  private void linkInputs(TaskBatch batch, int at, long task) {
    int before = inputCount;
    boolean direct = true;
    for (int i = batch.firstSources[at]; i < batch.firstSources[at + 1]; i++) {
      long source = batch.sources()[i];
      if (source != Sources.NONE) {
        link(at, task, batch.threads[at], source, batch.inputs()[i]);
        direct &= SourceBits.kind(source) == SourceBits.TASK;
      }
    }
    if (direct) {
      graph.dependencyCount += inputCount - before;
    } else {
      indirect[indirectCount++] = task;
    }
  }

  private void link(int at, long task, int thread, long source, int position) {
    long found = graph.find(rankOfThread[thread], source);
    // The whole batch has its names by now, but only an earlier node can be an input.
    if (found == NONE || found >= task) {
      metas[at] |= Nodes.LOST_INPUT;
      graph.anyLoss = true;
    } else {
      inputs[inputCount++] = nodes.input(found, position, found >= busySinceNode[thread]);
    }
  }
}
