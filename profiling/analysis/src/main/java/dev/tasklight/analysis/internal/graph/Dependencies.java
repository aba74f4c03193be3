package dev.tasklight.analysis.internal.graph;

import static dev.tasklight.analysis.internal.graph.ExecutedGraph.NONE;

import dev.tasklight.trace.TracedTemplate;

/**
 * Follows tasks' inputs through messages, relays, flushes and reductions to the tasks that made
 * them. A dependency is one value or signal from one task to another, both in the graph.
 */
public final class Dependencies {
  /** Receives dependencies. Tasks and messages are nodes of the graph. */
  @FunctionalInterface
  public interface Sink<E extends Exception> {
    /**
     * Takes one dependency.
     *
     * @param input its position in the consumer's {@link TracedTemplate#inputs}
     * @param message the last message that carried it, or {@link ExecutedGraph#NONE} if it was
     *     local
     */
    void accept(long producer, long consumer, int input, long message) throws E;
  }

  private Dependencies() {}

  /** Gives every dependency, in the order in which the consumers began. */
  public static <E extends Exception> void forEach(ExecutedGraph graph, Sink<E> sink) throws E {
    for (long node = 0; node < graph.size(); node++) {
      if (graph.isTask(node)) {
        into(graph, node, sink);
      }
    }
  }

  /** Gives the dependencies of one task. */
  public static <E extends Exception> void into(ExecutedGraph graph, long task, Sink<E> sink)
      throws E {
    for (long input = graph.firstInput(task), end = graph.inputsEnd(task); input < end; input++) {
      int position = graph.inputPosition(input);
      long source = graph.inputNode(input);
      if (position < 0) {
        continue;
      }
      if (graph.kind(source) == NodeKind.FOLD) {
        unfold(graph, source, task, position, sink);
      } else {
        emit(graph, source, task, position, sink);
      }
    }
  }

  /** The task behind a node, through messages and flushes, or {@link ExecutedGraph#NONE}. */
  public static long producer(ExecutedGraph graph, long node) {
    long at = node;
    for (NodeKind kind = graph.kind(at); kind != NodeKind.TASK; kind = graph.kind(at)) {
      boolean carries =
          kind == NodeKind.MESSAGE || kind == NodeKind.FLUSH || kind == NodeKind.AWAIT;
      if (!carries || graph.firstInput(at) == graph.inputsEnd(at)) {
        return NONE;
      }
      at = graph.inputNode(graph.firstInput(at));
    }
    return at;
  }

  private static <E extends Exception> void unfold(
      ExecutedGraph graph, long lastFold, long task, int position, Sink<E> sink) throws E {
    for (long fold = lastFold; fold != NONE; ) {
      long before = NONE;
      for (long input = graph.firstInput(fold), end = graph.inputsEnd(fold); input < end; input++) {
        long source = graph.inputNode(input);
        if (graph.kind(source) == NodeKind.FOLD) {
          before = source;
        } else if (graph.inputPosition(input) >= 0) {
          emit(graph, source, task, position, sink);
        }
      }
      fold = before;
    }
  }

  private static <E extends Exception> void emit(
      ExecutedGraph graph, long source, long task, int position, Sink<E> sink) throws E {
    long producer = producer(graph, source);
    if (producer != NONE) {
      sink.accept(producer, task, position, graph.kind(source) == NodeKind.MESSAGE ? source : NONE);
    }
  }
}
