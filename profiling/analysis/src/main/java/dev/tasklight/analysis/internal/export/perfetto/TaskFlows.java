package dev.tasklight.analysis.internal.export.perfetto;

import dev.tasklight.analysis.internal.graph.Dependencies;
import dev.tasklight.analysis.internal.graph.ExecutedGraph;
import dev.tasklight.analysis.internal.store.Longs;
import java.util.function.LongConsumer;

/**
 * A flow for each dependency. A task's slice names the flows that leave it as it begins, so the
 * dependencies are indexed by their producers beforehand. Their ids follow those of the messages.
 */
final class TaskFlows {
  /** Dependencies count from 1, so that 0 ends a list. */
  private final Longs consumers;

  private final Longs lastOfProducer;
  private final Longs earlierOfSameProducer;
  private final long idOffset;
  private long nextIncoming = 1;

  TaskFlows(ExecutedGraph graph) {
    idOffset = graph.size();
    consumers = new Longs(graph.scratch(), 1);
    earlierOfSameProducer = new Longs(graph.scratch(), 1);
    lastOfProducer = new Longs(graph.scratch(), graph.size());
    Dependencies.forEach(
        graph,
        (producer, consumer, input, message) -> {
          earlierOfSameProducer.add(lastOfProducer.get(producer));
          lastOfProducer.set(producer, consumers.size());
          consumers.add(consumer);
        });
  }

  void outOf(long task, LongConsumer ids) {
    for (long at = lastOfProducer.get(task); at != 0; at = earlierOfSameProducer.get(at)) {
      ids.accept(idOffset + at);
    }
  }

  /** Call this for each task, in the order in which they began. */
  void into(long task, LongConsumer ids) {
    while (nextIncoming < consumers.size() && consumers.get(nextIncoming) == task) {
      ids.accept(idOffset + nextIncoming++);
    }
  }
}
