package dev.tasklight.analysis.internal.view;

import static dev.tasklight.analysis.internal.graph.ExecutedGraph.NONE;

import dev.tasklight.analysis.internal.graph.Dependencies;
import dev.tasklight.analysis.internal.graph.ExecutedGraph;
import dev.tasklight.analysis.internal.store.Longs;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Finds a node's {@link Links}. The graph lists only inputs, so this sorts the dependencies by
 * their other end, in tables off the heap.
 */
final class LinkFinder implements AutoCloseable {
  /** An entry is a consumer in its high bits, above the position of the input that was fed. */
  private static final int INPUT_BITS = 24;

  private final ExecutedGraph graph;
  private final Details details;

  /** For each node, where its entries end. They start where those of the node before it end. */
  private final Longs ends;

  private final Longs entries;

  /** For each entry, one more than the message that carried it. Empty if no message carried any. */
  private final Longs messages;

  LinkFinder(ExecutedGraph graph, Details details) {
    this.graph = graph;
    this.details = details;
    ends = new Longs(graph.scratch(), graph.size());
    entries = new Longs(graph.scratch());
    messages = new Longs(graph.scratch());
    Dependencies.forEach(
        graph,
        (producer, consumer, input, message) -> {
          ends.increase(producer, 1);
          if (message != NONE) {
            ends.increase(message, 1);
          }
        });
    // Each count becomes a start, which moves to the end as the node's entries are added.
    for (long node = 0; node < graph.size(); node++) {
      ends.set(node, entries.extend(ends.get(node)));
    }
    Dependencies.forEach(graph, this::add);
  }

  private void add(long producer, long consumer, int input, long message) {
    long entry = ends.increase(producer, 1) - 1;
    entries.set(entry, consumer << INPUT_BITS | input);
    if (message != NONE) {
      messages.extend(entries.size() - messages.size());
      messages.set(entry, message + 1);
      long again = ends.increase(message, 1) - 1;
      entries.set(again, entries.get(entry));
      messages.set(again, message + 1);
    }
  }

  /** Null if the node has none. */
  @Nullable Links of(long node) {
    List<Part.Dependency> listed = new ArrayList<>();
    long[] moreProducers = {0};
    if (graph.isTask(node)) {
      Dependencies.into(
          graph,
          node,
          (producer, consumer, input, message) -> {
            if (listed.size() < Links.MOST_LISTED) {
              listed.add(details.dependency(producer, consumer, input, message));
            } else {
              moreProducers[0]++;
            }
          });
    }
    long start = node == 0 ? 0 : ends.get(node - 1);
    long listedEnd = Math.min(ends.get(node), start + Links.MOST_LISTED);
    for (long at = start; at < listedEnd; at++) {
      long entry = entries.get(at);
      listed.add(
          details.dependency(
              Dependencies.producer(graph, node),
              entry >>> INPUT_BITS,
              (int) entry & ((1 << INPUT_BITS) - 1),
              messages.size() == 0 ? NONE : messages.get(at) - 1));
    }
    return listed.isEmpty()
        ? null
        : new Links(node, listed, moreProducers[0], ends.get(node) - listedEnd);
  }

  @Override
  public void close() {
    ends.close();
    entries.close();
    messages.close();
  }
}
